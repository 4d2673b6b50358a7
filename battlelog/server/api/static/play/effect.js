// Tactics cards and scenario rules: keeping one secret, and saying what it does.

import { app, back, go, keep, kept, remember, sides, tell, vocabulary } from "../app.js";
import { commitment, randomHex } from "../crypto.js";
import { button, capital, chip, field, folded, group, h, stepper, toggled } from "../dom.js";
import { queue, send } from "../link.js";
import { outcomesPage } from "./outcomes.js";
import { lineUp } from "./pieces.js";
import { openSearch } from "./search.js";

const SPANS = { action: "Next action", round: "This round", game: "Whole game" };

export function effectPage() {
  const { subjects = [], modifiers = {}, lasts = "action" } = app.memory;
  const { purposes, other_modifiers: others } = vocabulary();
  const everyone = sides().flatMap((side) => [side.name, ...lineUp(side).main]);
  const modifier = (key) =>
    stepper(key, modifiers[key] ?? 0, (by) => remember({ modifiers: { ...modifiers, [key]: by } }), -100);
  const hit = Object.keys(purposes).find((key) => purposes[key].role === "hit");
  const inView = [...new Set([hit, ...others, ...Object.keys(modifiers)])].filter(Boolean);
  const name = () => app.memory.name?.trim() || "A card";
  // Takes what is entered now, since the page of outcomes has a memory of its own.
  const recorder = () => {
    const changed = Object.fromEntries(Object.entries(modifiers).filter(([, by]) => by));
    const event = { type: "effect_declared", name: name(), subjects, modifiers: changed, lasts };
    return (outcomes) => send({ type: "play", event, outcomes }, event.name);
  };
  return [
    h("h1", "A card or a scenario rule"),
    app.screen.prompt.type !== "step" &&
      h("p.advice", "This ends the action in progress. To change its dice, undo it first."),
    field("Its name", app.memory, "name", { maxLength: 200 }),
    group(
      "On (none is everyone)",
      everyone.map((each) =>
        chip(each, subjects.includes(each), () => remember({ subjects: toggled(subjects, each) })),
      ),
    ),
    group(
      "For",
      Object.entries(SPANS).map(([span, label]) =>
        chip(label, span === lasts, () => remember({ lasts: span })),
      ),
    ),
    group("Modifiers", inView.map(modifier), button("chip.link", "Other…", searchModifiers)),
    h(
      ".grid.ready",
      button("wide", "It also changes someone's state", () =>
        go(outcomesPage, { title: name(), subject: subjects[0], done: recorder() }),
      ),
      button("wide.primary", "Record it", () => recorder()([])),
    ),
  ];
}

function searchModifiers() {
  const { purposes, characteristics } = vocabulary();
  const item = (key) => ({
    label: capital(key),
    usual: characteristics.includes(key) || ["wound", "save"].includes(purposes[key].role),
    pick: () => {
      back();
      remember({ modifiers: { [key]: 0, ...app.memory.modifiers } });
    },
  });
  const items = [...Object.keys(purposes), ...characteristics].map(item);
  openSearch({ title: "What does it modify?", hint: "Any other roll", items });
}

function hide() {
  const text = app.memory.card?.trim();
  if (!text) return tell("Type the card's name first.");
  const salt = randomHex();
  const hash = commitment(app.forms.opened.id, app.you.name, salt, text);
  keep("cards", { ...kept("cards", {}), [hash]: { salt, text } });
  queue({ type: "hide", hash }, "a secret card");
  go(cardsPage);
}

function card({ side, hash, text }) {
  if (text !== null)
    return h(
      ".card.line",
      h("p", `${side} revealed: ${text}`),
      button("chip", "Play it", () => go(effectPage, { name: text })),
    );
  const own = kept("cards", {})[hash];
  if (!own) return h("p.card", `${side} holds a secret card.`);
  const reveal = () => queue({ type: "reveal", ...own }, "revealing a card");
  return h(
    ".card.line",
    folded("Your secret card", app.memory, h("p", own.text)),
    button("chip", "Reveal", reveal),
  );
}

export function cardsPage() {
  return [
    h("h1", "Secret cards"),
    h(
      "p.quiet",
      "A card stays on this phone. The log takes only a fingerprint, which proves later that you held it.",
    ),
    app.screen.secrets.map(card),
    app.you.role === "side" && [
      field("A card or a secret objective", app.memory, "card", { maxLength: 200, autocomplete: "off" }),
      button("wide.primary", "Keep it secret", hide),
    ],
  ];
}
