// The latest steps, and disputing one.

import { app, canWrite, go, remember } from "../app.js";
import { button, chip, field, group, h } from "../dom.js";
import { send } from "../link.js";

const REASONS = ["Wrong number needed", "Wrong die entered", "Wrong outcome", "Not allowed"];
const PROCEEDINGS = ["disputed", "ruled", "game_opened"];

export function logPage() {
  const entry = (step) =>
    h(
      `li.card.line.${step.kind}`,
      h(
        "div",
        h("p", h("span.quiet", `${step.seq} `), step.text),
        step.violations.map((text) => h("p.advice", text)),
        step.queries.map((text) => h("p.query", text)),
      ),
      canWrite() &&
        !PROCEEDINGS.includes(step.kind) &&
        button("chip", "Dispute", () => go(disputePage, { step })),
    );
  const whole = h(
    "a",
    { href: `/replay?${new URLSearchParams({ game: app.game })}`, target: "_blank" },
    "The whole game in Replay",
  );
  return [h("h1", "Log"), h("ol.stack", app.screen.log.map(entry).reverse()), whole];
}

function disputePage() {
  const { step, reason } = app.memory;
  const raise = () => {
    const given =
      [app.memory.reason, app.memory.words?.trim()].filter(Boolean).join(": ") || "Please look at this";
    send({ type: "dispute", about: step.seq, reason: given }, `a dispute of event ${step.seq}`);
    go(logPage);
  };
  return [
    h("h1", "Dispute this"),
    h("p.card", step.text),
    group(
      "What is wrong",
      REASONS.map((each) => chip(each, each === reason, () => remember({ reason: each }))),
    ),
    field("In your own words, if you like", app.memory, "words", { maxLength: 1000 }),
    button("wide.primary", "Call the referee", raise),
    h("p.quiet", "You can play on while you wait."),
  ];
}
