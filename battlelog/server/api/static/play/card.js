// A model's card: its statline, weapons, skills, state, and whatever the rules here do not know.

import { app, sides, vocabulary } from "../app.js";
import { capital, h } from "../dom.js";
import { figure, gearOf } from "../lobby/fighter_card.js";
import { marks, modelState } from "./pieces.js";

const HEADINGS = {
  range_short: "Short",
  range_long: "Long",
  acc_short: "Acc S",
  acc_long: "Acc L",
  strength: "S",
  ap: "AP",
  damage: "D",
};

function cell(key, value) {
  const sign = key.startsWith("acc_") && value > 0 ? "+" : "";
  return sign + figure(key, value, [...vocabulary().rolled_against, "ammo"]);
}

function statline(stats = {}) {
  const heading = (key) => (Object.hasOwn(HEADINGS, key) ? HEADINGS[key] : capital(key.replaceAll("_", " ")));
  return h(
    "dl.statline",
    Object.entries(stats).map(([key, value]) => h("div", h("dt", heading(key)), h("dd", cell(key, value)))),
  );
}

function weapon({ name, profiles = [{}] }) {
  return profiles.map((profile) =>
    h(
      ".card.weapon",
      h(
        "p",
        h("b", capital(name), profile.name && ` (${profile.name})`),
        " ",
        h("small", profile.traits?.join(", ")),
      ),
      statline(profile.stats),
    ),
  );
}

function card(model) {
  const state = modelState(model.name);
  const listed = (title, items = []) => items.length > 0 && h("p", h("b", `${title}: `), items.join(", "));
  return [
    h("h1", model.name, " ", h("small", model.type)),
    statline(model.profile),
    listed("Now", [
      state.status,
      ...("W" in (model.profile ?? {}) ? [`W${state.wounds}`] : []),
      ...marks(state),
    ]),
    (model.weapons ?? []).map(weapon),
    listed("Gear", gearOf(model)),
    listed("Skills", model.skills),
    listed("Rules", model.rules),
    model.unknown &&
      h(
        "p.advice",
        `battlelog does not know ${model.unknown.join(", ")}. A step that may depend on that is queried, not faulted.`,
      ),
  ];
}

// A unit shows one card for each kind of model in it.
export function cardPage() {
  const { name } = app.memory;
  const models = sides()
    .flatMap((side) => side.models ?? [])
    .filter((model) => model.name === name || model.unit === name);
  const kind = (model) => JSON.stringify({ ...model, name: "" });
  return models
    .filter((model, index) => models.findIndex((other) => kind(other) === kind(model)) === index)
    .map(card);
}
