// What only the table can see. Those that a verb lists as flags or counts are a tap away; the rest are folded.

import { app, remember, vocabulary } from "./app.js";
import { capital, chip, folded, group, h, stepper, toggled } from "./dom.js";
import { isGone } from "./pieces.js";

const stated = (name) => app.memory.facts.find((fact) => fact.name === name);
const lastWord = (name) => name.split(" ").pop();

function state(name, fact) {
  // Flags that end alike, such as two kinds of cover, exclude each other.
  const rival = (other) => other.name === name || (vocabulary().facts[name] === "flag" && lastWord(other.name) === lastWord(name));
  app.memory.facts = [...app.memory.facts.filter((other) => !rival(other)), ...(fact ? [{ name, ...fact }] : [])];
}

const change = (name, fact) => (state(name, fact), remember({}));

function typed(name, placeholder, read) {
  const fact = stated(name);
  const value = [...(fact?.numbers ?? []), ...(fact?.names ?? [])].join(" ");
  const oninput = ({ target }) => state(name, target.value.trim() && read(target.value.trim()));
  return h("label.field", capital(name), h("input", { value, placeholder, oninput }));
}

const CONTROLS = {
  flag: (name) => chip(capital(name), stated(name), () => change(name, stated(name) ? null : {})),
  number: (name) => stepper(capital(name), stated(name)?.numbers[0] ?? 0, (n) => change(name, { numbers: [n] })),
  point: (name) => typed(name, "12 30", (text) => ({ numbers: text.split(/[\s,]+/).map(Number) })),
  word: (name) => typed(name, "", (text) => ({ names: [text] })),
  models(name) {
    const names = stated(name)?.names ?? [];
    const pick = (next) => change(name, next.length ? { names: next } : null);
    const present = Object.keys(app.screen.state.models).filter((model) => !isGone(model));
    return group(capital(name), present.map((model) => chip(model, names.includes(model), () => pick(toggled(names, model)))));
  },
};

export function factControls(usual) {
  const { facts } = vocabulary();
  const control = (name) => CONTROLS[facts[name]](name);
  const quick = usual.filter((name) => ["flag", "number"].includes(facts[name]));
  const rest = [...new Set([...usual, ...Object.keys(facts)])].filter((name) => !quick.includes(name));
  return usual.length > 0 && h("section", h(".row", quick.map(control)), folded("Other facts", app.memory, h(".row", rest.map(control))));
}
