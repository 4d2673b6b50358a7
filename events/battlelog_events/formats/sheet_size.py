"""How many cells a workbook's sheet spans, measured before it is opened.

The workbook library fills the whole rectangle round a sheet's cells, so a file of a few hundred bytes
with one far corner would otherwise take all the memory there is.
"""

import re

_XLSX_TAG = re.compile(rb"<(?:\w+:)?(row|c)(?=[\s>/])([^<>]*)>")
_XLSX_PLACE = re.compile(rb"""\br\s*=\s*["']([A-Za-z]{0,7})(\d{1,12})""")
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(?=[\s>/])([^<>]*)>")
_ODS_REPEATS = re.compile(rb"""-repeated\s*=\s*["'](\d{1,12})""")


def xlsx_cells(part: bytes) -> int:
    row = column = height = width = 0
    for name, attributes in (tag.groups() for tag in _XLSX_TAG.finditer(part)):
        place = _XLSX_PLACE.search(attributes)
        if name == b"row":
            row, column = int(place[2]) if place else row + 1, 0
            continue
        row, column = (int(place[2]), _column_number(place[1])) if place else (row, column + 1)
        if not attributes.endswith(b"/"):
            height, width = max(height, row), max(width, column)
    return height * width


def ods_cells(content: bytes) -> int:
    """Counts the cells that all the sheets span. Empty cells that only carry a style do not count."""
    total = row = column = height = width = 0
    for name, attributes in (tag.groups() for tag in _ODS_TAG.finditer(content)):
        repeats = int(found[1]) if (found := _ODS_REPEATS.search(attributes)) else 1
        if name == b"table":
            total, row, height, width = total + height * width, 0, 0, 0
        elif name == b"table-row":
            row, column = row + repeats, 0
        else:
            column += repeats
            if b"value" in attributes or b"formula" in attributes:
                height, width = row, max(width, column)
    return total + height * width


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters.upper():
        number = number * 26 + letter - ord("A") + 1
    return number
