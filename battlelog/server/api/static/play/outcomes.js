// Saying what happened without dice. The memory holds `title`, the first `subject`, and `done(outcomes)`.

import { app, remember, sides, vocabulary } from "../app.js";
import { button, capital, chip, folded, group, h, stepper } from "../dom.js";
import { modelState, unitsOf } from "./pieces.js";

const edits = () => (app.memory.edits ??= new Map());
const edited = (...slot) => edits().get(JSON.stringify(slot))?.outcome;

function edit(slot, outcome, text) {
  if (outcome) edits().set(JSON.stringify(slot), { outcome, text });
  else edits().delete(JSON.stringify(slot));
  remember({});
}

function statusChips(model, { status }) {
  const now = edited("status", model)?.status ?? status;
  const set = (to) =>
    edit(["status", model], { type: "status_changed", model, status: to }, `${model} ${to}`);
  return group(
    "Status",
    vocabulary().statuses.map((each) => chip(capital(each), each === now, () => set(each))),
  );
}

function woundsStepper(model, { wounds }) {
  const set = (to) =>
    edit(["wounds", model], { type: "wounds_lost", model, count: wounds - to }, `${model} on ${to} Wounds`);
  return stepper("Wounds left", wounds - (edited("wounds", model)?.count ?? 0), set);
}

function flag(slot, label, held, outcome) {
  const on = edited(...slot)?.on ?? held;
  const text = `${slot[1]}: ${on ? "no longer " : ""}${label}`;
  return chip(capital(label), on, () => edit(slot, on === held && { ...outcome, on: !on }, text));
}

function marksOf(subject, scope, state) {
  const inScope = (table) => Object.keys(table).filter((name) => table[name] === scope);
  const counters = inScope(vocabulary().counters).map((counter) => {
    const [slot, held] = [[counter, subject, scope], state.counters[counter] ?? 0];
    const set = (to) =>
      edit(
        slot,
        { type: "counter_changed", subject, counter, by: to - held, scope },
        `${subject}: ${counter} ${to}`,
      );
    return stepper(capital(counter), held + (edited(...slot)?.by ?? 0), set);
  });
  const conditions = inScope(vocabulary().conditions).map((condition) =>
    flag([condition, subject, scope], condition, state.conditions.includes(condition), {
      type: "condition_changed",
      subject,
      condition,
      scope,
    }),
  );
  return [counters, conditions];
}

function weaponFlags(model, { conditions }) {
  const weapons = new Set(app.forms.weapons[model].map(({ weapon }) => weapon));
  return [...weapons].flatMap((weapon) =>
    vocabulary().weapon_conditions.map((condition) => {
      const label = `${weapon} ${condition}`;
      return flag([label, model], label, conditions.includes(label), {
        type: "weapon_changed",
        model,
        weapon,
        condition,
      });
    }),
  );
}

function controls(subject) {
  const [model, { units, sides: ofSides }] = [modelState(subject), app.screen.state];
  if (!model) {
    const scope = Object.hasOwn(units, subject) ? "unit" : "side";
    return group("", marksOf(subject, scope, (scope === "unit" ? units : ofSides)[subject]));
  }
  const [[commonest, ...counters], conditions] = marksOf(subject, "model", model);
  return [
    statusChips(subject, model),
    group("", vocabulary().characteristics.includes("W") && woundsStepper(subject, model), commonest),
    folded(
      "Conditions, weapons and totals",
      app.memory,
      h(".row", conditions, weaponFlags(subject, model), counters),
    ),
  ];
}

export function outcomesPage() {
  const { title, done, subject = sides()[0].name } = app.memory;
  const everyone = sides().flatMap((side) => [
    ...(side.models ?? []).map(({ name }) => name),
    ...unitsOf(side),
    side.name,
  ]);
  const unit = modelState(subject)?.unit ?? subject;
  const comrades = everyone.filter((name) => name === unit || modelState(name)?.unit === unit);
  const subjects = (names) =>
    h(
      ".row",
      names.map((name) => chip(name, name === subject, () => remember({ subject: name }))),
    );
  const changes = [...edits().values()];
  return [
    h("p.card", title),
    h("h1", `What happened to ${subject}?`),
    comrades.length > 1 && subjects(comrades),
    controls(subject),
    folded("Someone else", app.memory, subjects(everyone)),
    changes.length > 0 && h("p.card", changes.map(({ text }) => text).join(", ")),
    changes.length > 0
      ? button("wide.primary", "Record it", () => done(changes.map(({ outcome }) => outcome)))
      : button("wide", "Nothing: it missed", () => done([{ type: "missed" }])),
  ];
}
