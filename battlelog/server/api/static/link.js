// Talking to the laptop. A move is kept on the phone until it is acknowledged, and always resent under one key.

import { app, go, keep, kept, tell } from "./app.js";
import { randomHex } from "./crypto.js";
import { capital } from "./dom.js";

const FOLLOW_SECONDS = 3;
const PATIENCE_MS = 3000;
const APPEND_PATIENCE_MS = 8000;
const SLOW_MS = 700;
const RETRY_MS = 1000;
const OFFLINE = "No connection to the laptop.";
// Moves that are no part of play, and so mean the same whatever has been played since.
const ASIDES = ["dispute", "hide", "reveal", "use_dice", "commit", "release"];

export const link = { trouble: null, refusal: null, slow: false, onScreen: () => {}, onEntering: () => {} };
export const unsent = () => kept("unsent", []);
export const pause = (ms) => new Promise((wake) => setTimeout(wake, ms));
let sending = false;

// Resolves to the status and the JSON of a reply. Status 0 is no reply.
export async function ask(path, body, patience = PATIENCE_MS) {
  const headers = { "Content-Type": "application/json", "Battlelog-Side": encodeURIComponent(app.side) };
  const posted = body && { method: "POST", body: JSON.stringify(body) };
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), patience);
  try {
    const reply = await fetch(`/api/games/${encodeURIComponent(app.game)}/${path}`, {
      ...posted,
      headers,
      signal: abort.signal,
    });
    const json = await reply.json();
    setTrouble(null);
    return { status: reply.status, json };
  } catch {
    setTrouble(OFFLINE);
    return { status: 0, json: { error: OFFLINE } };
  } finally {
    clearTimeout(timer);
  }
}

function setTrouble(trouble) {
  if (link.trouble === trouble) return;
  link.trouble = trouble;
  app.redraw();
}

export function show(screen) {
  const entering = (each) => JSON.stringify(each?.entering);
  const before = app.screen;
  app.screen = screen;
  // Only the notices are redrawn, since a redraw between a thumb's press and its release would lose the tap.
  if (before?.seq === screen.seq) return entering(before) === entering(screen) || link.onEntering();
  link.onScreen();
  app.redraw();
}

export async function follow() {
  addEventListener("offline", () => setTrouble(OFFLINE));
  for (;;) {
    const [after, wait] = [app.screen.seq, link.trouble ? 0 : FOLLOW_SECONDS];
    const { status, json } = await ask(`prompt?after=${after}&wait=${wait}`, null, wait * 1000 + PATIENCE_MS);
    if (status !== 200) await pause(RETRY_MS);
    else if (JSON.stringify(json.you) !== JSON.stringify(app.you)) return location.reload();
    // A reply that our own move has overtaken is stale. Any other short log is a restored backup.
    else if (json.seq >= app.screen.seq || after === app.screen.seq) show(json);
  }
}

export function send(move, text) {
  app.notice = null;
  app.lastPlayed = (move.moves?.[0] ?? move).event ?? app.lastPlayed;
  if (move.type === "undo") app.rolling = false;
  queue(move, text);
  go();
}

export function queue(move, text) {
  const { seq, played } = app.screen;
  keep("unsent", [...unsent(), { key: randomHex(), expected: seq, played, move, text }]);
  flush();
}

export const busy = () => unsent().some(({ move }) => !ASIDES.includes(move.type));

export async function flush() {
  if (sending) return;
  sending = true;
  const timer = setTimeout(() => {
    link.slow = true;
    app.redraw();
  }, SLOW_MS);
  while (unsent().length) {
    const [item] = unsent();
    const screen = await deliver(item);
    if (screen) {
      keep(
        "unsent",
        unsent().filter(({ key }) => key !== item.key),
      );
      if (screen.seq > app.screen.seq) show(screen);
    } else {
      app.redraw();
      await pause(RETRY_MS);
    }
  }
  clearTimeout(timer);
  sending = link.slow = false;
  app.redraw();
}

// Resolves to the latest screen once the move is settled, one way or the other, and to null to try again.
async function deliver(item, expected = item.expected) {
  const { key, move, text } = item;
  const { status, json } = await ask("events", { expected, key, move }, APPEND_PATIENCE_MS);
  link.refusal = status === 429 || status === 507 ? json.error : null;
  if (status === 200) return json.screen;
  if (status === 0 || link.refusal) return null;
  if (status !== 409) {
    tell(`Not recorded: ${text}. ${capital(json.error)}`);
    return app.screen;
  }
  const now = await ask("prompt");
  if (now.status !== 200) return null;
  if (ASIDES.includes(move.type) || now.json.played === item.played) return deliver(item, now.json.seq);
  const begins = ["play", "line"].includes((move.moves?.[0] ?? move).type);
  const again = begins && now.json.prompt.type === "step" ? () => send(move, text) : null;
  tell(`Not recorded: ${text}. Someone else entered something first.`, again);
  return now.json;
}
