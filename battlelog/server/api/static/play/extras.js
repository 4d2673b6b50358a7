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

// The pressing extras: those with a question under it, and the others in one row.
export function extraRows(extras, choose, ...more) {
  const pressing = extras.filter((extra) => extra.pressing);
  const asked = (extra) => h("section", h("h2.ask", extra.text), h(".names", chips(extra, choose)));
  return [
    h(
      ".row",
      pressing.filter(({ text }) => !text).map((extra) => chips(extra, choose)),
      more,
    ),
    pressing.filter(({ text }) => text).map(asked),
  ];
}

export function foldedExtra(extra, choose) {
  const { topic, options, labels, text } = extra;
  if (options.length > 1) return folded(capital(`${topic}…`), app.memory, h(".row", chips(extra, choose)));
  const label = text && labels[0] === options[0] ? `${topic} ${options[0]}` : labels[0];
  return button("chip", capital(label), () => choose(topic, options[0]));
}
