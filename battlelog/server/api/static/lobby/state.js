// What the laptop last said about the lobby, and the requests that change it.

import { app, tell } from "../app.js";
import { capital } from "../dom.js";
import { ask, pause } from "../link.js";

const PATIENCE_MS = 60_000;
const RETRY_MS = 2000;
const lists = new Map();
let queue = Promise.resolve();
let changes = 0;

export const lobby = { now: null, sending: 0 };
export const seatOf = (side) => lobby.now.seats[side];

function show(waiting) {
  if (JSON.stringify(waiting) === JSON.stringify(lobby.now)) return;
  lobby.now = waiting;
  app.you = waiting.you;
  if (!waiting.open) app.redraw();
}

// Resolves to the reply's status. A reply that one of our own changes has overtaken is dropped.
export async function refresh() {
  const before = changes;
  const { status, json } = await ask("lobby");
  if (status === 200 && before === changes && !lobby.sending) show(json);
  return status;
}

// Sends changes in the order of their taps. Resolves to why one was refused, or to null.
export function change(path, body, refused = tell) {
  lobby.sending += 1;
  queue = queue.then(async () => {
    const { status, json } = await ask(path, body, PATIENCE_MS);
    changes += 1;
    lobby.sending -= 1;
    if (status === 200) show(json);
    const problem = status === 200 ? null : capital(json.error);
    refused(problem);
    return problem;
  });
  return queue;
}

// What there is to pick under the table's rules. It is undefined until it has come.
export function listsFor(gang = "") {
  const key = `${lobby.now.table.rules} ${gang}`;
  if (!lists.has(key)) {
    lists.set(key, undefined);
    ask(`lists?gang=${encodeURIComponent(gang)}`, null, PATIENCE_MS).then(async ({ status, json }) => {
      if (status === 200) {
        lists.set(key, json);
      } else {
        await pause(RETRY_MS);
        lists.delete(key);
      }
      app.redraw();
    });
  }
  return lists.get(key);
}
