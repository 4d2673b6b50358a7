// One box over everything that is seldom needed. The memory holds `title`, `hint` and `items`, each a `label` and
// a `pick`. Those that are `usual` show before anything is typed. `anything(text)` may add an item for any text.

import { app, go } from "../app.js";
import { button, fill, h } from "../dom.js";

const MOST_SHOWN = 12;

export function openSearch(memory) {
  go(searchPage, memory);
  document.querySelector("input[type=search]").focus();
}

function searchPage() {
  const { memory } = app;
  const results = h(".grid");
  const list = () => {
    const text = (memory.text ?? "").trim();
    const words = text.toLowerCase().split(/\s+/);
    const matches = ({ label }) => words.every((word) => label.toLowerCase().includes(word));
    const begins = ({ label }) => label.toLowerCase().startsWith(words[0]);
    const found = text
      ? [
          ...memory.items
            .filter(matches)
            .sort((a, b) => begins(b) - begins(a))
            .slice(0, MOST_SHOWN),
          memory.anything?.(text),
        ]
      : memory.items.filter(({ usual }) => usual);
    fill(
      results,
      found.filter(Boolean).map(({ label, pick }) => button("wide", label, pick)),
    );
  };
  const oninput = ({ target }) => {
    memory.text = target.value;
    list();
  };
  list();
  return [
    h("h1", memory.title),
    h("input", {
      type: "search",
      ariaLabel: "Search",
      placeholder: memory.hint,
      value: memory.text ?? "",
      maxLength: 200,
      autocapitalize: "off",
      oninput,
    }),
    results,
  ];
}
