// This phone's part in app dice: commit to a fresh value, and release it only for a roll that is in the log.

import { app, keep, kept, tell } from "../app.js";
import { commitment, randomHex } from "../crypto.js";
import { button, h } from "../dom.js";
import { queue, send, unsent } from "../link.js";

const VALUES_KEPT = 8;
const valueFor = (hash) => new Map(kept("dice values", [])).get(hash);
const committed = () => new Map(Object.entries(app.screen.dice.commitments)).get(app.you.name);

function fresh() {
  const value = randomHex();
  const hash = commitment(app.forms.opened.id, app.you.name, value);
  keep("dice values", [...kept("dice values", []), [hash, value]].slice(-VALUES_KEPT));
  return hash;
}

const commit = () => queue({ type: "commit", hash: fresh() }, "this phone's dice commitment");

// Sends a commitment when this side has none, and its value when a roll is waiting for it.
export function keepCommitments() {
  const { source, call, owed, mixed, mixed_for: mixedFor } = app.screen.dice;
  if (app.you.role !== "side" || source !== "phones") return;
  const released = kept("released", {});
  if (released.call === mixedFor && released.value !== mixed[app.you.name]) {
    tell("The last roll did not use this phone's value. Call the referee.");
  }
  if (unsent().some(({ move }) => ["commit", "release"].includes(move.type))) return;
  const value = valueFor(committed());
  if (!committed()) commit();
  else if (value && owed.includes(app.you.name)) {
    keep("released", { call, value });
    queue({ type: "release", value, next: fresh() }, "this phone's dice value");
  }
}

// How far play had got at this phone's last call for dice, and whose action it is rolling.
let rolledAt = 0;
let roller;

// After one tap on Roll, this phone calls for each further die of the action. It stops for any decision.
export function keepRolling() {
  const { prompt, played, dice, extras } = app.screen;
  if (!["roll", "choice"].includes(prompt.type) && played !== rolledAt) app.rolling = false;
  if (!app.rolling || prompt.type !== "roll" || played === rolledAt || dice.call) return;
  if (app.screen.action.actor !== roller) return;
  const mayDecide = extras.some(({ pressing, text }) => pressing && !text);
  if (app.rolling !== "declared" && (prompt.decline || mayDecide)) return;
  [rolledAt, app.rolling] = [played, true];
  queue({ type: "call_dice" }, `${prompt.purpose} roll`);
}

// `answer` stores the action, if it is still only on this phone.
export function appRoll(roll, answer) {
  const { source, call, owed } = app.screen.dice;
  const elsewhere = source === "phones" && committed() && !valueFor(committed());
  const start = () => {
    [rolledAt, app.rolling] = [app.screen.played, app.page ? "declared" : true];
    roller = (app.page ? app.memory.shown : app.screen).action.actor;
    if (app.page) answer([]);
    else send({ type: "call_dice" }, `${roll.purpose} roll`);
  };
  return [
    elsewhere && [
      h("p.advice", "Another device holds your side's dice value."),
      button("wide", "Use this phone instead", commit),
    ],
    call
      ? h("p.card", `Waiting for the phone of ${owed.join(" and ")}. If it has gone to sleep, wake it.`)
      : button("wide.primary.huge", source === "laptop" ? "The laptop rolls" : "Roll", start),
  ];
}
