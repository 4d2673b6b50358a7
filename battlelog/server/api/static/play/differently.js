// The latest step, what may be added to it, and playing it another way.

import { app, canWrite, go, vocabulary } from "../app.js";
import { button, capital, group, h } from "../dom.js";
import { send } from "../link.js";
import { selected } from "./board.js";
import { anotherCasualtyPage } from "./casualty.js";
import { effectPage } from "./effect.js";
import { extraRows, foldedExtra, NAMES_IN_VIEW } from "./extras.js";
import { outcomesPage } from "./outcomes.js";
import { choose } from "./question.js";

export function latestCard() {
  const { latest, log, advice, extras, action, detail, prompt } = app.screen;
  const finished = prompt.type === "step";
  // Only the latest question is in view, and above the fighters only if it is a short one.
  const latestAsked = extras.findLast(({ pressing, text }) => pressing && text);
  const fits = ({ options }) => !finished || (options.length <= NAMES_IN_VIEW && !app.memory.actor);
  const inView = extras.filter(
    (extra) => extra.pressing && fits(extra) && (!extra.text || extra === latestAsked),
  );
  const asked = extras.find((extra) => extra.pressing && !inView.includes(extra));
  const ruling = log.findLast(({ kind, seq }) => kind === "ruled" && seq > latest.seq);
  const diceless = detail === "casualties" && vocabulary().verbs[action?.verb]?.role === "attack";
  const addable = extras.some(({ legal, pressing }) => legal && !pressing);
  const style = `p.latest${finished ? ".brief" : ""}${inView.length || (finished && selected()) ? ".briefest" : ""}`;
  // An outcome that a ruling may have changed is not put first.
  const told = finished && !ruling ? outcomeFirst(latest.text) : latest.text;
  const more = [
    diceless && button("chip.link", "Another casualty…", () => go(anotherCasualtyPage)),
    (addable || asked) && button("chip.link", asked ? "Who else?" : "Add a roll…", () => go(addPage)),
  ];
  return [
    h(
      ".card.last",
      h(".line", h(style, told), canWrite() && more),
      advice.map((text) => h(latest.queries.includes(text) ? "p.query" : "p.advice", text)),
      ruling && h("p.ruling", ruling.text),
    ),
    canWrite() && extraRows(inView, choose),
  ];
}

function outcomeFirst(text) {
  const at = text.lastIndexOf(" → ");
  return at < 0 ? text : [h("b", capital(text.slice(at + 3)), ". "), text.slice(0, at)];
}

const extrasThat = (test) =>
  group(
    "",
    app.screen.extras.filter(test).map((extra) => foldedExtra(extra, choose)),
  );

function addPage() {
  return [
    h("h1", "Add to this step"),
    h("p.card", app.screen.latest.text),
    extraRows(app.screen.extras, choose),
    extrasThat(({ legal, pressing }) => legal && !pressing),
  ];
}

export function differentlyPage() {
  const { latest, action, prompt } = app.screen;
  const override = (outcomes) =>
    send({ type: "override", outcomes }, `a different outcome for ${latest.text}`);
  const edit = () =>
    go(outcomesPage, { title: latest.text, subject: action.target ?? action.actor, done: override });
  return [
    h("h1", "Play it differently"),
    h("p.card", latest.text),
    h("p.quiet", "The log takes what your table did. The audit notes where that differs from the rules."),
    extrasThat(({ legal }) => !legal),
    h(
      ".stack",
      action && button("wide.primary", "Set the outcome yourself", edit),
      prompt.type !== "step" && button("wide", "No more dice were rolled", () => override([])),
      button("wide", "A card or a scenario rule applies", () => go(effectPage)),
      prompt.type === "step" && h("p.quiet", "To act out of turn, go back and tap any fighter."),
    ),
  ];
}
