// Joins the table and draws whichever page is current.

import { app, back, canWrite, go, tell } from "./app.js";
import { keepPledges } from "./play/app_dice.js";
import { boardPage, crews } from "./play/board.js";
import { differentlyPage, latestCard } from "./play/differently.js";
import { button, capital, fill, h } from "./dom.js";
import { ask, busy, flush, follow, link, pause, send, unsent } from "./link.js";
import { waitInLobby } from "./lobby/lobby.js";
import { logPage } from "./play/log.js";
import { menuPage, moveOnPage } from "./play/menu.js";
import { choicePage, rollPage } from "./play/question.js";
import { overPage, resultPage } from "./after/result.js";

const part = (id) => document.getElementById(id);
const asking = () => ["roll", "choice"].includes(app.screen.prompt.type);

function heading() {
  const { screen, you } = app;
  const phase =
    screen?.phase && `${capital(screen.phase)} phase${screen.phase_side ? `: ${screen.phase_side}` : ""}`;
  const round = screen?.state.round
    ? [`Round ${screen.state.round}`, phase].filter(Boolean).join(" · ")
    : "battlelog";
  const simulated = screen?.state.origin === "simulated" && h("span.tag", "Simulated");
  return [
    app.page ? button("back", "‹ Back", back) : h("b", round),
    simulated,
    h("span.you", you?.name ?? you?.role),
  ];
}

function notices() {
  const waiting = app.you ? unsent().map(({ text }) => text) : [];
  const trouble = link.trouble ?? link.refusal ?? (link.slow && waiting.length > 0 && "Sending…");
  const rest = waiting.length ? `Unsent: ${waiting.join("; ")}. It will be resent.` : "Nothing is unsent.";
  return [
    trouble && h(".notice.trouble", h("p", h("b", trouble), " ", rest)),
    app.notice &&
      h(
        ".notice",
        h("p", app.notice.text),
        app.notice.retry && button("", "Record it now", app.notice.retry),
        button("", "OK", () => tell(null)),
      ),
    app.screen && undoRequest(),
  ];
}

function undoRequest() {
  const { undo, may_undo: mayUndo, must_answer: mustAnswer } = app.screen;
  if (undo?.refused && !mayUndo)
    return h(".notice", h("p", "The undo was refused. You can dispute the step from the log."));
  if (!undo?.asked_by) return null;
  const answer = (label, agree) => button("", label, () => busy() || send({ type: "consent", agree }, label));
  return h(
    ".notice",
    h(
      "p",
      `${undo.asked_by} asks to undo “${undo.text}”.`,
      !mustAnswer && " It needs the other side or the referee.",
    ),
    mustAnswer && [answer("Agree", true), answer("Refuse", false)],
  );
}

function promptPage() {
  const { prompt, detail } = app.screen;
  if (prompt.type === "over") return overPage();
  if (!canWrite())
    return [latestCard(), crews(), h("p.quiet", "You are watching. To record, scan your side's QR code.")];
  if (asking()) return [latestCard(), prompt.type === "roll" ? rollPage(prompt) : choicePage(prompt)];
  return detail === "result" ? resultPage() : [latestCard(), boardPage()];
}

function bar() {
  const { undo, may_undo: mayUndo, prompt } = app.screen;
  const log = button("", "Log", () => go(logPage));
  if (!canWrite()) return log;
  const [waiting, over] = [busy(), prompt.type === "over"];
  const skip = () => (asking() ? send({ type: "skip" }, "skip") : go(moveOnPage));
  return [
    button("", undo && !mayUndo ? "Ask to undo" : "Undo", () => send({ type: "undo" }, `undo ${undo.text}`), {
      disabled: waiting || !undo,
    }),
    button("", "Skip", skip, { disabled: waiting || over }),
    button("", "Play it differently", () => go(differentlyPage), { disabled: waiting || over }),
    log,
    button("", "More", () => go(menuPage)),
  ];
}

function draw() {
  fill(part("top"), heading());
  fill(part("notices"), notices());
  const page = app.page ?? app.home;
  // Redrawing would close the keyboard on someone who is typing.
  if (page && !document.activeElement.matches("input, textarea")) fill(part("page"), page());
  if (!app.screen) return;
  fill(part("bar"), bar());
  part("page").inert = busy();
  part("page").dataset.seq = app.screen.seq;
}

let played = 0;

function onScreen() {
  // Half of a two-dice roll must not carry over to another prompt.
  if (app.screen.played !== played && !app.page) app.memory = {};
  played = app.screen.played;
  keepPledges();
}

async function fetched(path) {
  for (;;) {
    const { status, json } = await ask(path, null, 30_000);
    if (status === 200) return json;
    if (status) fill(part("page"), h("p", json.error));
    await pause(1000);
  }
}

app.redraw = draw;
link.onScreen = onScreen;
if (await waitInLobby(part("page"))) {
  [app.forms, app.screen] = await Promise.all([fetched("forms"), fetched("prompt")]);
  document.title = `${app.forms.opened.label ?? "Game"} · battlelog`;
  app.home = promptPage;
  onScreen();
  go();
  flush();
  follow();
}
