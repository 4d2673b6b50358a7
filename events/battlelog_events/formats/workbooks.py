"""Opens xlsx, xlsb, ods and xls workbooks, and gives each cell as the text that it shows."""

import datetime
import io
import unicodedata
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from battlelog_events.formats import error_cells, sheet_size, xlsb, zip_files
from battlelog_schemas.errors import BadInput

MAX_CELLS = 5_000_000


class Worksheet(NamedTuple):
    name: str
    hidden: bool
    rows: list[list[str]]


def is_xls(data: bytes) -> bool:
    return data.startswith(b"\xd0\xcf\x11\xe0")


def is_zipped_workbook(files: Collection[str]) -> bool:
    return any(part in files for part in ("xl/workbook.xml", "xl/workbook.bin", "content.xml"))


def check_cells(count: int, source: str) -> None:
    if count > MAX_CELLS:
        raise BadInput(f"spans more than the limit of {MAX_CELLS:,} cells", source)


def read(data: bytes, source: str) -> list[Worksheet]:
    try:
        return list(_xls_sheets(data, source) if is_xls(data) else _zipped_sheets(data, source))
    except (BadInput, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        # On a damaged file xlrd raises errors of every kind, and calamine's Rust may panic.
        raise BadInput("is a damaged or password-protected workbook. Save it again.", source) from error


def _zipped_sheets(data: bytes, source: str) -> Iterator[Worksheet]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    files = zip_files.unpack(data, source)
    if not is_zipped_workbook(files):
        raise BadInput("is a zip file, but not an Excel or OpenDocument workbook", source)
    check_cells(sheet_size.ods_cells(files.get("content.xml", b"")), source)
    check_cells(sum(map(sheet_size.xlsx_cells, files.values())), source)
    check_cells(sum(xlsb.cells(part) for name, part in files.items() if name.endswith(".bin")), source)
    book, cells = CalamineWorkbook.from_filelike(io.BytesIO(error_cells.as_text(data, files))), 0
    for about in (about for about in book.sheets_metadata if about.typ == SheetTypeEnum.WorkSheet):
        sheet = book.get_sheet_by_name(about.name)
        last_row, last_column = sheet.end or (0, 0)
        cells += (last_row + 1) * (last_column + 1)
        check_cells(cells, source)
        rows = [list(map(_as_text, row)) for row in sheet.to_python(skip_empty_area=False)]
        yield Worksheet(about.name, about.visible != SheetVisibleEnum.Visible, rows)


def _xls_sheets(data: bytes, source: str) -> Iterator[Worksheet]:
    """Reads the old format with xlrd, since calamine gives its error cells as blanks."""
    import xlrd

    book = xlrd.open_workbook(file_contents=data, logfile=io.StringIO(), ragged_rows=True, on_demand=True)

    def value(cell: Any) -> object:
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value]
        if cell.ctype == xlrd.XL_CELL_DATE:
            return xlrd.xldate_as_datetime(cell.value, book.datemode)
        return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value

    cells = 0
    for sheet in book:
        cells += sheet.nrows * sheet.ncols
        check_cells(cells, source)
        # Every row is as wide as the sheet, as in the other formats.
        rows = [[_as_text(value(cell)) for cell in row] + [""] * (sheet.ncols - len(row)) for row in sheet]
        yield Worksheet(sheet.name, bool(sheet.visibility), rows)


def _as_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return unicodedata.normalize("NFC", str(value).replace("\r\n", "\n"))
