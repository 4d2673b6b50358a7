"""Shows a table so that a click on a heading sorts figures by number, though they are written as text."""

import math
import re

import pandas as pd
import streamlit as st

_ROWS_WITHOUT_SCROLLING = 40
# The number that begins "52% (40% to 63%)", "+3 points", "2 of 24" or "10-0-2", but not a date or "1st".
_NUMBER = re.compile(r"(?!\d{4}-)[+-]?\d[\d,]*(\.\d+)?(?=%| [(a-z]|$|-\d+-\d+(,|$))")
_NO_FIGURE = re.compile(r"$|too few |no (cost|dice) ")


class _Figure(float):
    """A number that is shown as the text that it came from."""

    text: str

    def __str__(self) -> str:
        return self.text


def _figure(text: str) -> _Figure:
    number = _NUMBER.match(text)
    figure = _Figure(number[0].replace(",", "") if number else -math.inf)
    figure.text = text
    return figure


def _holds_figures(column: "pd.Series[str]") -> bool:
    if not all(isinstance(cell, str) for cell in column):
        return False
    others = [cell for cell in column if not _NUMBER.match(cell)]
    return len(others) < len(column) and all(map(_NO_FIGURE.match, others))


def _says_nothing(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and (not cell or cell.startswith("too few ")))


def show(frame: pd.DataFrame) -> None:
    """Shows a table, without the columns that have nothing to say."""
    frame = frame[[name for name in frame if not all(map(_says_nothing, frame[name]))]]
    figures = [name for name in frame.columns if _holds_figures(frame[name])]
    fractions = list(frame.select_dtypes("float"))
    frame = frame.assign(
        **{name: pd.Series(list(map(_figure, frame[name])), dtype=object) for name in figures}
    )
    st.dataframe(
        frame.style.format(str, pd.Index(figures)).format("{:.10g}", fractions, na_rep="")
        if figures
        else frame,
        hide_index=True,
        height="content" if len(frame) <= _ROWS_WITHOUT_SCROLLING else 640,
        placeholder="",
    )
