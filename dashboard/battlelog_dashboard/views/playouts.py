"""The page where bots play a game on, to see if a mistake mattered. `?game=ID&event=SEQ` opens a step."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from battlelog.reports import display_tables, summaries
from battlelog_dashboard import edition, game_ui, roles, ui
from battlelog_dashboard.figures import charts, tables
from battlelog_dashboard.figures.charts import Span
from battlelog_dashboard.server_config import data_folder
from battlelog_events.formats.rosters import read_roster
from battlelog_pipelines.statistics import playouts
from battlelog_pipelines.statistics.playouts import Playouts
from battlelog_projections.disputes.review import Review
from battlelog_projections.replay.describe import describe_event
from battlelog_projections.rulesets import RULESETS, ruleset_named
from battlelog_schemas.events import Declared

Play = Callable[..., Playouts]


def chosen_step(review: Review) -> int:
    in_question = playouts.steps_in_question(review)
    linked = st.query_params.get("game") in (review.game.id, review.game.opened.label)
    default = next(iter(in_question), 0)
    default = game_ui.linked_step(review, default) if linked else default
    actions = [index for index, step in enumerate(review.steps) if isinstance(step.marker, Declared)]
    indexes = list(dict.fromkeys([*in_question, default, 0, *actions]))

    def described(index: int) -> str:
        flag = " (violation)" if review.violations.get(index) else " (disputed)" * (index in in_question)
        step = review.steps[index]
        return f"Event {step.seq}{flag}: {describe_event(step.marker, review.distances)}"

    return st.selectbox("Play on from", indexes, indexes.index(default), described)


def a_game() -> tuple[object, Play] | None:
    """Asks for a step. Returns what was asked, to match a kept answer by, and the way to play it out."""
    review = game_ui.pick_game("There are no games yet. Import one, or try two rosters.")
    if review is None:
        return None
    game, index = review.game.id, chosen_step(review)
    for violation in review.violations.get(index, []):
        st.warning(ui.plain(violation.message), icon=":material/flag:")
    ui.link_to_game("See it in Replay", game, review.steps[index].seq)
    typed = st.text_input("A correction of your own, as a line of battle notation (optional)")
    instead = typed.strip() or None
    question = (game, len(review.game.records), index, instead)
    return question, partial(playouts.of_step, review, index, instead=instead)


def two_rosters() -> tuple[object, Play] | None:
    columns = zip(st.columns(2), ("First roster", "Second roster"), strict=True)
    files = [file for column, label in columns if (file := column.file_uploader(label))]
    if len(files) < 2:
        return None
    rosters = [read_roster(file.getvalue(), file.name) for file in files]
    fitting = [name for name in RULESETS if not any(map(ruleset_named(name).roster_objection, rosters))]
    rules = edition.pick(f"playouts {fitting}", among=fitting) if fitting else None
    return (rosters, rules), partial(playouts.of_rosters, rosters, rules, data_folder())


def show(result: Playouts) -> None:
    ui.answer(summaries.about_playouts(result))
    ui.simulated_badge()
    if result.played:
        st.text(f"As played: {result.played}")
        st.text(result.correction or "Nothing in it was disputed or broke a rule, so it stands.")
    sides, runs = result.sides, result.runs
    spans = [Span(s.side, s.chance, s.chance_low, s.chance_high, runs, "As played") for s in sides]
    spans += [Span(s.side, *s.as_corrected, runs, "As corrected") for s in sides if s.as_corrected]
    title = "Each side's chance of winning"
    charts.intervals(spans, title, "Share of playouts won", even=0.5, sample="Playouts")
    tables.show(display_tables.chances(result), result.sides, "playouts")
    assumed = "".join(f"\n- {ui.plain(assumption)}" for assumption in result.assumptions)
    st.markdown(
        f"**What was assumed.** The intervals allow for the luck of the playouts, not for this.{assumed}"
    )


ui.heading(
    "Playouts", "Did the mistake matter? Bots play the game on many times, as played and as corrected."
)
# Playouts keep a core busy, and the same computer may be recording games.
roles.require()
sources = {"A step of a game": a_game, "Two rosters": two_rosters}
source = st.segmented_control("Start from", list(sources), default="A step of a game", required=True)
if asked := sources[source]():
    label = "Playouts: more take longer and narrow the intervals"
    runs = st.select_slider(label, (50, 100, 200, 500, 2000), 200)
    question, play = (asked[0], runs), asked[1]
    if st.button("Play it out", icon=":material/play_arrow:", type="primary"):
        bar = st.progress(0.0)
        outcome = play(runs=runs, seed=0, progress=lambda n, of: bar.progress(n / of, f"{n} of {of}"))
        st.session_state["playouts"] = (question, outcome)
        bar.empty()
    answered, outcome = st.session_state.get("playouts", (None, None))
    if answered == question:
        show(outcome)
