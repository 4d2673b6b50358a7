"""The three questions about a weapon, a fighter type or a skill, kept apart."""

from collections.abc import Sequence

import streamlit as st

from battlelog.reports import display_tables, summaries
from battlelog_dashboard import roles
from battlelog_dashboard.figures import charts, tables
from battlelog_dashboard.figures.charts import Bar, Span
from battlelog_dashboard.figures.scope import Scope
from battlelog_dashboard.site import data_folder
from battlelog_pipelines.statistics.casualties import MOST_ATTACKS, casualties_against_odds
from battlelog_pipelines.statistics.kit import KitStats, Use, kit_stats, use_of
from battlelog_pipelines.statistics.selection import Kind
from battlelog_projections.rulesets import vocabulary_of


def show(scope: Scope, kind: Kind, noun: str) -> None:
    kit = scope.ask(kit_stats, kind)
    if not kit:
        scope.answer(f"No game here lists a {noun}. A result alone does not say what each side brought.")
        return
    questions = {"Does it win games?": _winning, "What does it do?": _use, "What is it worth?": _worth}
    question = st.segmented_control(
        "Question",
        list(questions),
        default=next(iter(questions)),
        required=True,
        label_visibility="collapsed",
    )
    questions[question](scope, kit, noun)

    st.header(f"One {noun}", anchor=False)
    name = st.selectbox(noun.capitalize(), [row.name for row in kit])
    _breakdown(scope, kind, name)
    if roles.is_organiser() and st.toggle(
        "Compare its casualties with the exact odds (slow)", key=f"odds {name}"
    ):
        _casualties(scope, kind, name)
    st.subheader("The games behind it", anchor=False)
    tables.show_games_behind(scope, kind, name)


def _winning(scope: Scope, kit: Sequence[KitStats], noun: str) -> None:
    scope.answer(summaries.about_kit(kit, noun))
    force = vocabulary_of(kit[0].rules).force
    spans = [
        Span(row.name, *effect, row.unmatched_games) for row in kit if (effect := summaries.effect_of(row))
    ]
    charts.intervals(
        sorted(spans, key=lambda span: -span.value),
        f"What bringing each {noun} adds, with {force}, player and rating equal",
        "Change in the chance of winning",
        even=0,
        style="+.0%",
    )
    ordered = sorted(kit, key=lambda row: (row.too_few, -(row.effect or 0), row.name))
    tables.show(display_tables.winning(ordered, noun.capitalize()), ordered, f"{noun}s", scope)
    st.caption(
        "The raw win rate also reflects who brought it. About one interval in twenty misses the truth, so in "
        "a long table a few will leave out zero by chance."
    )


def _use(scope: Scope, kit: Sequence[KitStats], noun: str) -> None:
    scope.answer(summaries.about_use(kit))
    _chart_of_harm(kit, f"by each {noun}, the most used first")
    tables.show(display_tables.use(kit, noun.capitalize()), kit, f"{noun}s", scope)
    st.caption(
        "In brackets is the exact expectation of the rolls that were made. It needs attacks whose dice were "
        "logged. Later harm, such as a fire's, counts for the attack that caused it, and flight for none."
    )


def _worth(scope: Scope, kit: Sequence[KitStats], noun: str) -> None:
    scope.answer(summaries.about_worth(kit, noun))
    spans = [Span(row.name, *value, row.games_logged) for row in kit if (value := summaries.value_of(row))]
    spans.sort(key=lambda span: -span.value)
    unit = "Out of Action a game, for each 100 of cost"
    charts.intervals(spans, f"What each {noun} takes out for its cost", unit, even=0, style=".1f")
    tables.show(display_tables.worth(kit, noun.capitalize()), kit, f"{noun}s", scope)
    st.caption(
        "A weapon's cost leaves out the fighter who carries it, which flatters cheap ones. A skill takes its "
        "fighter's cost. Running dry is a share of the attacks whose dice were logged."
    )


def _breakdown(scope: Scope, kind: Kind, name: str) -> None:
    splits = {
        "Range": scope.ask(use_of, kind, name, "range"),
        "Target": scope.ask(use_of, kind, name, "target"),
    }
    if not splits["Range"]:
        st.caption("No attack with it was logged.")
        return
    for tab, (label, parts) in zip(st.tabs(["By range", "By target"]), splits.items(), strict=True):
        with tab:
            _chart_of_harm(parts, f"by {label.lower()}: {name}")
            tables.show(display_tables.use(parts, label), parts, f"by-{label.lower()}", scope)


def _casualties(scope: Scope, kind: Kind, name: str) -> None:
    rows = scope.ask(casualties_against_odds, data_folder(), kind, name)
    if not rows:
        st.caption("No attack with it has a full record of its dice here.")
        return
    tables.show(display_tables.casualties(rows), rows, "casualties", scope)
    st.caption(
        f"Up to {MOST_ATTACKS} of its latest actions, each worked out on every face of every die, with the "
        "expectation in brackets. Only what happened to the target in that action counts, by any weapon."
    )


def _chart_of_harm(uses: Sequence[Use], split: str) -> None:
    wounding = all(display_tables.rolls_to_wound(use.rules) for use in uses)
    bars = [
        Bar(use.part or use.name, use.unsaved_wounds, use.expected_unsaved)
        if wounding
        else Bar(use.part or use.name, use.hits, use.expected_hits)
        for use in uses
        if use.attacks_with_dice
    ]
    counted = "Unsaved wounds" if wounding else "Hits"
    charts.seen_against_expected(bars, f"{counted} {split}", counted)
