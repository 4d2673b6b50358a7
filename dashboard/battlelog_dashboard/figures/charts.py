"""The statistics charts. Series differ in shape or dash as well as in colour."""

from collections.abc import Sequence
from typing import NamedTuple

import altair as alt
import pandas as pd
import streamlit as st

from battlelog.reports.markup.drawing import colours_for
from battlelog.reports.palette import BLUE, GREY, ORANGE, SKY
from battlelog_dashboard import ui
from battlelog_pipelines.statistics.gangs import Record
from battlelog_pipelines.statistics.intervals import ENOUGH_GAMES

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


class Point(NamedTuple):
    series: str
    step: int
    value: float
    note: str


def _show(chart: alt.LayerChart, title: str, subtitle: str, height: int) -> None:
    """Draws a chart under its titles. They are page text, because Vega's do not wrap on a phone."""
    st.markdown(f"**{ui.plain(title)}**  \n:gray[:small[{ui.plain(subtitle)}]]")
    st.altair_chart(chart.properties(height=height), width="stretch", alt=f"{title}. {subtitle}")


def _names(field: str = "name") -> alt.Y:
    return alt.Y(f"{field}:N", sort=None, title=None, axis=alt.Axis(labelLimit=150, labelOverlap=False))


def intervals(
    spans: Sequence[Span], title: str, unit: str, *, even: float, style: str = ".0%", sample: str = "Games"
) -> None:
    """Draws dots with their 95% intervals, against a line at `even`."""
    names = list(dict.fromkeys(span.name for span in spans))
    shown = [span for span in spans if span.name in names[:MOST_ROWS]]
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
    axis = alt.Axis(format=style, title=unit, tickCount=6, grid=True)
    low = alt.X("low:Q", axis=axis, scale=alt.Scale(zero=False))
    lines = base.mark_rule(strokeWidth=2).encode(x=low, x2="high")
    shape = alt.Shape("series:N", scale=alt.Scale(domain=series, range=_SHAPES), legend=legend)
    dots = base.mark_point(filled=True, size=90, opacity=1).encode(x="value:Q", shape=shape)
    middle = alt.Chart(pd.DataFrame({"at": [even]})).mark_rule(color=GREY, strokeDash=[4, 4]).encode(x="at:Q")
    more = f" The first {MOST_ROWS} of {len(names)}." if len(names) > MOST_ROWS else ""
    height = 90 + 30 * (len(series) > 1) + min(len(names), MOST_ROWS) * (12 + 14 * len(series))
    _show(alt.LayerChart(layer=[middle, lines, dots]), title, f"Lines are 95% intervals.{more}", height)


def seen_against_expected(bars: Sequence[Bar], title: str, unit: str) -> None:
    if not bars:
        return
    base = alt.Chart(pd.DataFrame(bars[:MOST_ROWS])).encode(
        y=_names(), tooltip=["name:N", "seen:Q", alt.Tooltip("expected:Q", format=".1f")]
    )
    seen = base.mark_bar(color=BLUE).encode(x=alt.X("seen:Q", title=unit))
    expected = base.mark_tick(color=ORANGE, thickness=4, size=24, opacity=1).encode(x="expected:Q")
    subtitle = "Bars are what happened, and marks what was to be expected."
    _show(alt.LayerChart(layer=[seen, expected]), title, subtitle, 80 + 28 * min(len(bars), MOST_ROWS))


def matchup_matrix(records: Sequence[Record], order: Sequence[str], noun: str) -> None:
    gangs = list(order[:MOST_ROWS])
    cells = pd.DataFrame(
        {
            "Gang": record.gang,
            "Opponent": record.opponent,
            "Games": record.games,
            "rate": None if record.too_few else record.rate.value,
            "text": f"{record.points:g} of\n{record.games}"
            if record.too_few
            else f"{record.rate.value:.0%}\n({record.games})",
        }
        for record in records
        if record.gang in gangs and record.opponent in gangs
    )
    if cells.empty:
        return
    base = alt.Chart(cells).encode(
        x=alt.X("Opponent:N", sort=gangs, axis=alt.Axis(orient="top", labelAngle=-40, labelOverlap=False)),
        y=_names("Gang").sort(gangs),
        tooltip=["Gang:N", "Opponent:N", "Games:Q"],
    )
    scale = alt.Scale(domain=[0.2, 0.5, 0.8], range=[ORANGE, "#FFFFFF", SKY], clamp=True, interpolate="rgb")
    legend = alt.Legend(format=".0%", title="Win rate", orient="bottom")
    layers = [base.mark_rect(color="#E5E2DC", stroke="white")]
    if cells["rate"].notna().any():
        colour = alt.Color("rate:Q", scale=scale, legend=legend)
        layers.append(base.mark_rect(stroke="white").encode(color=colour))
    layers.append(base.mark_text(lineBreak="\n", fontSize=11, dy=-4).encode(text="text:N"))
    subtitle = "Games are in brackets. A grey square has too few games to tell, so it only counts the wins."
    title = f"How often the {noun} in each row beat the {noun} in each column"
    _show(alt.LayerChart(layer=layers), title, subtitle, 200 + 42 * len(gangs))


def trend(records: Sequence[Record], gang: str) -> None:
    rows = pd.DataFrame({"Period": r.period, "Games": r.games, **r.rate._asdict()} for r in records)
    rates = alt.Y("value:Q", title="Win rate", axis=alt.Axis(format="%"), scale=alt.Scale(domain=[0, 1]))
    base = alt.Chart(rows).encode(
        x=alt.X("Period:O", axis=alt.Axis(labelAngle=-40)),
        tooltip=["Period:O", "Games:Q", alt.Tooltip("value:Q", format=".0%", title="Win rate")],
    )
    spans = base.mark_rule(color=BLUE, opacity=0.5, strokeWidth=2).encode(y="low:Q", y2="high:Q")
    dots = base.mark_point(color=BLUE, filled=True, size=80, opacity=1).encode(y=rates)
    dots = dots.transform_filter(alt.datum.Games >= ENOUGH_GAMES)
    subtitle = "Lines are 95% intervals. A period with no dot has too few games to tell."
    _show(alt.LayerChart(layer=[spans, dots]), f"The win rate of {gang} over time", subtitle, 300)


def running_luck(points: Sequence[Point], title: str, steps: str) -> None:
    series = list(dict.fromkeys(point.series for point in points))
    colours = list(colours_for(series).values())
    lines = (
        alt.Chart(pd.DataFrame(points))
        .mark_line(interpolate="step-after", strokeWidth=2.5)
        .encode(
            x=alt.X("step:Q", title=steps, axis=alt.Axis(tickMinStep=1, format="d")),
            y=alt.Y("value:Q", title="Luck so far, in models"),
            color=alt.Color("series:N", scale=alt.Scale(domain=series, range=colours), legend=_LEGEND),
            strokeDash=alt.StrokeDash("series:N", scale=alt.Scale(domain=series), legend=_LEGEND),
            tooltip=["series:N", "note:N", alt.Tooltip("value:Q", format="+.2f")],
        )
    )
    zero = alt.Chart(pd.DataFrame({"zero": [0]})).mark_rule(color=GREY).encode(y="zero:Q")
    subtitle = "Above zero, the dice gave more than was to be expected."
    _show(alt.LayerChart(layer=[zero, lines]), title, subtitle, 320)
