// What the page knows. `screen` is the server's; `page` is where this phone's player has tapped to.
// A page is a function that returns elements. `home` is the one shown when no other is.

const address = new URLSearchParams(location.search);

export const app = {
  game: address.get("game") ?? "",
  // One browser may hold several sides of a game, so each tab's address says which it is.
  side: address.get("side") ?? "",
  you: null,
  forms: null,
  screen: null,
  home: null,
  page: null,
  memory: {},
  notice: null,
  // While app dice roll an action: "declared" until its first die, and then true.
  rolling: false,
  lastPlayed: null,
  redraw: () => {},
  onBack: () => {},
};

const trail = [];
let depth = history.state ?? 0;

// Opens a page, from which Back returns to this one. With no page, goes home.
export function go(page = null, memory = {}) {
  if (page) trail.push({ page: app.page, memory: app.memory });
  else trail.length = 0;
  // The browser's entries are only counted, so those left over from earlier pages serve again.
  if (depth < trail.length) history.pushState(++depth, "");
  swap(page, memory);
}

export function back() {
  const { page = null, memory = app.memory } = trail.pop() ?? {};
  swap(page, memory);
  app.onBack();
}

addEventListener("popstate", ({ state }) => {
  const backwards = (state ?? 0) < depth;
  depth = state ?? 0;
  if (backwards) back();
});

// Shows a page in place of this one.
export function swap(page, memory = {}) {
  Object.assign(app, { page, memory });
  remember({});
  document.getElementById("page").scrollTo(0, 0);
}

export function remember(changes) {
  Object.assign(app.memory, changes);
  // Safari leaves the focus in a text box when a button is tapped, and a page is not redrawn under one.
  document.activeElement.blur();
  app.redraw();
}

export function tell(text, retry = null) {
  app.notice = text && { text, retry };
  app.redraw();
}

const unsaved = new Map();
const storageKey = (name) => `battlelog ${app.game} ${app.you.name ?? app.you.role} ${name}`;

// A browser may refuse storage. The phone then forgets on a reload, but still works.
export function kept(name, otherwise) {
  try {
    return unsaved.get(name) ?? JSON.parse(localStorage.getItem(storageKey(name))) ?? otherwise;
  } catch {
    return otherwise;
  }
}

export function keep(name, value) {
  try {
    localStorage.setItem(storageKey(name), JSON.stringify(value));
    unsaved.delete(name);
  } catch {
    unsaved.set(name, value);
  }
}

// Before the laptop has answered, the page does not know whose phone this is.
export function unsentInAnyRole() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(`battlelog ${app.game} `));
    return keys.filter((key) => key.endsWith(" unsent")).flatMap((key) => JSON.parse(localStorage[key]));
  } catch {
    return [];
  }
}

export const canWrite = () => app.you.role !== "spectator";
export const sides = () => app.forms.opened.sides;
export const vocabulary = () => app.forms.vocabulary;
export const verbForm = (verb) => vocabulary().verbs[verb];
export const weaponName = (use) => use.weapon + (use.profile ? ` (${use.profile})` : "");
