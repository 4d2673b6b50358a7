// Between actions: what the rules expect next, and every fighter. Tap one and then an enemy to attack.

import { resultPage } from "../after/result.js";
import { app, go, remember, sides, verbForm, vocabulary } from "../app.js";
import { button, capital, folded, h } from "../dom.js";
import { send } from "../link.js";
import { actionName, beginAction, openAction, preview } from "./action.js";
import { cardPage } from "./card.js";
import { NAMES_IN_VIEW } from "./extras.js";
import { colour, isGone, lineUp, marks, piece, sideOf } from "./pieces.js";
import { scenarioSteps, scoreOf } from "./scenario.js";
import { openSearch } from "./search.js";

// A fighter with more offers than this is choosing an action, and with fewer has a test or a reaction due.
const FEW_OFFERS = 2;
const VERBS_IN_VIEW = 8;
const offers = () => app.screen.prompt.offers ?? [];
const isAction = (offer) => offer.type === "declared";
const offersTo = (name) => offers().filter((offer) => isAction(offer) && offer.actor === name);

function stepName(step) {
  if (step.type === "round_started") return `Start round ${step.number}`;
  if (step.type === "phase_started")
    return `${capital(step.phase)} phase${step.side ? `: ${step.side}` : ""}`;
  if (step.type === "game_ended") return "Enter the result";
  return step.actor ? actionName(step) : `Roll for ${step.verb}`;
}

// The result begins as the scenario would have it.
export function openResult({ winners, scores = {} } = app.screen.scenario?.result ?? {}) {
  go(resultPage, { winners, scores: new Map(Object.entries(scores)) });
}

// A roll-off that is all that can follow the start of a round needs no tap of its own.
export function beginRollOff() {
  const [offer, ...others] = offers();
  const startedRound = app.lastPlayed?.type === "round_started" && app.screen.latest.kind === "round_started";
  if (startedRound && !app.page && !others.length && offer && isAction(offer) && !offer.actor)
    beginAction(offer);
}

export function stepButton(step, style = "wide", properties = {}) {
  const text = stepName(step);
  const play = () => {
    if (isAction(step)) beginAction(step);
    else if (step.type !== "game_ended") send({ type: "play", event: step }, text);
    else openResult(step.winners ? step : undefined);
  };
  return button(style, text, play, properties);
}

// The next round or phase, while there may still be play before it. It is shown in the header, out of the way.
export function onwardStep() {
  const onward = offers().filter((offer) => ["round_started", "phase_started"].includes(offer.type));
  const mayPlayOn =
    app.screen.detail === "casualties" ||
    (onward[0]?.type === "phase_started" && (app.screen.detail === "attacks" || offers().length > 1));
  return onward.length === 1 && mayPlayOn && onward[0];
}

// The fighter who was tapped, or else one whose action this phone recorded and who has another to take.
export function selected() {
  if (app.memory.actor !== undefined) return app.memory.actor;
  const { action, extras } = app.screen;
  const asked = extras.some(
    ({ pressing, text, options }) => pressing && text && options.length <= NAMES_IN_VIEW,
  );
  const ours = action && app.lastPlayed?.actor === action.actor && !asked;
  return ours && offersTo(action.actor).length > FEW_OFFERS ? action.actor : null;
}

function select(actor) {
  remember({ actor, shown: null });
  preview(app.memory, actor ? { actor } : {});
}

function tap(name) {
  const actor = selected();
  if (actor && sideOf(name) !== sideOf(actor) && !isGone(name) && !isGone(actor))
    openAction({ actor, target: name });
  else select(name === actor ? null : name);
}

const openVerbs = (actor) => [
  ...new Set([...offersTo(actor).map(({ verb }) => verb), ...(app.memory.shown?.verbs ?? [])]),
];

export const showCard = () => go(cardPage, { name: selected() });

