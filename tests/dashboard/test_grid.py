import pandas as pd
import pytest
import streamlit as st

from battlelog_dashboard import grid


def shown(monkeypatch, cells):
    drawn = []
    monkeypatch.setattr(st, "dataframe", lambda data, **_: drawn.append(getattr(data, "data", data)))
    grid.show(pd.DataFrame({"Figure": cells}))
    return list(drawn[0]["Figure"])


@pytest.mark.parametrize(
    "ascending",
    [
        ["", "1", "2", "10", "11"],
        ["too few games to tell", "9% (1% to 20%)", "52% (40% to 63%)", "100% (90% to 100%)"],
        ["-12 points (-20 to +1)", "-3 points (-9 to +4)", "+5 points (+1 to +9)"],
        ["no dice logged", "980 (1,000)", "1,204 (1,190)"],
        ["2-0-9", "3-0-1, 1 bye", "10-1-0"],
        ["2 of 24", "11 of 24"],
        ["0.5", "950 to 1100", "1020 to 1300", "12000.5"],
    ],
)
def test_figures_sort_by_number_and_keep_their_text(monkeypatch, ascending):
    assert list(map(str, sorted(shown(monkeypatch, ascending[::-1])))) == ascending


@pytest.mark.parametrize(
    "cells", [["2026-05-02", "2026-01-30"], ["2026-05"], ["3 Amigos", "Ann"], ["1st", ""]]
)
def test_dates_and_names_stay_text(monkeypatch, cells):
    assert shown(monkeypatch, cells) == cells


def test_a_column_with_nothing_to_say_is_left_out(monkeypatch):
    drawn = []
    monkeypatch.setattr(st, "dataframe", lambda data, **_: drawn.append(data))
    grid.show(
        pd.DataFrame({"Gang": ["Escher"], "Wins": [0], "Rate": ["too few games to tell"], "Note": [""]})
    )
    assert list(drawn[0]) == ["Gang", "Wins"]
