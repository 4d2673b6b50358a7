// A model or a unit as a button, with its state.

import { app, sides, vocabulary } from "../app.js";
import { button, h } from "../dom.js";

export function unitsOf(side) {
  return [...new Set((side.models ?? []).map(({ unit }) => unit).filter(Boolean))];
}

const membersOf = (unit) => Object.values(app.screen.state.models).filter((model) => model.unit === unit);
const own = (table, name) => (Object.hasOwn(table, name) ? table[name] : undefined);
export const modelState = (name) => own(app.screen.state.models, name);
export const sideOf = (name) => (modelState(name) ?? membersOf(name)[0])?.side ?? name;
export const colour = (side) => `side${sides().findIndex(({ name }) => name === side) % 4}`;
const left = (model) => vocabulary().gone.includes(model.status);
export const isGone = (name) => (modelState(name) ? left(modelState(name)) : membersOf(name).every(left));

export function marks({ conditions, counters }) {
  return [...conditions, ...Object.entries(counters).map(([counter, count]) => `${counter} ${count}`)];
}

function summary(name) {
  const model = modelState(name);
  if (!model) {
    const members = membersOf(name);
    return [
      `${members.filter((member) => !left(member)).length} of ${members.length}`,
      ...marks(app.screen.state.units[name]),
    ];
  }
  return left(model)
    ? [model.status]
    : [model.status, model.wounds > 0 && `W${model.wounds}`, ...marks(model)];
}

export function piece(name, onclick, highlighted = false, chosen = false) {
  const styles = [
    "piece",
    colour(sideOf(name)),
    highlighted && "due",
    chosen && "chosen",
    isGone(name) && "gone",
    vocabulary().absent.includes(modelState(name)?.status) && "absent",
  ];
  const label = [h("b", name), " ", h("small", summary(name).filter(Boolean).join(" · "))];
  const element = button(styles.filter(Boolean).join("."), label, onclick);
  element.dataset.name = name;
  return element;
}

// A side's units and lone models. The models inside units are listed apart, since they seldom act alone.
export function lineUp(side) {
  const models = side.models ?? [];
  const names = (inUnit) => models.filter(({ unit }) => Boolean(unit) === inUnit).map(({ name }) => name);
  return { main: [...unitsOf(side), ...names(false)], members: names(true) };
}
