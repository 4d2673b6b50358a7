// What the page knows. `screen` is the server's; `page` is where this phone's player has tapped to.

export const app = {
  game: new URLSearchParams(location.search).get("game") ?? "",
  you: null,
  forms: null,
  screen: null,
  page: null,
  memory: {},
  notice: null,
  redraw: () => {},
};

export function go(page = null, memory = {}) {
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

export const canWrite = () => app.you.role !== "spectator";
export const sides = () => app.forms.opened.sides;
export const vocabulary = () => app.forms.vocabulary;
export const weaponName = (use) => use.weapon + (use.profile ? ` (${use.profile})` : "");
