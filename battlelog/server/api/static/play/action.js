// An action before any of it is stored. The laptop suggests the weapon and the facts, and the first die sends it.

import { app, back, go, remember, sides, verbForm, vocabulary, weaponName } from "../app.js";
import { button, capital, chip, folded, h } from "../dom.js";
import { ask, send } from "../link.js";
import { casualtyPad } from "./casualty.js";
import { extraChips, extraQuestions } from "./extras.js";
import { distancePad, factControls, withFact } from "./facts.js";
import { outcomesPage } from "./outcomes.js";
import { isGone, lineUp, piece, sideOf } from "./pieces.js";
import { NO_DICE, questionPad, skips } from "./question.js";
import { openSearch } from "./search.js";

const weaponsOf = (action) => (action.weapons ?? []).map(weaponName).join(" + ");
export const actionName = ({ actor, verb, target, object }) =>
  [actor, verb, target, object].filter(Boolean).join(" ");
const takesDice = () => ["every roll", "attacks"].includes(app.screen.detail) || app.screen.state.result;

// Asks the laptop what an unfinished entry would come to, which also shows it on the other phones.
// The reply lands in `memory.shown`.
export async function preview(memory, body) {
  const asked = { ...body };
  Object.assign(memory, { asked, waiting: true });
  const { status, json } = await ask("preview", body);
  if (memory.asked !== asked) return;
  Object.assign(memory, { waiting: false, error: status !== 200 && json.error }, NO_DICE);
  if (status === 200) memory.shown = json;
  app.redraw();
  if (memory.shown?.action && memory === app.memory) findChance(memory);
}

// The odds can be slow, so they are asked for as a spectator, whose requests hold up no tap.
async function findChance(memory) {
  const { shown, choices } = memory;
  const isAttack = verbForm(shown.action.verb).role === "attack";
  if (!isAttack || !shown.action.target || !shown.prompt || choices.length) return;
  const query = new URLSearchParams({ action: JSON.stringify(shown.action) });
  const reply = await fetch(`/api/games/${encodeURIComponent(app.game)}/chance?${query}`, {
    credentials: "omit",
  })
    .then((response) => response.json())
    .catch(() => ({}));
  shown.chance = reply;
  const line = document.querySelector(".chance");
  if (line && app.memory.shown === shown) line.textContent = chanceInWords(shown);
}

function percent(chance) {
  if (chance > 0 && chance < 0.01) return "Under 1";
  return chance > 0.99 && chance < 1 ? "Over 99" : Math.round(100 * chance);
}

function chanceInWords({ chance: { down: chance, if_in_reach: ifInReach } = {}, action }) {
  if (typeof chance !== "number") return "";
  const whom = app.screen.state.units[action.target] ? "a model" : action.target;
  return `${percent(chance)}% to put ${whom} down${ifInReach ? ", if in reach" : ""}`;
}

// Records an action at once if there is nothing to say about it, and otherwise opens it.
export function beginAction(offer) {
  const form = verbForm(offer.verb);
  const plain =
    (form.target === "none" || offer.target) &&
    form.weapon === "none" &&
    (!form.facts.length || offer.verb === "chooses");
  if (plain && (takesDice() || !form.role))
    send({ type: "play", event: { type: "declared", ...offer } }, actionName(offer));
  else if (offer.object) openPreview({ action: { type: "declared", ...offer } });
  else openAction(offer);
}

export function openAction({ actor, target, verb }) {
  if (verb && !target && verbForm(verb).target !== "none") go(targetPage, { actor, verb });
  else openPreview({ actor, target, verb });
}

function openPreview(body) {
  const memory = { choices: [] };
  go(actionPage, memory);
  preview(memory, body);
}

function targetPage() {
  const { actor, verb } = app.memory;
  const [likely, unlikely] = [[], []];
  for (const side of sides()) {
    const { main, members } = lineUp(side);
    for (const name of main) (side.name !== sideOf(actor) && !isGone(name) ? likely : unlikely).push(name);
    unlikely.push(...members);
  }
  const tiles = (names) =>
    h(
      ".grid",
      names.map((target) => piece(target, () => openPreview({ actor, verb, target }))),
    );
  const things = verbForm(verb).object === "optional" ? vocabulary().objects : [];
  const thing = (object) =>
    button("chip", capital(object), () => openPreview({ action: { type: "declared", actor, verb, object } }));
  return [
    h("h1", `${actor} ${verb}…`),
    tiles(likely),
    verbForm(verb).target === "optional" && button("wide", "No target", () => openPreview({ actor, verb })),
    folded("Other targets", app.memory, h(".stack", tiles(unlikely), h(".row", things.map(thing)))),
  ];
}

function change(changes, choices = []) {
  const { memory } = app;
  memory.shown.action = { ...memory.shown.action, ...changes };
  memory.choices = choices;
  preview(memory, {
    action: memory.shown.action,
    choices: choices.map(({ topic, option }) => ({ type: "chose", topic, option })),
  });
  remember({});
}

