// The ways to bring a roster: last time's, from lists, from a file, or typed.

import { app, go, keep, kept } from "../app.js";
import { button, h } from "../dom.js";
import { housePage } from "./builder.js";
import { change, lobby } from "./state.js";

const problems = new Map();
const phoneKey = () => `battlelog gang ${lobby.now.table.rules}`;

// A browser may refuse storage. The laptop remembers the gang too, by its player's name.
export function keepOnPhone({ lines, side }) {
  try {
    const names = side.models.map(({ name }) => name);
    if (lines && app.you.role === "side") localStorage.setItem(phoneKey(), JSON.stringify({ lines, names }));
  } catch {}
}

function onPhone() {
  try {
    return JSON.parse(localStorage.getItem(phoneKey()));
  } catch {
    return null;
  }
}

export const useLines = (side, lines) => change("roster", { side, lines });

export function rosterForm(seat, lists) {
  const side = seat.side.name;
  const use = (choice) =>
    change("roster", { side, ...choice }, (problem) => {
      problems.set(side, problem);
      app.redraw();
      document.querySelector(".problem")?.scrollIntoView({ block: "center" });
    });
  const again = (title, names, choice) =>
    button("option", [h("b", title), h("small", names.join(", "))], () => use(choice));
  const [onLaptop, phone] = [Object.hasOwn(lobby.now.remembered, side), onPhone()];
  return [
    onLaptop && again(`Last time's ${lists.force}`, lobby.now.remembered[side], { remembered: true }),
    !onLaptop && phone && again(`This phone's last ${lists.force}`, phone.names, { lines: phone.lines }),
    lists.gang.gangs.length > 0 &&
      button(
        "option",
        [h("b", `Pick a new ${lists.force} from lists`), h("small", "For one that is on paper")],
        () => go(housePage, { side }),
      ),
    lists.files && h("label.field", lists.files, h("input", { type: "file", onchange: upload(use) })),
    typedBox(seat, lists, use),
    problems.get(side) && h("p.advice.problem", { role: "alert" }, problems.get(side)),
  ];
}

const upload =
  (use) =>
  ({ target }) => {
    const [file] = target.files;
    const reader = new FileReader();
    reader.onloadend = () => {
      // Otherwise choosing the same file again would be no change.
      target.value = "";
      target.blur();
      use({ file: reader.result?.split("base64,")[1] ?? "", file_name: file.name });
    };
    if (file) reader.readAsDataURL(file);
  };

// What is typed outlives a refusal and a reload. It gives way only when the roster's own lines change.
function typedBox({ side, lines }, { example, model, files }, use) {
  const key = `typed ${side.name}`;
  const draft = kept(key, {});
  const box = h("textarea", {
    value: draft.over === lines || !lines ? (draft.text ?? lines) : lines,
    rows: 6,
    autocapitalize: "off",
    spellcheck: false,
    oninput: () => keep(key, { over: lines, text: box.value }),
  });
  const send = () => {
    box.blur();
    use({ lines: box.value });
  };
  return [
    h(
      "label.field",
      `${files ? "Or type" : "Type"} the ${model}s, like this:`,
      h("code.example", example),
      box,
    ),
    button("wide", `Use these ${model}s`, send),
  ];
}
