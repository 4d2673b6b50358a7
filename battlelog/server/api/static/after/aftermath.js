// What a game leaves behind: Lasting Injuries to roll, each fighter's XP, and the battle report.

import { app, canWrite, go, sides, tell, vocabulary } from "../app.js";
import { button, capital, h } from "../dom.js";
import { ask, pause, send } from "../link.js";
import { crews } from "../play/board.js";

const latest = { seq: null, asked: null, reported: null };

// The latest report. When the log has grown, it asks for another.
function reported() {
  const { seq } = app.screen;
  if (latest.asked !== seq) {
    latest.asked = seq;
    ask("report", null, 30_000).then(async ({ status, json }) => {
      if (status !== 200) await pause(2000);
      if (latest.asked !== seq) return;
      Object.assign(latest, status === 200 ? { seq, reported: json } : { asked: null });
      app.redraw();
    });
  }
  return latest.reported;
}

export function aftermath() {
  const report = reported()?.report;
  if (!report) return h("p.quiet", "Working out the aftermath…");
  const { sheet } = report;
  // A campaign asks for its own injuries. A second roll here would replace the one made there.
  const { campaign } = reported();
  const hurt = sheet.filter((line) => (line.to_roll && !campaign) || line.lasting_injury);
  // A phone's own side comes first.
  const ordered = [...sides()].sort((a, b) => (b.name === app.you.name) - (a.name === app.you.name));
  return [
    campaign && canWrite() && toMyGang(campaign),
    button(campaign ? "wide" : "wide.primary", "Battle report", () => go(reportPage)),
    hurt.length > 0 && h("section.stack", h("h2", "Lasting Injuries"), hurt.map(injuryCard)),
    sheet.length ? ordered.map(({ name }) => sideSheet(name, sheet)) : crews(),
  ];
}

function toMyGang(campaign) {
  const open = () => location.assign(`/my_gang?${new URLSearchParams({ campaign })}`);
  return [
    button("wide.primary", "Go to My gang", open),
    h("p.quiet", "Injuries, captives and income are rolled there."),
  ];
}

function injuryCard({ name, side, status, to_roll: owed, lasting_injury: injury, effects }) {
  const [verb] =
    Object.entries(vocabulary().verbs).find(([, each]) => each.after_the_game && each.actor === "model") ??
    [];
  const event = { type: "declared", verb, actor: name };
  const roll = () => send({ type: "play", event }, `${name} rolls for a lasting injury`);
  const properties = { ariaLabel: `Roll for ${name}`, disabled: latest.seq !== app.screen.seq };
  return h(
    ".card.line",
    h("p", h("b", name), h("br"), h("small", `${side} · ${status}`)),
    owed && verb && canWrite() && button("", "Roll", roll, properties),
    injury && h("p.injury", injury, effects.length > 0 && `: ${effects.join(", ")}`),
  );
}

function sideSheet(side, sheet) {
  const row = ({ name, status, xp, earned }) =>
    h(
      "li.earned",
      h("p", h("b", name), " ", h("small", status)),
      h("b", `${xp} XP`),
      earned.length > 0 && h("small", capital(earned.join("; "))),
    );
  const lines = sheet.filter((line) => line.side === side);
  return lines.length > 0 && h("section", h("h2", side), h("ol", lines.map(row)));
}

function reportPage() {
  const { report, text, html } = reported();
  const section = ({ title, lines }) =>
    h(
      "section.story",
      h("h2", title),
      lines.map((line) => h("p", line)),
    );
  return [
    h("h1", report.title),
    h("p", h("small", report.about), h("br"), h("b", report.result)),
    h(
      ".grid",
      button("wide.primary", "Copy to post", () => copy(text)),
      button("wide", "Save as a page", () => save(html, `${report.title}.html`)),
    ),
    report.sections.map(section),
  ];
}

// Browsers keep `navigator.clipboard` from a page on plain HTTP, as this one is.
function copy(text) {
  const box = h("textarea.unseen", { value: text, readOnly: true });
  document.body.append(box);
  box.select();
  const copied = document.execCommand("copy");
  box.remove();
  tell(
    copied ? "Copied. Paste it into your club's chat." : "This browser would not copy it. Save it instead.",
  );
}

function save(html, download) {
  h("a", { href: URL.createObjectURL(new Blob([html], { type: "text/html" })), download }).click();
}
