// The latest step, what may be added to it, and playing it another way.

import { app, canWrite, go } from "../app.js";
import { button, capital, folded, group, h } from "../dom.js";
import { effectPage } from "./effect.js";
import { send } from "../link.js";
import { outcomesPage } from "./outcomes.js";
import { choose } from "./question.js";

function extraControl({ topic, options }) {
  if (options.length === 1)
    return button("chip", capital(`${topic} ${options[0]}`), () => choose(topic, options[0]));
  const chips = options.map((option) => button("chip", option, () => choose(topic, option)));
  return folded(capital(`${topic}…`), app.memory, h(".row", chips));
}

export function latestCard() {
  const { latest, log, advice, extras } = app.screen;
  const ruling = log.findLast(({ kind, seq }) => kind === "ruled" && seq > latest.seq);
  const allowed = canWrite() ? extras.filter(({ legal }) => legal) : [];
  return h(
    ".card",
    h("p.latest", latest.text),
    advice.map((text) => h("p.advice", text)),
    ruling && h("p.ruling", ruling.text),
    allowed.length > 0 && h(".row.extras", allowed.map(extraControl)),
  );
}

export function differentlyPage() {
  const { latest, action, extras, prompt } = app.screen;
  const override = (outcomes) =>
    send({ type: "override", outcomes }, `a different outcome for ${latest.text}`);
  const edit = () =>
    go(outcomesPage, { title: latest.text, subject: action.target ?? action.actor, done: override });
  return [
    h("h1", "Play it differently"),
    h("p.card", latest.text),
    h("p.quiet", "The log takes what your table did. The audit notes where that differs from the rules."),
    group("", extras.filter(({ legal }) => !legal).map(extraControl)),
    h(
      ".stack",
      action && button("wide.primary", "Set the outcome yourself", edit),
      prompt.type !== "step" && button("wide", "No more dice were rolled", () => override([])),
      button("wide", "A card or a scenario rule applies", () => go(effectPage)),
      prompt.type === "step" && h("p.quiet", "To act out of turn, go back and tap any fighter."),
    ),
  ];
}
