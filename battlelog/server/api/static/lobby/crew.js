// One side's part of the lobby: its roster, from which taps pick the crew.

import { app, go } from "../app.js";
import { button, folded, h, toggled } from "../dom.js";
import { editFighter, typePage } from "./builder.js";
import { kitOf, statline } from "./fighter_card.js";
import { keepOnPhone, rosterForm, useLines } from "./roster.js";
import { change, lobby } from "./state.js";

// Picks that the laptop has yet to answer, by side.
const unanswered = new Map();
// Which parts are unfolded, by side.
const unfolded = new Map();

async function pick(side, crew, ready = false) {
  unanswered.set(side, crew);
  app.redraw();
  await change("crew", { side, crew, ready });
  if (unanswered.get(side) === crew) unanswered.delete(side);
  app.redraw();
}

export function crewSection(seat, lists) {
  const { name: side, models = [], gang } = seat.side;
  if (!unfolded.has(side)) unfolded.set(side, {});
  const fixed = lobby.now.table.fixed.includes("rosters");
  const [warnings, advice] = [seat.warnings, seat.advice].map((all) =>
    all.map((text) => h("p.advice", text)),
  );
  const mayAdd = seat.lines && lists.gang.gangs.includes(gang);
  const add = mayAdd && button("wide", `Add a ${lists.model}`, () => go(typePage, { side }));
  if (!models.length)
    return h(
      "section.stack",
      h("h2", `${side}: your ${gang ?? lists.force}`),
      warnings,
      add,
      noRoster(seat, lists),
    );
  const picked = unanswered.get(side) ?? seat.picked;
  const fit = models.map(({ name }) => name).filter((name) => !seat.resting.includes(name));
  const all = fit.every((name) => picked.includes(name));
  return h(
    "section.stack",
    h(
      ".heading",
      h("h2", `${side}: tap those who fight`),
      button("chip", all ? "Nobody" : "Everyone", () => pick(side, all ? [] : fit)),
    ),
    warnings,
    Object.entries(seat.unknown).map(([name, meant]) => question(seat, name, meant)),
    models.map((model) => tile(seat, model, picked, lists, mayAdd)),
    add,
    advice.length > 0 && folded(`Advice on this ${lists.force}`, unfolded.get(side), h(".stack", advice)),
    !fixed &&
      folded("Type, upload or replace the roster", unfolded.get(side), h(".stack", rosterForm(seat, lists))),
    readyButton(seat, picked),
  );
}

function noRoster(seat, lists) {
  const side = seat.side.name;
  if (seat.crew) return readyButton(seat, []);
  return [
    rosterForm(seat, lists),
    button("wide", "No roster: record only the result", () => pick(side, [], true)),
  ];
}

function readyButton(seat, picked) {
  const side = seat.side.name;
  if (seat.crew && !unanswered.has(side))
    return h(
      ".card.line.ready",
      h("b", seat.crew.length ? `Ready, with ${seat.crew.length}.` : "Ready, to record only the result."),
      button("", "Not ready", () => pick(side, picked)),
    );
  const ready = () => {
    keepOnPhone(seat);
    pick(side, picked, true);
  };
  const label = picked.length ? `Ready with ${picked.length}` : "Pick your crew";
  return h(".ready", button("wide.primary", label, ready, { disabled: !picked.length }));
}

function tile(seat, model, picked, lists, mayEdit) {
  const side = seat.side.name;
  const about = [model.type, model.unit, seat.resting.includes(model.name) && "in recovery"];
  const unknown = [...(model.unknown ?? []), ...(model.skills ?? [])].filter((name) =>
    Object.hasOwn(seat.unknown, name),
  );
  const face = [
    h("span", h("b", model.name), " ", h("small", about.filter(Boolean).join(" · "))),
    statline(model, lists.rolled_against),
    h("small", kitOf(model) || "No kit"),
    unknown.length > 0 && h("span.tag", `Not known: ${[...new Set(unknown)].join(", ")}`),
  ];
  const edit = () => editFighter(side, seat.fighters[model.name], model);
  return h(
    ".recruit",
    button("option", face, () => pick(side, toggled(picked, model.name)), {
      ariaPressed: String(picked.includes(model.name)),
    }),
    mayEdit &&
      Object.hasOwn(seat.fighters, model.name) &&
      button("edit", "Edit", edit, { ariaLabel: `Edit ${model.name}` }),
  );
}

// Asks about a name that the rules lack. One that was typed as an item of its own can be put right in a tap.
function question(seat, name, meant) {
  const escaped = name.replace(/[^\p{L}\p{N} ]/gu, (sign) => `\\u{${sign.codePointAt(0).toString(16)}}`);
  const item = new RegExp(`(?<before>[:,] *)"?${escaped}"?(?= *([,;]|$))`, "gmu");
  const lines = meant ? seat.lines.replace(item, (_, before) => before + meant) : seat.lines;
  return h(
    ".advice.heading",
    h("p", `“${name}” is not known, so no rule is applied for it.`, meant && ` Did you mean ${meant}?`),
    lines !== seat.lines &&
      button("", "Yes", () => useLines(seat.side.name, lines), { ariaLabel: `Use ${meant}` }),
  );
}
