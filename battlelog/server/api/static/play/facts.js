// What only the table can see. A flag is one tap; any other fact opens its editor under the row.

import { app, remember, vocabulary } from "../app.js";
import { button, capital, chip, h, range, toggled } from "../dom.js";
import { isGone } from "./pieces.js";

const IN_VIEW = 8;
// The last distances on the pad's two pages.
const [NEAR, FAR] = [31, 79];
const ONE_KIND_AT_A_TIME = /\b(range|cover|armour|arc)$/;
const formOf = (name) => vocabulary().facts[name];
const kindOf = (name) => (formOf(name) === "flag" && name.match(ONE_KIND_AT_A_TIME)?.[0]) || name;
const isBand = (name) => kindOf(name) === "range";
const written = (fact) => [...(fact?.numbers ?? []), ...(fact?.names ?? [])].join(" ");

// The facts with this one stated, or left out if it has no `value`.
export function withFact(facts = [], name, value) {
  const others = facts.filter((other) => kindOf(other.name) !== kindOf(name));
  return value ? [...others, { name, ...value }] : others;
}

function typed(fact, set, placeholder, read) {
  const input = h("input", { value: written(fact), placeholder });
  const done = () => set(input.value.trim() && read(input.value.trim()));
  return h(".line.card", input, button("chip", "Set", done));
}

const EDITORS = {
  number: (fact, set) => [
    h(
      ".numbers",
      range(0, 14).map((n) => chip(n, n === fact?.numbers[0], () => set({ numbers: [n] }))),
      button("chip", "None", () => set(null)),
    ),
    typed(
      fact,
      set,
      "Another number",
      (text) => Number.isFinite(Number(text)) && { numbers: [Number(text)] },
    ),
  ],
  point: (fact, set) => typed(fact, set, "12 30", (text) => ({ numbers: text.split(/[\s,]+/).map(Number) })),
  word: (fact, set) => typed(fact, set, "", (text) => ({ names: [text] })),
  models(fact, set) {
    const names = fact?.names ?? [];
    const { models, units } = app.screen.state;
    const present = [...Object.keys(units), ...Object.keys(models)].filter((each) => !isGone(each));
    const pick = (next) => set(next.length > 0 && { names: next }, true);
    return h(
      ".names",
      present.map((each) => chip(each, names.includes(each), () => pick(toggled(names, each)))),
    );
  },
};

export function distancePad(action, change) {
  const pick = (distance) => {
    app.memory.editing = null;
    change({ distance, facts: (action.facts ?? []).filter(({ name }) => !isBand(name)) });
  };
  const { far } = app.memory;
  const numbers = range(far ? NEAR + 1 : 1, far ? FAR : NEAR).map((n) =>
    chip(n, n === action.distance, () => pick(n)),
  );
  return [
    h("h2", `${capital(vocabulary().distances)}, rounded up`),
    h(
      ".numbers",
      numbers,
      button("chip", far ? "Less" : "More", () => remember({ far: !far }), {
        ariaLabel: far ? "Nearer" : "Further",
      }),
    ),
    button("wide", "Not measured", () => pick(undefined)),
  ];
}

// `sought` are the facts that the rules look for in this action. `search` opens the rest.
export function factControls(action, sought, change, search, ...more) {
  const { editing } = app.memory;
  const stated = (name) => action.facts?.find((fact) => fact.name === name);
  const edit = (name) => remember({ editing: editing === name ? null : name });
  const control = (name) => {
    const fact = stated(name);
    if (isBand(name))
      return chip(capital(name), fact, () =>
        change({ facts: withFact(action.facts, name, {}), distance: undefined }),
      );
    if (formOf(name) === "flag")
      return chip(capital(name), fact, () => change({ facts: withFact(action.facts, name, !fact && {}) }));
    return chip(capital(fact ? `${name} ${written(fact)}` : `${name}…`), fact, () => edit(name));
  };
  const { distances, verbs, facts } = vocabulary();
  const measured = action.distance !== undefined;
  const inches =
    verbs[action.verb].distance !== "none" &&
    chip(measured ? `${action.distance} ${distances}` : `${capital(distances)}…`, measured, () =>
      edit("distance"),
    );
  // Kinds such as cover come first, and each is in the order in which the ruleset declares it.
  const declared = Object.keys(facts).filter((name) => sought.includes(name));
  // An attack has too many facts to show those that name models.
  const forms = ["flag", "number", ...(verbs[action.verb].weapon === "none" ? ["models"] : [])];
  const rest = declared.filter((name) => !isBand(name) && forms.includes(formOf(name)));
  const first = [
    ...rest.filter((name) => kindOf(name) !== name),
    ...verbs[action.verb].facts.filter((name) => rest.includes(name)),
    ...rest,
  ];
  const inView = new Set([
    ...[...new Set(first)].slice(0, IN_VIEW),
    ...(action.facts ?? []).map(({ name }) => name).filter((name) => !isBand(name)),
  ]);
  const set = (value, stayOpen) => {
    app.memory.editing = stayOpen ? editing : null;
    change({ facts: withFact(action.facts, editing, value) });
  };
  return [
    declared.some(isBand) && h(".row", declared.filter(isBand).map(control), inches),
    h(
      ".row",
      [...inView].map(control),
      more,
      !declared.some(isBand) && inches,
      button("chip.link", "Other…", search),
    ),
    formOf(editing) && h(".stack", h("h2", capital(editing)), EDITORS[formOf(editing)](stated(editing), set)),
  ];
}
