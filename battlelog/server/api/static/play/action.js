// Declaring an action. Weapon and range start as they last were, and tapping the target sends it.

import { app, go, remember, sides, vocabulary, weaponName } from "../app.js";
import { button, capital, chip, folded, group, h, range } from "../dom.js";
import { factControls } from "./facts.js";
import { send } from "../link.js";
import { outcomesPage } from "./outcomes.js";
import { isGone, lineUp, modelState, piece, sideOf } from "./pieces.js";

const NEAR = 23;
const FAR = 79;
const formOf = (action) => vocabulary().verbs[action.verb];
const same = (one, other) => weaponName(one) === weaponName(other);

export function beginAction(offer) {
  const form = formOf(offer);
  const needsNothing =
    [form.target, form.weapon, form.distance].every((part) => part === "none") && !form.facts.length;
  if (needsNothing) return declare(offer);
  const habit = app.screen.habits.find(({ actor, verb }) => actor === offer.actor && verb === offer.verb);
  // A unit names the weapon that it fires, but its models fight with their own.
  const eachTheirOwn = !modelState(offer.actor) && form.distance === "none";
  const likeliest = eachTheirOwn ? [] : app.forms.suited[offer.actor]?.[offer.verb]?.slice(0, 1);
  const weapons = offer.weapons ?? habit?.weapons ?? likeliest ?? [];
  const distance = form.distance === "at" ? habit?.distance : undefined;
  go(actionPage, { offer, weapons, distance, facts: offer.facts ?? [], far: distance > NEAR });
}

function declare(event) {
  const text = [event.actor, event.verb, event.target].filter(Boolean).join(" ");
  const play = (outcomes) => send({ type: "play", event, outcomes }, text);
  if (app.screen.detail === "every roll" || !formOf(event).role) return play([]);
  go(outcomesPage, { title: text, subject: event.target ?? event.actor, done: play });
}

function finish(changes = {}) {
  const { offer, weapons, distance, facts } = app.memory;
  declare({ ...offer, weapons, distance, facts, ...changes });
}

function actionPage() {
  const { offer } = app.memory;
  const form = formOf(offer);
  const untargeted = form.target === "none" && form.distance !== "direct";
  return [
    h("h1", [offer.actor, offer.verb].filter(Boolean).join(" ")),
    form.weapon !== "none" && weaponChips(offer),
    factControls(form.facts),
    form.distance !== "none" && distancePad(form.distance === "direct" && form.target === "none"),
    form.target !== "none" && targets(offer, form),
    untargeted && button("wide.primary", "Record it", () => finish()),
  ];
}

function weaponChips({ actor, verb }) {
  const { weapons } = app.memory;
  const suited = app.forms.suited[actor]?.[verb] ?? [];
  const unsuited = (app.forms.weapons[actor] ?? []).filter((use) => !suited.some((each) => same(each, use)));
  const choice = (use) => {
    const others = weapons.filter((each) => !same(each, use));
    const on = others.length < weapons.length;
    const addable = !on && weapons.length > 0 && !weapons.some(({ weapon }) => weapon === use.weapon);
    const add = () => remember({ weapons: [...weapons, use] });
    return h(
      "span.pair",
      chip(weaponName(use), on, () => remember({ weapons: on ? others : [use] })),
      addable && button("chip", "+", add, { ariaLabel: `Also use ${weaponName(use)}` }),
    );
  };
  return group("Weapon", [...suited, ...unsuited].map(choice));
}

function distancePad(sendsAtOnce) {
  const { distance, far } = app.memory;
  const { distances } = vocabulary();
  const unmeasured = distance === undefined ? ": not measured" : "";
  const pick = (to) => (sendsAtOnce ? finish({ distance: to }) : remember({ distance: to }));
  const shown = range(1, far ? FAR : NEAR).map((n) =>
    chip(n, n === distance, () => pick(n === distance ? undefined : n)),
  );
  const more = button("chip", far ? "Less" : "More", () => remember({ far: !far }), {
    ariaLabel: far ? "Nearer" : "Further",
  });
  return h(
    "section",
    h("h2", sendsAtOnce ? capital(distances) : `Range in ${distances}, rounded up${unmeasured}`),
    h(".numbers", shown, more),
    sendsAtOnce && button("wide", "Not measured", () => pick(undefined)),
  );
}

function targets(offer, form) {
  const [likely, unlikely] = [[], []];
  for (const side of sides()) {
    const { main, members } = lineUp(side);
    for (const name of main)
      (side.name !== sideOf(offer.actor) && !isGone(name) ? likely : unlikely).push(name);
    unlikely.push(...members);
  }
  const tiles = (names) =>
    h(
      ".grid",
      names.map((target) => piece(target, () => finish({ target }), target === offer.target)),
    );
  const nobody =
    form.target === "optional" && button("wide", "No target", () => finish({ target: undefined }));
  return h(
    "section",
    h("h2", "Tap the target"),
    tiles(likely),
    folded("Other targets", app.memory, tiles(unlikely), nobody),
  );
}
