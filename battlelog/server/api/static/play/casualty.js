// Saying in one tap what became of a model, when dice are not recorded.

import { app, go, sides, vocabulary } from "../app.js";
import { button, capital, h } from "../dom.js";
import { send } from "../link.js";
import { outcomesPage } from "./outcomes.js";
import { isGone, modelState, piece } from "./pieces.js";

// `role` is the verb's. A unit, or anything but a change of status, goes to the page of all outcomes.
export function casualtyPad(model, role, done, title) {
  const { statuses, down, lost, absent } = vocabulary();
  const harms = ["attack", "finish"].includes(role);
  const open = (harms ? [...down, ...lost] : statuses.filter((each) => !absent.includes(each))).filter(
    (status) => modelState(model) && status !== modelState(model).status,
  );
  const pick = (status) =>
    button("verb", capital(status), () => done([{ type: "status_changed", model, status }]));
  return [
    h("h1", `What became of ${model}?`),
    h(".grid", open.map(pick)),
    button("wide", open.length ? "Something else" : "Pick the casualties", () =>
      go(outcomesPage, { title, subject: model, done }),
    ),
  ];
}

export function anotherCasualtyPage() {
  const { text } = app.screen.latest;
  const done = (outcomes) => send({ type: "override", outcomes }, `another casualty of ${text}`);
  const ask = (name) => go(() => h(".foot", casualtyPad(name, "attack", done, text)));
  const present = sides()
    .flatMap((side) => side.models ?? [])
    .filter(({ name }) => !isGone(name));
  return [
    h("h1", "Who else?"),
    h(
      ".grid",
      present.map(({ name }) => piece(name, () => ask(name))),
    ),
  ];
}
