import csv
import io

import pytest
from hypothesis import given, strategies as st

from battlelog_events.formats import csv_export


def cells(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("text", ["=1+1", "+1", "-2+3", "@SUM(A1)", "\t=1", "  =1", "＝1+1"])
def test_a_formula_is_written_as_text(text):
    assert cells(csv_export.write([text], [[text]])) == [[f"'{text}"], [f"'{text}"]]


def test_numbers_and_ordinary_names_are_left_alone():
    written = csv_export.write(["a", "b", "c", "d"], [[-3, "O'Neil, Zoë", None, ""]])
    assert cells(written)[1] == ["-3", "O'Neil, Zoë", "", ""]


@given(st.text("'=+ a\t"))
def test_the_guard_can_be_taken_off_again(text):
    assert csv_export.unescape_formula(csv_export.escape_formula(text)) == text
