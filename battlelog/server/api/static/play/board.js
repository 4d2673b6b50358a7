// Between actions: what the rules expect next, and every fighter.

import { beginAction } from "./action.js";
import { app, go, sides, vocabulary } from "../app.js";
import { button, capital, folded, h } from "../dom.js";
import { send } from "../link.js";
import { colour, lineUp, marks, piece } from "./pieces.js";
import { resultPage } from "../after/result.js";

const FEW_OFFERS = 3;
const offers = () => app.screen.prompt.offers ?? [];
const byModel = (offer) => offer.type === "declared" && vocabulary().verbs[offer.verb].actor === "model";

function stepName(step) {
  if (step.type === "round_started") return `Start round ${step.number}`;
  if (step.type === "phase_started")
    return `${capital(step.phase)} phase${step.side ? `: ${step.side}` : ""}`;
  if (step.type === "game_ended") return "Enter the result";
  return step.actor
    ? [step.actor, step.verb, step.target].filter(Boolean).join(" ")
    : `Roll for ${step.verb}`;
}

export function stepButton(step, style = "wide") {
  const text = stepName(step);
  return button(style, text, () => {
    if (step.type === "declared") beginAction(step);
    else if (step.type !== "game_ended") send({ type: "play", event: step }, text);
    else go(resultPage, { winners: step.winners, scores: new Map(Object.entries(step.scores ?? {})) });
  });
}

export function boardPage() {
  const few = offers().filter(byModel).length <= FEW_OFFERS;
  const direct = offers().filter((offer) => few || !byModel(offer) || offer.target);
  return [
    h(
      ".stack",
      direct.map((offer, index) => stepButton(offer, index ? "wide" : "wide.primary")),
    ),
    crews((actor) => go(verbsPage, { actor })),
  ];
}

export function crews(onTap = null) {
  const due = new Set(
    offers()
      .filter(byModel)
      .map(({ actor }) => actor),
  );
  const tiles = (names) =>
    h(
      ".grid",
      names.map((name) => piece(name, onTap && (() => onTap(name)), due.has(name))),
    );
  return sides().map((side) => {
    const { main, members } = lineUp(side);
    const state = marks(app.screen.state.sides[side.name]).join(" · ");
    return h(
      "section",
      h(`h2.${colour(side.name)}`, h("span.dot"), side.name, state && h("span.tag", state)),
      tiles([...main, ...members.filter((name) => due.has(name))]),
      members.length > 0 &&
        folded(`Models of ${side.name}`, app.memory, tiles(members.filter((name) => !due.has(name)))),
    );
  });
}

function verbsPage() {
  const { actor } = app.memory;
  const { verbs } = vocabulary();
  const isAttack = ({ verb }) => verbs[verb].role === "attack";
  const offered = offers().filter((offer) => byModel(offer) && offer.actor === actor);
  const all = Object.keys(verbs)
    .filter((verb) => verbs[verb].actor === "model")
    .map((verb) => ({ type: "declared", verb, actor }));
  const first = offered.length ? offered : all.filter(isAttack);
  const others = all.filter(({ verb }) => !first.some((offer) => offer.verb === verb));
  const tile = (offer) =>
    button(isAttack(offer) && first.includes(offer) ? "verb.primary" : "verb", capital(offer.verb), () =>
      beginAction(offer),
    );
  const unexpected = !offered.length && app.screen.detail === "every roll";
  return [
    h("h1", actor),
    unexpected &&
      h("p.advice", `The rules do not expect ${actor} to act now. You can record it all the same.`),
    h(".grid", [...first.filter(isAttack), ...first.filter((offer) => !isAttack(offer))].map(tile)),
    folded("Other actions", app.memory, h(".grid", others.map(tile))),
  ];
}
