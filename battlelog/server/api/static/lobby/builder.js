// Entering a paper gang from lists: its House, then each fighter's type, kit, skills and characteristics.

import { app, go, remember, swap } from "../app.js";
import { button, capital, chip, field, fill, group, h, stepper, toggled } from "../dom.js";
import { figure } from "./fighter_card.js";
import { change, listsFor, seatOf } from "./state.js";

const MOST_FOUND = 12;
const LOADING = "Fetching the lists…";
const ownLists = () => listsFor(seatOf(app.memory.side).side.gang);

export function housePage() {
  const { side } = app.memory;
  const { models = [] } = seatOf(side).side;
  const lists = listsFor();
  if (!lists) return h("p.quiet", LOADING);
  const start = async (gang) =>
    (await change("roster", { side, lines: `gang: ${gang}` })) || swap(typePage, { side });
  return [
    h("h1", `Which ${lists.force}?`),
    models.length > 0 && h("p.advice", `This replaces the ${models.length} that you have entered.`),
    h(
      ".grid",
      lists.gang.gangs.map((gang) => button("option", gang, () => start(gang))),
    ),
  ];
}

export function typePage() {
  const { side } = app.memory;
  const lists = ownLists();
  if (!lists) return h("p.quiet", LOADING);
  const choose = ({ name, comes_with: kit }) =>
    swap(fighterPage, { side, name: "", type: name, kit, skills: [], profile: {} });
  const categories = [...new Set(lists.gang.types.map(({ category }) => category))];
  const types = (category) => lists.gang.types.filter((type) => type.category === category);
  return [
    h("h1", `Which type of ${lists.model}?`),
    categories.map((category) =>
      group(
        category,
        types(category).map((type) => button("chip", type.name, () => choose(type))),
      ),
    ),
  ];
}

export function editFighter(side, fighter, model) {
  go(fighterPage, { side, ...fighter, type: model.type, replaces: fighter.name, built: model.profile });
}

function fighterPage() {
  const lists = ownLists();
  if (!lists) return h("p.quiet", LOADING);
  const { side, replaces, kit, skills, built } = app.memory;
  const type = lists.gang.types.find(({ name }) => name === app.memory.type) ?? {
    profile: built,
    kit: {},
    skills: {},
  };
  const chips = (key) =>
    Object.entries(type[key]).map(([heading, names]) =>
      group(
        key === "skills" ? `${heading} skills` : capital(heading),
        names.map((name) => toggle(key, name)),
      ),
    );
  const finish = async (fighter, next) => {
    document.activeElement.blur();
    if (!(await change("fighter", { side, replaces, fighter }))) next();
  };
  const save = (next) => () => {
    const { name, type, profile } = app.memory;
    finish({ name: name.trim() || type, type, profile, kit, skills }, next);
  };
  return [
    h("h1", app.memory.type),
    field("Name", app.memory, "name", { maxLength: 200, placeholder: app.memory.type }),
    characteristics(type.profile, lists.rolled_against),
    search(lists),
    chips("kit"),
    chips("skills"),
    group(
      "Has",
      [...new Set(kit)].map(count),
      skills.map((name) => toggle("skills", name)),
    ),
    replaces && button("wide", `Remove ${replaces}`, () => finish(null, () => go())),
    h(
      ".grid.ready",
      h("small", [...kit, ...skills].join(", ") || "No kit yet"),
      button(
        "wide",
        "Save, and add another",
        save(() => swap(typePage, { side })),
      ),
      button(
        "wide.primary",
        "Save",
        save(() => go()),
      ),
    ),
  ];
}

const toggle = (key, name) =>
  chip(name, app.memory[key].includes(name), () => remember({ [key]: toggled(app.memory[key], name) }));

function count(item) {
  const others = app.memory.kit.filter((each) => each !== item);
  const set = (to) => remember({ kit: [...others, ...Array(to).fill(item)] });
  return stepper(`${item} ×`, app.memory.kit.length - others.length, set);
}

function characteristics(usual, rolledAgainst) {
  const { profile, changing } = app.memory;
  const cell = ([key, value]) =>
    button(
      value === usual[key] ? "" : "changed",
      [h("small", key), figure(key, value, rolledAgainst)],
      () => remember({ changing: key }),
      { ariaPressed: String(key === changing), ariaLabel: `Change ${key}` },
    );
  const { [changing]: _, ...others } = profile;
  const set = (to) => remember({ profile: to === usual[changing] ? others : { ...others, [changing]: to } });
  return h(
    "section.stack",
    h("h2", "Tap a characteristic to change it"),
    h(".characteristics", Object.entries({ ...usual, ...profile }).map(cell)),
    changing && stepper(changing, Number(profile[changing] ?? usual[changing]) || 0, set),
  );
}

// Finds any item or skill, on the type's lists or not. Only the matches are redrawn, so the keyboard stays up.
function search(lists) {
  const found = h(".row");
  const add = (key, name) =>
    button("chip", `+ ${name}`, () => remember({ [key]: [...app.memory[key], name] }));
  const oninput = ({ target }) => {
    const typed = target.value.trim();
    const words = typed.toLowerCase().split(/\s+/);
    const matches = (key, names) =>
      names
        .filter((name) => words.every((word) => name.toLowerCase().includes(word)))
        .map((name) => [key, name]);
    const all = [...matches("kit", lists.gang.kit), ...matches("skills", lists.skills)]
      .sort(([, a], [, b]) => a.length - b.length)
      .map(([key, name]) => add(key, name));
    fill(
      found,
      typed &&
        (all.length ? all.slice(0, MOST_FOUND) : [h("p.quiet", "Not in the lists."), add("kit", typed)]),
    );
  };
  return h(
    ".stack",
    h("label.field", "Find any weapon, wargear or skill", h("input", { type: "search", oninput })),
    found,
  );
}
