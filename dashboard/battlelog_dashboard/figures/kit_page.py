"""The body of a page about weapons, fighter types or skills: their wins, use and worth."""

from collections.abc import Sequence
from typing import Literal

import streamlit as st

from battlelog.reports import display_tables, summaries
from battlelog_dashboard import address, roles
from battlelog_dashboard.figures import charts, tables
from battlelog_dashboard.figures.charts import Bar, Span
from battlelog_dashboard.figures.statistics_page import StatisticsPage
from battlelog_dashboard.server_config import data_folder
from battlelog_pipelines.statistics.casualties import MOST_ATTACKS, casualties_against_odds
from battlelog_pipelines.statistics.kit import KitStats, Use, kit_records, kit_stats, use_of
from battlelog_pipelines.statistics.selection import Kind
from battlelog_projections.rulesets import vocabulary_of

_SPLITS: dict[str, Literal["range", "target"]] = {"Range": "range", "Target": "target"}


def show(page: StatisticsPage, kind: Kind, noun: str) -> None:
    with page.meanwhile(kind, lambda: display_tables.winning(page.ask(kit_records, kind), noun.capitalize())):
        kit = page.ask(kit_stats, kind)
    if not kit:
        page.answer(f"No game here lists a {noun}. A result alone does not say what each side brought.")
        return
    question = address.choose(
        "question", {"wins": "Does it win?", "use": "What it does", "worth": "Its worth"}
    )
    {"wins": _winning, "use": _use, "worth": _worth}[question](page, kit, noun)

    st.header(f"One {noun}", anchor=False)
    name = address.select(noun.capitalize(), kind, [row.name for row in kit])
    _breakdown(page, kind, name)
    offer = "Compare its casualties with the exact odds (slow)"
    if roles.is_organiser() and st.toggle(offer, key=f"odds {name}"):
        _casualties(page, kind, name)
    st.subheader("The games behind it", anchor=False)
    tables.show_games_behind(page, kind, name)


def _winning(page: StatisticsPage, kit: Sequence[KitStats], noun: str) -> None:
    page.answer(summaries.about_kit(kit, noun))
    force = vocabulary_of(kit[0].rules).force
    spans = [Span(row.name, *gain, row.unmatched_games) for row in kit if (gain := summaries.effect_of(row))]
    spans.sort(key=lambda span: -span.value)
    title = f"What bringing each {noun} adds, with {force}, player and rating equal"
    charts.intervals(spans, title, "Change in win rate", even=0, style="+.0%")
    ordered = sorted(kit, key=lambda row: (row.too_few, -(row.effect or 0), -row.games, row.name))
    tables.show(display_tables.winning(ordered, noun.capitalize()), ordered, f"{noun}s", page)
    st.caption(
        "A point is one more win in 100 games. The win rate also reflects who brought it. About one range in "
        "twenty misses the truth, so in a long table a few will look good or bad by chance."
    )


def _use(page: StatisticsPage, kit: Sequence[KitStats], noun: str) -> None:
    page.answer(summaries.about_use(kit))
    _chart_of_harm(kit, f"by each {noun}, the most used first")
    tables.show(display_tables.use(kit, noun.capitalize()), kit, f"{noun}s", page)
    st.caption(
        "In brackets is what average dice would have given on the same rolls, where the dice were logged. "
        "Later harm, such as a fire's, counts for the attack that caused it, and flight for none."
    )


def _worth(page: StatisticsPage, kit: Sequence[KitStats], noun: str) -> None:
    page.answer(summaries.about_worth(kit, noun))
    spans = [Span(row.name, *value, row.games_logged) for row in kit if (value := summaries.value_of(row))]
    spans.sort(key=lambda span: -span.value)
    unit = f"Casualties for 100 {vocabulary_of(kit[0].rules).currency}"
    charts.intervals(spans, f"What each {noun} takes out in a game, for its cost", unit, even=0, style=".1f")
    tables.show(display_tables.worth(kit, noun.capitalize()), kit, f"{noun}s", page)
    st.caption(
        "A weapon's cost leaves out the fighter who carries it, which flatters cheap ones. A skill takes its "
        "fighter's cost. Running dry is a share of the attacks whose dice were logged."
    )


def _breakdown(page: StatisticsPage, kind: Kind, name: str) -> None:
    splits = {label: page.ask(use_of, kind, name, by) for label, by in _SPLITS.items()}
    if not splits["Range"]:
        st.caption("No attack with it was logged.")
        return
    for tab, (label, parts) in zip(st.tabs(["By range", "By target"]), splits.items(), strict=True):
        with tab:
            _chart_of_harm(parts, f"by {label.lower()}: {name}")
            tables.show(display_tables.use(parts, label), parts, f"by-{label.lower()}", page)


def _casualties(page: StatisticsPage, kind: Kind, name: str) -> None:
    rows = page.ask(casualties_against_odds, data_folder(), kind, name)
    if not rows:
        st.caption("No attack with it has a full record of its dice here.")
        return
    tables.show(display_tables.casualties(rows), rows, "casualties", page)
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
