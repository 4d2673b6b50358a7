// Choices that the table may add to a step, such as who must check Nerve. Left alone, they cost no tap.

import { app, sides } from "../app.js";
import { button, capital, folded, h } from "../dom.js";
import { colour, sideOf } from "./pieces.js";

// Above the fighters there is room for only two rows of names.
export const NAMES_IN_VIEW = 8;

const isName = (option) => sides().some((side) => side.models?.some(({ name }) => name === option));

function chips({ topic, options, labels }, choose) {
  const style = (option) => (isName(option) ? `chip.name.${colour(sideOf(option))}` : "chip");
  return options.map((option, index) =>
    button(style(option), isName(option) ? option : capital(labels[index]), () =>
      choose(topic, option, labels[index]),
    ),
  );
}

// A pressing extra is a row of names under its question or, if it has none, a button that speaks for itself.
export function extraChips(extras, choose) {
  return extras.filter(({ pressing, text }) => pressing && !text).map((extra) => chips(extra, choose));
}

export function extraQuestions(extras, choose) {
  const names = (extra) => h(extra.options.length > 12 ? ".names.many" : ".names", chips(extra, choose));
  return extras
    .filter(({ pressing, text }) => pressing && text)
    .map((extra) => h("section", h("h2.ask", extra.text), names(extra)));
}

export const extraRows = (extras, choose) => [
  h(".row", extraChips(extras, choose)),
  extraQuestions(extras, choose),
];

export function foldedExtra(extra, choose) {
  const { topic, options, labels, text } = extra;
  if (options.length > 1) return folded(capital(`${topic}…`), app.memory, h(".row", chips(extra, choose)));
  const label = text && labels[0] === options[0] ? `${topic} ${options[0]}` : labels[0];
  return button("chip", capital(label), () => choose(topic, options[0]));
}
