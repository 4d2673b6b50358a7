// The rules' question in the middle of an action: a die, a batch of dice, a total, or a choice.
// A pad calls `answer(moves, text)` once it has all that it needs.

import { app, remember } from "../app.js";
import { button, capital, folded, h, range } from "../dom.js";
import { send } from "../link.js";
import { appRoll } from "./app_dice.js";
import { modelState } from "./pieces.js";

const MOST_FACES = 20;
const MOST_TAPPED_SINGLY = 6;
// A pad's memory before any die is entered.
export const NO_DICE = { thrown: [], counted: 0, tens: undefined };

const sendAnswer = (moves, text) => send(moves.length > 1 ? { type: "several", moves } : moves[0], text);
export const choose = (topic, option) => send({ type: "choose", topic, option }, `${topic}: ${option}`);
export const rollPage = (prompt) => h(".foot", questionPad(prompt, app.screen.next_roll, sendAnswer));

// Skips the die on the pad. If that is the `next` roll, the optional die above it is skipped too.
export const skips = (next) =>
  Array(next && app.screen.dice.source === "physical" ? 2 : 1).fill({ type: "skip" });
export const skipDie = () => sendAnswer(skips(app.screen.next_roll), "skip");

// `next` is the roll after this one, if this may go unnoted. `aside` is shown beside the number needed.
export function questionPad(prompt, next, answer, aside) {
  if (prompt.type === "choice") return choicePad(prompt, answer);
  const declining = ({ decline }, reply) =>
    decline && button("chip", "Not rolled", () => reply([{ ...decline, type: "choose" }], decline.option));
  const notRolled = declining(prompt, answer);
  if (app.screen.dice.source !== "physical")
    return [
      heading(prompt, aside),
      appRoll(prompt, answer),
      folded("Enter a physical die", app.memory, dicePad(prompt, answer)),
      notRolled,
    ];
  if (!next) return [heading(prompt, aside), notRolled, dicePad(prompt, answer)];
  const skipping = (moves, text) => answer([{ type: "skip" }, ...moves], text);
  const note = (face) =>
    button("chip", capital(`${face}`), () =>
      answer([{ type: "roll", faces: [face] }], `${prompt.purpose} ${face}`),
    );
  return [
    h(".row.optional", h("span", `${capital(prompt.purpose)} die, if you like:`), prompt.faces.map(note)),
    heading(next, aside),
    declining(next, skipping),
    dicePad(next, skipping),
  ];
}

function choicePad({ topic, options, text, labels }, answer) {
  const pick = (option, index) =>
    button("verb", capital(labels[index]), () =>
      answer([{ type: "choose", topic, option }], `${topic}: ${labels[index]}`),
    );
  return [h("h1", capital(text)), h(options.length > 6 ? ".faces" : ".grid", options.map(pick))];
}

function heading(roll, aside) {
  const [, needed, why] = roll.need?.match(/^needed (.*?) \((.*)\)$/s) ?? [];
  const kind = roll.first.length ? "re-roll" : roll.batch > 1 ? `rolls: ${roll.batch} dice` : "roll";
  const title = `${capital(roll.purpose)} ${kind}${roll.number > 1 && roll.batch === 1 ? ` no. ${roll.number}` : ""}`;
  const weapon = roll.weapon && h("b", `${capital(roll.weapon)}: `);
  const against = ![roll.by, modelState(roll.by)?.unit].includes(roll.about) && ` against ${roll.about}`;
  return h(
    ".asked",
    h("h1", title),
    needed && h("p.need", "Needs ", h("b", needed, /^\d+$/.test(needed) && "+")),
    h("p.why", weapon, why ?? "", " ", h("small", roll.by, against, ` · ${roll.rule}`)),
    aside,
  );
}

function dicePad(roll, answer) {
  const summed = roll.dice > 1 && !app.memory.eachDie && roll.dice * roll.faces.length <= MOST_FACES;
  if (summed) return totalPad(roll, answer);
  return roll.batch > MOST_TAPPED_SINGLY && roll.faces.length <= 6
    ? countPad(roll, answer)
    : facePad(roll, answer);
}

function totalPad(roll, answer) {
  const enter = (total) => answer([{ type: "roll", total }], `${roll.purpose} ${total}`);
  return [
    h(
      ".progress",
      h("span", `The total of ${roll.dice}${roll.die}`),
      button("chip.link", "A double? Enter each die", () => remember({ eachDie: true })),
    ),
    h(
      ".faces",
      range(roll.dice, roll.dice * Math.max(...roll.faces)).map((total) =>
        button(roll.passing_totals.includes(total) ? "face.passes" : "face", total, () => enter(total)),
      ),
    ),
  ];
}

function progress(text, begun) {
  return h(
    ".progress",
    h("span", text),
    begun && button("chip.link", "Start again", () => remember(NO_DICE)),
  );
}

// A handful of dice is entered as how many show each face, highest first. The lowest face takes the rest.
function countPad(roll, answer) {
  const { thrown = [], counted = 0 } = app.memory;
  const [face, left] = [roll.faces.at(-1 - counted), roll.batch - thrown.length];
  const enter = (count) => {
    const all = [...thrown, ...Array(count).fill(face)];
    if (count < left && counted < roll.faces.length - 2)
      return remember({ thrown: all, counted: counted + 1 });
    const faces = [...all, ...Array(left - count).fill(roll.faces[0])];
    answer([{ type: "batch", faces }], `${roll.purpose} ${faces.join(" ")}`);
  };
  return [
    progress(`How many show ${face}?${thrown.length ? ` So far ${thrown.join(" ")}` : ""}`, counted > 0),
    h(
      ".numbers",
      range(0, left).map((count) => button("chip.count", count, () => enter(count))),
    ),
  ];
}

function facePad(roll, answer) {
  const { thrown = [], tens } = app.memory;
  const count = Math.max(roll.dice, roll.batch);
  const enter = (face) => {
    const faces = [...thrown, face];
    if (faces.length < count) remember({ thrown: faces, tens: undefined });
    else
      answer(
        [{ type: roll.batch > 1 ? "batch" : "roll", faces }],
        `${roll.purpose} ${faces.join(roll.batch > 1 ? " " : "+")}`,
      );
  };
  const style = (value) =>
    `face${roll.passing.includes(value) ? ".passes" : ""}${typeof value === "string" ? ".word" : ""}`;
  const face = (value) => button(style(value), capital(`${value}`), () => enter(value));
  let shown = roll.faces.map(face);
  if (roll.faces.length > MOST_FACES) {
    const decade = (n) => roll.faces.filter((value) => Math.floor(value / 10) === n);
    const choice = (n) => {
      const [first, ...rest] = decade(n);
      return rest.length
        ? button("face.word", `${first}–${rest.pop()}`, () => remember({ tens: n }))
        : face(first);
    };
    shown =
      tens === undefined
        ? [...new Set(roll.faces.map((value) => Math.floor(value / 10)))].map(choice)
        : decade(tens).map(face);
  }
  const begun = thrown.length > 0 || tens !== undefined;
  const text =
    count > 1 && `Die ${thrown.length + 1} of ${count}${thrown.length ? `, after ${thrown.join(" ")}` : ""}`;
  return [(text || begun) && progress(text, begun), h(shown.length < 6 ? ".faces.few" : ".faces", shown)];
}
