"""The statistics charts. Series differ in shape or dash as well as in colour."""

from collections.abc import Sequence
from typing import NamedTuple

import altair as alt
import pandas as pd
import streamlit as st

from battlelog.reports.markup.drawing import colours_for
from battlelog.reports.palette import BLUE, GREY, ORANGE, PALE
from battlelog_dashboard import ui

MOST_ROWS = 25
_LEGEND = alt.Legend(orient="bottom", title=None, columns=2, labelLimit=170)
_SHAPES = ["circle", "square"]


class Span(NamedTuple):
    """A figure with its interval and its sample size."""

    name: str
    value: float
    low: float
    high: float
    sample: int
    series: str = ""


class Bar(NamedTuple):
    name: str
    seen: float
    expected: float


class Tally(NamedTuple):
    name: str
    won: float
    games: int


class Point(NamedTuple):
    series: str
    step: int
    value: float
    note: str


def _show(chart: alt.LayerChart, title: str, subtitle: str, height: int) -> None:
    """Draws a chart under its titles. They are page text, because Vega's do not wrap on a phone."""
    st.markdown(f"**{ui.plain(title)}**  \n:gray[:small[{ui.plain(subtitle)}]]")
    st.altair_chart(chart.properties(height=height), width="stretch", alt=f"{title}. {subtitle}")


def _the_first(rows: int) -> str:
    return f" These are the first {MOST_ROWS} of {rows}." if rows > MOST_ROWS else ""


def _names() -> alt.Y:
    return alt.Y("name:N", sort=None, title=None, axis=alt.Axis(labelLimit=150, labelOverlap=False))


def intervals(
    spans: Sequence[Span],
    title: str,
    unit: str,
    *,
    even: float,
    style: str = ".0%",
    sample: str = "Games",
    among: int = 0,
) -> None:
    """Draws dots with their 95% intervals, against a line at `even`. They may be the first `among` more."""
    names = list(dict.fromkeys(span.name for span in spans))
    drawn = set(names[:MOST_ROWS])
    shown = [span for span in spans if span.name in drawn]
    series = list(dict.fromkeys(span.series for span in shown))
    if not shown:
        return
    legend = _LEGEND if len(series) > 1 else None
    figures = (alt.Tooltip(f"{field}:Q", format=style) for field in ("value", "low", "high"))
    base = alt.Chart(pd.DataFrame(shown)).encode(
        y=_names(),
        yOffset=alt.YOffset("series:N", sort=series),
        color=alt.Color("series:N", scale=alt.Scale(domain=series, range=[BLUE, ORANGE]), legend=legend),
        tooltip=["name:N", *figures, alt.Tooltip("sample:Q", title=sample)],
    )
    axis = alt.Axis(format=style, title=unit, tickCount=4, grid=True)
    low = alt.X("low:Q", axis=axis, scale=alt.Scale(zero=False))
    lines = base.mark_rule(strokeWidth=2).encode(x=low, x2="high")
    shape = alt.Shape("series:N", scale=alt.Scale(domain=series, range=_SHAPES), legend=legend)
    dots = base.mark_point(filled=True, size=90, opacity=1).encode(x="value:Q", shape=shape)
    middle = alt.Chart(pd.DataFrame({"at": [even]})).mark_rule(color=GREY, strokeDash=[4, 4]).encode(x="at:Q")
    subtitle = "The dot is the best guess, and the truth is very likely on the line."
    subtitle += _the_first(among or len(names))
    height = 90 + 30 * (len(series) > 1) + min(len(names), MOST_ROWS) * (12 + 14 * len(series))
    _show(alt.LayerChart(layer=[middle, lines, dots]), title, subtitle, height)


def seen_against_expected(bars: Sequence[Bar], title: str, unit: str) -> None:
    if not bars:
        return
    base = alt.Chart(pd.DataFrame(bars[:MOST_ROWS])).encode(
        y=_names(), tooltip=["name:N", "seen:Q", alt.Tooltip("expected:Q", format=".1f")]
    )
    seen = base.mark_bar(color=BLUE).encode(x=alt.X("seen:Q", title=unit))
    expected = base.mark_tick(color=ORANGE, thickness=4, size=24, opacity=1).encode(x="expected:Q")
    subtitle = f"Bars are what happened, and marks what was to be expected.{_the_first(len(bars))}"
    _show(alt.LayerChart(layer=[seen, expected]), title, subtitle, 80 + 28 * min(len(bars), MOST_ROWS))


def wins(tallies: Sequence[Tally], title: str) -> None:
    """Draws a bar of games for each row, with the part that was won."""
    if not tallies:
        return
    rows = pd.DataFrame(
        {**each._asdict(), "text": f"{round(each.won, 1):g} of {each.games}"} for each in tallies[:MOST_ROWS]
    )
    base = alt.Chart(rows).encode(y=_names(), tooltip=["name:N", alt.Tooltip("text:N", title="Won")])
    # The scale leaves room for the longest bar's label.
    games = alt.X("games:Q", axis=None, scale=alt.Scale(domain=[0, 1.5 * int(rows["games"].max())]))
    layers = [
        base.mark_bar(color=PALE).encode(x=games),
        base.mark_bar(color=BLUE).encode(x="won:Q"),
        base.mark_text(align="left", dx=5).encode(x="games:Q", text="text:N"),
    ]
    subtitle = f"Games won, of those played. A draw is half a win.{_the_first(len(tallies))}"
    _show(alt.LayerChart(layer=layers), title, subtitle, 20 + 28 * len(rows))


def running_luck(points: Sequence[Point], title: str, steps: str) -> None:
    series = list(dict.fromkeys(point.series for point in points))
    colours = list(colours_for(series).values())
    lines = (
        alt.Chart(pd.DataFrame(points))
        .mark_line(interpolate="step-after", strokeWidth=2.5)
        .encode(
            x=alt.X("step:Q", title=steps, axis=alt.Axis(tickMinStep=1, format="d")),
            y=alt.Y("value:Q", title="Casualties gained by luck"),
            color=alt.Color("series:N", scale=alt.Scale(domain=series, range=colours), legend=_LEGEND),
            strokeDash=alt.StrokeDash("series:N", scale=alt.Scale(domain=series), legend=_LEGEND),
            tooltip=["series:N", "note:N", alt.Tooltip("value:Q", format="+.2f")],
        )
    )
    zero = alt.Chart(pd.DataFrame({"zero": [0]})).mark_rule(color=GREY).encode(y="zero:Q")
    subtitle = "The line climbs with each lucky roll, and falls with each unlucky one."
    _show(alt.LayerChart(layer=[zero, lines]), title, subtitle, 320)
