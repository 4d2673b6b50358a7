"""Keeps a workbook's error cells, such as #REF!, as text. The workbook library would read them as empty."""

import io
import re
import zipfile

from battlelog_events.formats import xlsb
from battlelog_schemas.errors import BadInput

_SHOWN = re.compile(r"#(?:N/A|NAME\?|(?:REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC|ERROR)!)|Err:\d{3}")
_XLSX_ERROR = re.compile(rb"""(<(?:\w+:)?c\s(?:[^<>]*\s)?t=["'])e(?=["'])""")
_ODS_CELL = re.compile(rb"<table:table-cell\s[^<>]*>")
_ODS_ERROR = b'calcext:value-type="error"'
_ODS_VALUE = re.compile(rb'\soffice:(?:\w+-)?value(?:-type)?="[^"]*"')


def refuse(name: str) -> None:
    """Refuses an error that stands where a name should be."""
    if _SHOWN.fullmatch(name):
        raise BadInput(
            f'"{name}" is the error of a formula, not a name. Mend the formula, or clear the cell.'
        )


def as_text(workbook: bytes, files: dict[str, bytes]) -> bytes:
    """An xlsx, xlsb or ods workbook, which unpacks to `files`, with each error cell made a text cell."""
    retyped = {name: _retyped(name, content) for name, content in files.items()}
    if retyped == files:
        return workbook
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in retyped.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return file.getvalue()


def _retyped(name: str, part: bytes) -> bytes:
    if name.endswith(".bin"):
        return xlsb.errors_as_text(part)
    return _ODS_CELL.sub(_ods_text_cell, part) if _ODS_ERROR in part else _XLSX_ERROR.sub(rb"\1str", part)


def _ods_text_cell(tag: re.Match[bytes]) -> bytes:
    """Without its stored value, which is empty or 0, a cell is read by the text that it shows."""
    if _ODS_ERROR not in tag[0]:
        return tag[0]
    return _ODS_VALUE.sub(b"", tag[0]).replace(_ODS_ERROR, b'office:value-type="string"')