export function searchActions() {
  const actor = selected();
  const usual = [...openVerbs(actor), "leaves the battlefield"];
  const verbs = Object.keys(vocabulary().verbs).filter(
    (verb) => verbForm(verb).actor === "model" && verb !== "does",
  );
  const pick = (verb) =>
    (usual.includes(verb) || verbForm(verb).distance !== "none" ? openAction : beginAction)({ actor, verb });
  const items = verbs.map((verb) => ({
    label: capital(verb),
    usual: usual.includes(verb),
    pick: () => pick(verb),
  }));
  const anything = (object) => ({
    label: `Does “${object}”`,
    pick: () => beginAction({ actor, verb: "does", object }),
  });
  openSearch({ title: actor, hint: "Any other action, in your own words", items, anything });
}

function verbStrip(actor) {
  const verbs = openVerbs(actor);
  const aimed = verbs.some((verb) => verbForm(verb).target !== "none");
  const direct = verbs.filter((verb) => verbForm(verb).target === "none").slice(0, VERBS_IN_VIEW);
  const ofScenario = scenarioSteps(actor).filter(({ step }) => step.object || !direct.includes(step.verb));
  return h(
    "section.strip",
    h("h2.ask", aimed ? `Tap an enemy to attack${direct.length ? ", or:" : "."}` : actor),
    h(
      ".row",
      direct.map((verb) => button("chip", capital(verb), () => beginAction({ actor, verb }))),
      ofScenario.map(({ label, step }) => button("chip", label, () => beginAction(step))),
    ),
  );
}

// Tests and reactions, in a list for each side. Those that must wait their turn are shown greyed.
function dueLists(due) {
  const later = app.screen.prompt.later ?? [];
  const list = ({ name }) => {
    const own = (steps) => steps.filter(({ actor }) => sideOf(actor) === name);
    return h(
      `.stack.${colour(name)}`,
      own(due).map((step) => stepButton(step, "chip.name.owed")),
      own(later).map((step) => stepButton(step, "chip.name", { disabled: true })),
    );
  };
  if (due.some(({ target }) => target))
    return h(
      ".sides",
      due.map((step) => stepButton(step, `chip.name.owed.brief.${colour(sideOf(step.actor))}`)),
    );
  return due.length > 0 && h(".sides", sides().map(list));
}

export function boardPage() {
  const actor = selected();
  const hasSide = (offer) => isAction(offer) && offer.actor;
  const choosing =
    actor || offers().some((offer) => hasSide(offer) && offersTo(offer.actor).length > FEW_OFFERS);
  const due = offers().filter(
    (offer) => hasSide(offer) && (offer.target || verbForm(offer.verb).actor === "side" || !choosing),
  );
  const steps = offers().filter((offer) => !hasSide(offer) && offer !== onwardStep());
  return [
    app.screen.scenario?.over &&
      button("wide.primary", "The scenario is over: enter the result", () => openResult()),
    h(
      ".stack",
      steps.map((offer, index) => stepButton(offer, index ? "wide" : "wide.primary")),
    ),
    dueLists(due),
    h(".foot", actor && verbStrip(actor), crews(tap, actor)),
  ];
}

export function crews(onTap = null, chosen = null) {
  const isDue = (name) => offersTo(name).length > 0;
  const tiles = (names) =>
    names.map((name) => piece(name, onTap && (() => onTap(name)), isDue(name), name === chosen));
  const crew = (side) => {
    const { main, members } = lineUp(side);
    const score = scoreOf(side.name);
    const state = [score && `Score ${score}`, ...marks(app.screen.state.sides[side.name])]
      .filter(Boolean)
      .join(" · ");
    return h(
      ".crew",
      h(`h2.${colour(side.name)}`, h("span.dot"), h("span", side.name), state && h("span.tag", state)),
      tiles([...main, ...members.filter(isDue)]),
      members.length > 0 &&
        folded(
          `Models of ${side.name}`,
          app.memory,
          h(".crew", tiles(members.filter((name) => !isDue(name)))),
        ),
    );
  };
  return h(".sides", sides().map(crew));
}
