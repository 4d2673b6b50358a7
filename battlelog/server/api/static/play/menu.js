// Everything that is not an ordinary action.

import { showReceipt } from "../after/result.js";
import { app, go, sides, vocabulary } from "../app.js";
import { button, chip, field, folded, group, h } from "../dom.js";
import { send } from "../link.js";
import { LEVELS } from "../lobby/levels.js";
import { backToLobby } from "../lobby/lobby.js";
import { beginAction } from "./action.js";
import { openResult, stepButton } from "./board.js";
import { cardsPage, effectPage } from "./effect.js";
import { scenarioCard } from "./scenario.js";

const SOURCES = {
  physical: ["Physical", "You roll, and tap what the dice show. The log cannot prove that they were fair."],
  phones: [
    "Both phones",
    "Each roll mixes a value from every side's phone, so nobody can choose or foresee it alone.",
  ],
  laptop: [
    "The laptop",
    "For one shared phone. You are trusting the organiser's laptop, and the log says so.",
  ],
};

// The result follows, with the other side as the winner if there is only one.
function concession(side) {
  const others = sides()
    .map(({ name }) => name)
    .filter((name) => name !== side);
  return button("chip", `${side} concedes`, () => {
    send({ type: "play", event: { type: "declared", verb: "concedes", actor: side } }, `${side} concedes`);
    if (others.length === 1) openResult({ winners: others });
  });
}

const waysToFlee = () =>
  Object.entries(vocabulary().verbs)
    .filter(([, { actor, role }]) => actor === "side" && role === "flight")
    .map(([verb]) => verb);

export function menuPage() {
  const { detail, dice, prompt } = app.screen;
  const receipt = button("wide", "Receipt for the log so far", showReceipt);
  const cards = button("wide", "Secret cards", () => go(cardsPage));
  if (prompt.type === "over") return [cards, receipt];
  const setDetail = (to) =>
    send({ type: "play", event: { type: "detail_changed", detail: to } }, LEVELS[to][0]);
  const setSource = (source) => send({ type: "use_dice", source }, `dice: ${source}`);
  const choice = (label, now, value, set) => chip(label, now === value, () => now === value || set(value));
  const result = button("wide.primary", "Enter the result", () => openResult());
  const sources = [
    group(
      "Dice",
      Object.entries(SOURCES).map(([value, [label]]) => choice(label, dice.source, value, setSource)),
    ),
    h("p.quiet", SOURCES[dice.source]?.[1]),
  ];
  // Any other step would cut off the action, and its roller would be accused of skipping a die.
  if (prompt.type !== "step")
    return [result, sources, cards, receipt, h("p.quiet", "There is more here between actions.")];
  return [
    result,
    backToLobby(),
    scenarioCard((label, step) => button("chip", label, () => beginAction(step))),
    group(
      "",
      sides().map(({ name }) => [
        concession(name),
        ...["scores", ...waysToFlee()].map((verb) =>
          stepButton({ type: "declared", verb, actor: name }, "chip"),
        ),
      ]),
    ),
    group(
      "Record",
      Object.entries(LEVELS).map(([value, [label]]) => choice(label, detail, value, setDetail)),
    ),
    h("p.quiet", LEVELS[detail][1]),
    sources,
    h(
      ".stack",
      cards,
      button("wide", "Play a card or a scenario rule", () => go(effectPage)),
      receipt,
    ),
    folded(
      "Type a line of notation",
      app.memory,
      field("One whole step", app.memory, "line", { autocapitalize: "off" }),
      button(
        "wide",
        "Record it",
        () => app.memory.line && send({ type: "line", text: app.memory.line }, app.memory.line),
      ),
    ),
  ];
}

export function moveOnPage() {
  const { phases, verbs } = vocabulary();
  const names = sides().map(({ name }) => name);
  const { offers = [] } = app.screen.prompt;
  const takesTurns = app.screen.phase_side || offers.some(({ side }) => side);
  const phaseSteps = (takesTurns ? names : [undefined]).flatMap((side) =>
    phases.map((phase) => ({ type: "phase_started", phase, side })),
  );
  const actors = { nobody: [undefined], side: names, model: [] };
  const rolls = Object.entries(verbs).flatMap(([verb, { actor: kind, after_the_game: inMenu, object }]) =>
    (inMenu || object === "required" ? [] : actors[kind]).map((actor) => ({ type: "declared", verb, actor })),
  );
  const nextRound = { type: "round_started", number: app.screen.state.round + 1 };
  return [
    h("h1", "Skip ahead"),
    h(
      ".stack",
      [...phaseSteps, nextRound, { type: "game_ended" }].map((step) => stepButton(step)),
    ),
    folded(
      "Roll-offs and tests",
      app.memory,
      h(
        ".stack",
        rolls.map((step) => stepButton(step)),
      ),
    ),
  ];
}
