// The lobby: how much to record, the edition and the scenario, and then each side's crew.

import { app, go, tell } from "../app.js";
import { button, capital, fill, h } from "../dom.js";
import { ask, pause } from "../link.js";
import { crewSection } from "./crew.js";
import { LEVELS } from "./levels.js";
import { change, listsFor, lobby, refresh } from "./state.js";

const POLL_MS = 500;

// Resolves to whether there is a game to record.
export async function waitInLobby(page) {
  for (;;) {
    if (!app.game || (await refresh()) === 404) {
      Object.assign(app, { home: null, page: null });
      fill(page, h("p", "There is no such table. Ask the organiser for a new QR code."));
      return false;
    }
    if (lobby.now?.open) {
      Object.assign(app, { home: null, page: null });
      if (lobby.now.not_counted) tell(`This game is not counted. ${lobby.now.not_counted}`);
      return !followMove(lobby.now);
    }
    if (lobby.now && !app.home) {
      app.home = lobbyPage;
      app.redraw();
    }
    await pause(POLL_MS);
  }
}

// A table that goes back to its lobby gets a new id.
function followMove({ moved_to: game }) {
  if (game) location.replace(`/table?${new URLSearchParams({ game, side: app.side })}`);
  return Boolean(game);
}

// A button, until the first action, for a game that came from a lobby.
export function backToLobby() {
  const settingUp = ["game_opened", "detail_changed", "round_started", "phase_started", "retracted"];
  if (!lobby.now.may_reopen || !app.screen.log.every(({ kind }) => settingUp.includes(kind))) return null;
  return button("wide", "Back to the lobby", async () => {
    const { status, json } = await ask("reopen", {}, 30_000);
    if (status === 200) followMove(json);
    else tell(capital(json.error));
  });
}

function lobbyPage() {
  const { open, label, ready, seats, table } = lobby.now;
  if (open) return h("p.quiet", "Opening the game…");
  const picking = Object.keys(ready).filter((side) => !ready[side]);
  const lists = Object.keys(seats).length > 0 && listsFor();
  return [
    h("h1", label),
    table.note && h("p.advice", `${table.note} Check your crew, and tap Ready again.`),
    lists && [tableChoices(table, lists), Object.values(seats).map((seat) => crewSection(seat, lists))],
    h("p.quiet", `The game opens when every crew is picked. Still picking: ${picking.join(", ")}.`),
  ];
}

function tableChoices({ rules, scenario, detail, fixed }, { editions, scenarios }) {
  const level = ([value, [name, cost]]) =>
    button("option", [h("b", name), h("small", cost)], () => change("lobby", { detail: value }), {
      ariaPressed: String(value === detail),
    });
  const setting = (key, title, now, options) =>
    button(
      "option",
      [h("small", title), h("b", options.get(now) ?? now)],
      () => go(settingPage, { key, title, now, options }),
      { disabled: fixed.includes(key) || options.size < 2 },
    );
  const known = new Map([["", "None, or another"], ...scenarios.map((name) => [name, name])]);
  return [
    h(
      ".grid",
      setting("rules", "Rules", rules, new Map(Object.entries(editions))),
      (scenario || scenarios.length > 0) && setting("scenario", "Scenario", scenario ?? "", known),
    ),
    h(
      "section",
      h("h2", "How much to record? It can change later."),
      h(".grid", Object.entries(LEVELS).map(level)),
    ),
  ];
}

function settingPage() {
  const { key, title, now, options } = app.memory;
  const option = ([value, label]) =>
    button("option", label, async () => (await change("lobby", { [key]: value })) || go(), {
      ariaPressed: String(value === now),
    });
  return [h("h1", title), h(".stack", [...options].map(option))];
}
