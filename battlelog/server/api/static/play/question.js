// The rules' question in the middle of an action: a die, or a choice.

import { app, remember } from "../app.js";
import { appRoll } from "./app_dice.js";
import { button, capital, folded, h, range } from "../dom.js";
import { send } from "../link.js";

const MOST_FACES = 20;
const PLAIN = new Map(Object.entries({ True: "Yes", False: "No", None: "Neither" }));

export const optionName = (option) => PLAIN.get(option) ?? capital(option);
export const choose = (topic, option) => send({ type: "choose", topic, option }, `${topic}: ${option}`);

export function choicePage({ topic, options }) {
  const answers = options.map((option) => button("verb", optionName(option), () => choose(topic, option)));
  return h(".question", h("h1", capital(topic)), h(".grid", answers));
}

export function rollPage(roll) {
  const [, needed, why] = roll.need?.match(/^needed (.*?) \((.*)\)$/s) ?? [];
  const byHand = app.screen.dice.source === "physical";
  return h(
    ".question",
    h(
      "h1",
      `${capital(roll.purpose)} ${roll.first.length ? "re-roll" : "roll"}${roll.number > 1 ? ` no. ${roll.number}` : ""}`,
    ),
    h("p", roll.by, roll.about !== roll.by && ` against ${roll.about}`, ` · ${roll.dice} × ${roll.die}`),
    needed && h("p.need", "Needs ", h("b", needed), /^\d+$/.test(needed) && h("b", "+")),
    h("p.quiet", why && [h("span.why", why), h("br")], roll.rule),
    byHand ? faces(roll) : [appRoll(roll), folded("Enter a physical die", app.memory, faces(roll))],
    roll.decline && button("wide", "Not rolled", () => choose(roll.decline.topic, roll.decline.option)),
  );
}

function faces(roll) {
  const { thrown = [], tens } = app.memory;
  const enter = (face) => {
    const all = [...thrown, face];
    if (all.length < roll.dice) remember({ thrown: all, tens: undefined });
    else send({ type: "roll", faces: all }, `${roll.purpose} ${all.join("+")}`);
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
        ? button("face", `${first}–${rest.pop()}`, () => remember({ tens: n }))
        : face(first);
    };
    shown =
      tens === undefined
        ? range(0, Math.floor(Math.max(...roll.faces) / 10)).map(choice)
        : decade(tens).map(face);
  }
  const begun = thrown.length > 0 || tens !== undefined;
  const progress =
    roll.dice > 1 &&
    `Die ${thrown.length + 1} of ${roll.dice}${thrown.length ? `, after ${thrown.join(" + ")}` : ""}`;
  return [
    (progress || begun) &&
      h(
        ".progress",
        h("span", progress),
        begun && button("chip", "Start again", () => remember({ thrown: [], tens: undefined })),
      ),
    h(shown.length > 6 ? ".faces.many" : shown.length % 3 ? ".faces.grid" : ".faces", shown),
  ];
}
