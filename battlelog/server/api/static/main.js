// Joins the table and draws whichever page is current.

import { app, back, canWrite, go, tell, unsentInAnyRole } from "./app.js";
import { actionBar, actionPage, preview } from "./play/action.js";
import { keepCommitments, keepRolling } from "./play/app_dice.js";
import {
  beginRollOff,
  boardPage,
  crews,
  onwardStep,
  searchActions,
  selected,
  showCard,
  stepButton,
} from "./play/board.js";
import { differentlyPage, latestCard } from "./play/differently.js";
import { button, capital, fill, h } from "./dom.js";
import { ask, busy, flush, follow, link, pause, send, unsent } from "./link.js";
import { waitInLobby } from "./lobby/lobby.js";
import { logPage } from "./play/log.js";
import { menuPage, moveOnPage } from "./play/menu.js";
import { rollPage, skipDie } from "./play/question.js";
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
    !app.page && screen && canWrite() && onwardStep() && stepButton(onwardStep(), "onward"),
    h("span.you", you?.name ?? you?.role),
  ];
}

function notices() {
  const waiting = (app.you ? unsent() : unsentInAnyRole()).map(({ text }) => text);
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
    app.screen && othersEntering(),
  ];
}

// Laid over the page, so that nothing moves under a thumb when it appears.
function othersEntering() {
  const lines = Object.entries(app.screen.entering).map(([who, text]) => `${who} is entering: ${text}`);
  return lines.length > 0 && h("p.entering", lines.join(" · "));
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
  if (asking()) return [latestCard(), rollPage(prompt)];
  return detail === "result" ? resultPage() : [latestCard(), boardPage()];
}

function bar() {
  const { undo, may_undo: mayUndo, prompt } = app.screen;
  const log = button("", "Log", () => go(logPage));
  if (!canWrite()) return log;
  const [waiting, over] = [busy(), prompt.type === "over"];
  if (app.page === actionPage) return [actionBar(), log, button("", "More", () => go(menuPage))];
  const skip = () => (asking() ? skipDie() : go(moveOnPage));
  const fighter = !app.page && prompt.type === "step" && selected();
  const differently = button("", "Play it differently", () => go(differentlyPage), {
    disabled: waiting || over,
  });
  return [
    button("", undo && !mayUndo ? "Ask to undo" : "Undo", () => send({ type: "undo" }, `undo ${undo.text}`), {
      disabled: waiting || !undo,
    }),
    fighter
      ? [
          // A fighter stays chosen after a first action, which the table may yet play another way.
          app.memory.actor ? button("", "Card", showCard) : differently,
          button("", "Other action", searchActions, { disabled: waiting }),
        ]
      : [button("", "Skip", skip, { disabled: waiting || over }), differently],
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
  part("page").classList.toggle("play", app.screen.prompt.type !== "over");
  part("page").dataset.seq = app.screen.seq;
}

let played = 0;

function onScreen() {
  if (app.screen.played !== played) catchUp();
  played = app.screen.played;
  keepCommitments();
  keepRolling();
  beginRollOff();
}

// Something was played, perhaps on another phone while this one was half-way through an entry.
function catchUp() {
  const { memory, page } = app;
  // Half of a roll must not carry over to another prompt. A fighter who was tapped stays so.
  if (!page) app.memory = memory.actor && !asking() ? { actor: memory.actor } : {};
  if (page === actionPage && asking()) {
    go();
    tell("Another phone began an action first. Yours was not stored: enter it after this one.");
  } else if (app.memory.asked || (!page && app.memory.actor))
    preview(app.memory, app.memory.asked ?? { actor: memory.actor });
}

// Tells the other phones when this one has backed out of an entry.
function cancelPreview() {
  if (!app.page && app.memory.actor) preview(app.memory, { actor: app.memory.actor });
  else if (!app.page && app.screen && canWrite()) preview({}, {});
}

// A thumb that bounces must not press whatever has appeared under it. Counting up a number is no slip.
const BOUNCE_MS = 350;
const BOUNCE_PX = 32;
let lastTap = { timeStamp: -BOUNCE_MS };

function ignoreBounce(event) {
  const near = Math.hypot(event.clientX - lastTap.clientX, event.clientY - lastTap.clientY) < BOUNCE_PX;
  const counting = event.target.closest(".stepper") && lastTap.target?.closest(".stepper");
  if (!event.detail || event.target.closest("label, input, textarea, select")) return;
  if (near && event.timeStamp - lastTap.timeStamp < BOUNCE_MS && !counting) {
    event.stopPropagation();
    event.preventDefault();
  }
  const { timeStamp, clientX, clientY, target } = event;
  lastTap = { timeStamp, clientX, clientY, target };
}

async function fetched(path) {
  for (;;) {
    const { status, json } = await ask(path, null, 30_000);
    if (status === 200) return json;
    if (status) fill(part("page"), h("p", json.error));
    await pause(1000);
  }
}

addEventListener("click", ignoreBounce, { capture: true });
app.redraw = draw;
app.onBack = cancelPreview;
link.onScreen = onScreen;
link.onEntering = () => fill(part("notices"), notices());
if (await waitInLobby(part("page"))) {
  [app.forms, app.screen] = await Promise.all([fetched("forms"), fetched("prompt")]);
  document.title = `${app.forms.opened.label ?? "Game"} · battlelog`;
  app.home = promptPage;
  onScreen();
  go();
  flush();
  follow();
}