// Every weapon for this verb, and the likeliest for each other verb.
function wayChips({ action, ways }) {
  const isCurrent = (way) => way.verb === action.verb && weaponsOf(way) === weaponsOf(action);
  const shown = ways.filter(
    (way) => way.verb === action.verb || way === ways.find(({ verb }) => verb === way.verb),
  );
  if (!shown.some(isCurrent)) shown.unshift(action);
  const label = (way) =>
    capital(
      way.verb === action.verb && weaponsOf(way)
        ? weaponsOf(way)
        : [way.verb, weaponsOf(way)].filter(Boolean).join(": "),
    );
  const pick = (way) => isCurrent(way) || change({ weapons: [], facts: [], distance: undefined, ...way });
  const inOrder = shown.sort((a, b) => (b.verb === action.verb) - (a.verb === action.verb));
  return (
    (shown.length > 1 || weaponsOf(action)) &&
    h(
      ".row.ways",
      inOrder.map((way) => chip(label(way), isCurrent(way), () => pick(way))),
    )
  );
}

function search() {
  const { action } = app.memory.shown;
  const returning = (act) => () => {
    back();
    act();
  };
  const uses = verbForm(action.verb).weapon === "none" ? [] : (app.forms.weapons[action.actor] ?? []);
  const weapon = (label, weapons) => ({ label, usual: true, pick: returning(() => change({ weapons })) });
  const fact = ([name, form]) => ({
    label: capital(name),
    pick: returning(() =>
      form === "flag" ? change({ facts: withFact(action.facts, name, {}) }) : remember({ editing: name }),
    ),
  });
  const items = [
    ...uses.map((use) => weapon(`Only ${weaponName(use)}`, [use])),
    ...(action.weapons?.length
      ? uses.map((use) => weapon(`Also ${weaponName(use)}`, [...action.weapons, use]))
      : []),
    ...(action.weapons?.length ? [weapon("No weapon", [])] : []),
    ...Object.entries(vocabulary().facts).map(fact),
  ];
  openSearch({ title: actionName(action), hint: "Terrain, a skill or any other fact", items });
}

function commit({ shown, choices }, moves, text, outcomes = []) {
  const chosen = choices.map(({ topic, option }) => ({ type: "choose", topic, option }));
  const all = [{ type: "play", event: shown.action, outcomes }, ...(outcomes.length ? [] : chosen), ...moves];
  send({ type: "several", moves: all }, [actionName(shown.action), text].filter(Boolean).join(": "));
}

// Nothing is stored yet, so there is nothing to undo: the bar's buttons are about this action.
export function actionBar() {
  const { memory } = app;
  const { action, prompt } = memory.shown ?? {};
  const done = (outcomes) => commit(memory, [], "", outcomes);
  const byHand = () =>
    go(outcomesPage, { title: actionName(action), subject: action.target ?? action.actor, done });
  return [
    button("", "Cancel", back),
    button("", "Skip", () => commit(memory, skips(memory.shown.next_roll), "skip"), {
      disabled: !prompt || memory.waiting,
    }),
    button("", "Set the outcome", byHand, { disabled: !action }),
  ];
}

export function actionPage() {
  const { memory } = app;
  const { shown, error, waiting, choices, editing } = memory;
  const failure = error && [
    h("p.advice", capital(error)),
    button("wide", "Try again", () => preview(memory, memory.asked)),
  ];
  if (!shown) return failure;
  const { action, prompt } = shown;
  const form = verbForm(action.verb);
  const choose = (topic, option, label) => change({}, [...choices, { topic, option, label }]);
  const chosen =
    choices.length > 0 && chip(`✓ ${choices.map(({ label }) => label).join(", ")}`, true, () => change({}));
  const hurts = !takesDice() && form.role;
  const pad = () => {
    if (editing === "distance") return distancePad(action, change);
    if (hurts)
      return casualtyPad(
        action.target ?? action.actor,
        form.role,
        (outcomes) => commit(memory, [], "", outcomes),
        actionName(action),
      );
    if (!prompt) return button("wide.primary", "Record it", () => commit(memory, []));
    // A choice stays in the preview, so that the facts can still be changed until the first die.
    const answer = (moves, text) =>
      prompt.type === "choice" ? choose(moves[0].topic, moves[0].option, text) : commit(memory, moves, text);
    return questionPad(prompt, shown.next_roll, answer, h("p.chance", chanceInWords(shown)));
  };
  const foot = h(".foot", pad());
  foot.inert = Boolean(waiting || error);
  return [
    h("h1", actionName(action)),
    wayChips(shown),
    !hurts && factControls(action, shown.facts, change, search, extraChips(shown.extras, choose), chosen),
    extraQuestions(shown.extras, choose),
    shown.advice.map((text) => h("p.advice", text)),
    failure,
    foot,
  ];
}
