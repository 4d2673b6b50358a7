// Picking a roster and a crew, before the game opens.

import { app, tell } from "../app.js";
import { button, capital, field, fill, folded, h, toggled } from "../dom.js";
import { ask, pause } from "../link.js";

const EXAMPLE = "gang: Escher\nVex (Gang Queen): boltgun, mesh armour\nLyra (Gang Sister): lasgun";
const drafts = new Map();
let draw = () => {};

// Resolves to whether there is a game to record.
export async function waitInLobby(page) {
  let shown = "";
  for (;;) {
    const { status, json } = await ask("lobby");
    if (status === 404) {
      fill(page, h("p", "There is no such table. Ask the organiser for a new QR code."));
      return false;
    }
    if (status === 200) {
      app.you = json.you;
      if (json.open) return true;
      draw = (lobby = json) => fill(page, lobbyPage(lobby));
      if (shown !== JSON.stringify(json) && !document.activeElement.matches("textarea")) {
        shown = JSON.stringify(json);
        app.redraw();
        draw();
      }
    }
    await pause(700);
  }
}

function lobbyPage({ label, ready, seats }) {
  const waiting = Object.keys(ready).filter((side) => !ready[side]);
  return [
    h("h1", label),
    Object.values(seats).map(seatSection),
    h("p.quiet", `The game opens when every crew is picked. Still picking: ${waiting.join(", ")}.`),
  ];
}

async function choose(path, side, choice) {
  const { status, json } = await ask(path, { side, ...choice }, 60_000);
  if (status === 200) drafts.delete(side);
  tell(status === 200 ? null : capital(json.error));
}

function seatSection({ side, resting, crew }) {
  if (!drafts.has(side.name)) drafts.set(side.name, {});
  const [draft, models] = [drafts.get(side.name), side.models ?? []];
  const picked =
    draft.crew ?? crew ?? models.map(({ name }) => name).filter((name) => !resting.includes(name));
  if (!models.length) {
    const none = button("wide", "No roster: record only the result", () => choose("crew", side.name, {}));
    return h(
      "section.stack",
      h("h2", `${side.name}: your roster`),
      rosterForm(side.name, draft),
      !crew && none,
    );
  }
  const tile = (model) => {
    const kit = (model.weapons ?? []).map(({ name }) => name).join(", ");
    const about = [model.type, kit, resting.includes(model.name) && "in recovery"]
      .filter(Boolean)
      .join(" · ");
    const flip = () => ((draft.crew = toggled(picked, model.name)), draw());
    const element = button("piece", [h("b", model.name), h("small", about)], flip);
    element.setAttribute("aria-pressed", picked.includes(model.name));
    return element;
  };
  const ready = () => choose("crew", side.name, { crew: picked });
  return h(
    "section.stack",
    h("h2", `${side.name}: tap to pick the crew`),
    h(".grid", models.map(tile)),
    crew && !draft.crew
      ? h("p.card", `Ready, with ${crew.length}.`)
      : button("wide.primary", `Ready with ${picked.length}`, ready, { disabled: !picked.length }),
    folded("Use another roster", draft, h(".stack", rosterForm(side.name, draft))),
  );
}

function rosterForm(side, draft) {
  const onchange = ({
    target: {
      files: [file],
    },
  }) => {
    const reader = new FileReader();
    reader.onload = () =>
      choose("roster", side, { file: reader.result.split("base64,")[1] ?? "", file_name: file.name });
    if (file) reader.readAsDataURL(file);
  };
  return [
    h(
      "label.field",
      "A YakTribe, BattleScribe or New Recruit file, a saved Gyrinx or Munda Manager page, or a spreadsheet",
      h("input", { type: "file", onchange }),
    ),
    field("Or type the fighters", draft, "lines", { rows: 5, placeholder: EXAMPLE }, "textarea"),
    button(
      "wide",
      "Use these fighters",
      () => (document.activeElement.blur(), choose("roster", side, { lines: draft.lines ?? "" })),
    ),
  ];
}
