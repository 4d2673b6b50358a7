// Ending a game, and leaving with a receipt.

import { app, canWrite, go, remember, sides, tell } from "../app.js";
import { button, chip, group, h, stepper, toggled } from "../dom.js";
import { ask, send } from "../link.js";
import { backToLobby } from "../lobby/lobby.js";
import { aftermath } from "./aftermath.js";

export function resultPage() {
  const { winners = [], scores = new Map() } = app.memory;
  const names = sides().map(({ name }) => name);
  const pick = (name) =>
    remember({ winners: names.length > 2 || winners.includes(name) ? toggled(winners, name) : [name] });
  const score = (name) =>
    stepper(name, scores.get(name) ?? 0, (to) => remember({ scores: scores.set(name, to) }));
  const text = winners.length
    ? `${winners.join(" and ")} ${winners.length > 1 ? "share the win" : "wins"}`
    : "a draw";
  const scored = Object.fromEntries(scores.size ? names.map((name) => [name, scores.get(name) ?? 0]) : []);
  const event = { type: "game_ended", winners, scores: scored };
  return [
    h("h1", "The result"),
    group(
      "Who won",
      names.map((name) => chip(name, winners.includes(name), () => pick(name))),
    ),
    group("Scores, if you kept them", names.map(score)),
    button("wide.primary", `Record: ${text}`, () => send({ type: "play", event }, `the result, ${text}`)),
    backToLobby(),
  ];
}

// At a tournament, one side's result waits for another's word.
function agreement() {
  const claims = Object.entries(app.screen.prompt.claims ?? {});
  if (!claims.length) return null;
  const [[author, event]] = claims;
  const status =
    claims.length > 1
      ? "The sides give different results. The organiser can see both."
      : `This is ${author}'s word. It counts once an opponent confirms it, here or on My table.`;
  const answers = app.you.role === "side" && app.you.name !== author;
  return [
    h("p.ruling", status),
    answers &&
      button("wide.primary", "Confirm this result", () => send({ type: "play", event }, "your word")),
    answers && button("wide", "Give a different result", () => go(resultPage)),
  ];
}

export function overPage() {
  const ruling = app.screen.log.findLast(({ kind }) => kind === "ruled");
  return [
    h("h1.result", `Result: ${app.screen.state.result}`),
    ruling && h("p.ruling", ruling.text),
    agreement(),
    aftermath(),
    canWrite() && button("wide", "Get your receipt", showReceipt),
  ];
}

export async function showReceipt() {
  const { status, json } = await ask("receipt", null, 15_000);
  if (status === 200) go(receiptPage, json);
  else tell(json.error);
}

function receiptPage() {
  const { events, code, qr } = app.memory;
  return [
    h("h1", "Your receipt"),
    h("img.qr", { src: qr, alt: "The signed receipt as a QR code" }),
    h("p.code", code),
    h(
      "p.quiet",
      `Take a screenshot. It will show if any of these ${events} events is ever changed or removed.`,
    ),
  ];
}
