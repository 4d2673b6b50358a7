// What only the table can see. A flag is one tap; any other fact opens its editor under the row.

import { app, remember, vocabulary } from "../app.js";
import { button, capital, chip, folded, h, range, toggled } from "../dom.js";
import { isGone } from "./pieces.js";

const IN_VIEW = 6;
const ONE_KIND_AT_A_TIME = /\b(cover|armour)$/;
const formOf = (name) => vocabulary().facts[name];
const stated = (name) => app.memory.facts.find((fact) => fact.name === name);
const valueOf = (name) => [...(stated(name)?.numbers ?? []), ...(stated(name)?.names ?? [])].join(" ");
const kindOf = (name) => (formOf(name) === "flag" && name.match(ONE_KIND_AT_A_TIME)?.[0]) || name;

function state(name, fact) {
  const others = app.memory.facts.filter((other) => kindOf(other.name) !== kindOf(name));
  app.memory.facts = fact ? [...others, { name, ...fact }] : others;
}

function change(name, fact, more = {}) {
  state(name, fact);
  remember(more);
}

function typed(name, placeholder, read) {
  const oninput = ({ target }) => state(name, target.value.trim() && read(target.value.trim()));
  return h("label.field", capital(name), h("input", { value: valueOf(name), placeholder, oninput }));
}

function keypad(name) {
  const { digits } = app.memory;
  const enter = (to) => change(name, /\d/.test(to) && { numbers: [Number(to)] }, { digits: to });
  const flipped = digits.startsWith("-") ? digits.slice(1) : `-${digits}`;
  return h(
    ".numbers.keypad",
    [...range(1, 9), 0].map((digit) => button("chip", digit, () => enter(`${digits}${digit}`.slice(0, 4)))),
    chip("−", digits.startsWith("-"), () => enter(flipped)),
    button("chip", "Clear", () => enter("")),
  );
}

const EDITORS = {
  number: keypad,
  point: (name) => typed(name, "12 30", (text) => ({ numbers: text.split(/[\s,]+/).map(Number) })),
  word: (name) => typed(name, "", (text) => ({ names: [text] })),
  models(name) {
    const names = stated(name)?.names ?? [];
    const pick = (next) => change(name, next.length > 0 && { names: next });
    const { models, units } = app.screen.state;
    const present = [...Object.keys(units), ...Object.keys(models)].filter((each) => !isGone(each));
    return h(
      ".row",
      present.map((each) => chip(each, names.includes(each), () => pick(toggled(names, each)))),
    );
  },
};

function row(names) {
  const { editing } = app.memory;
  const control = (name) => {
    if (formOf(name) === "flag")
      return chip(capital(name), stated(name), () => change(name, !stated(name) && {}));
    const open = () => remember({ editing: editing === name ? null : name, digits: "" });
    return chip(capital(stated(name) ? `${name} ${valueOf(name)}` : `${name}…`), stated(name), open);
  };
  const editor = names.includes(editing) && h(".card", EDITORS[formOf(editing)](editing));
  return h(".stack", h(".row", names.map(control)), editor);
}

export function factControls(usual) {
  const ordered = [...new Set([...usual, ...Object.keys(vocabulary().facts)])];
  const inView = usual.filter((name) => formOf(name) !== "models").slice(0, IN_VIEW);
  const rest = ordered.filter((name) => !inView.includes(name));
  return usual.length > 0 && h("section", row(inView), folded("Other facts", app.memory, row(rest)));
}
