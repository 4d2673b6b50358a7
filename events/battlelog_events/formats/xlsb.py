"""Measures a sheet of a binary Excel workbook, and makes its error cells text, before the library opens it.

A part of such a workbook is a run of records, each with a type, a length and a body ([MS-XLSB] 2.1.4).
"""

from collections.abc import Iterator

_ROW, _ERROR, _TEXT, _FORMULA_ERROR, _RICH_TEXT = 0, 3, 6, 11, 62
_CELLS_WITH_A_VALUE = {*range(2, 12), _RICH_TEXT}
_START_OF_CELLS = b"\x91\x01\x00"
# A cell's body begins with its column and its style, of four bytes each.
_VALUE = 8


def cells(part: bytes) -> int:
    """Counts the cells that a sheet spans. Any other part spans none."""
    row = height = width = 0
    for kind, body, _ in _cell_records(part):
        number = int.from_bytes(body[:4], "little") + 1
        if kind == _ROW:
            row = number
        elif kind in _CELLS_WITH_A_VALUE:
            height, width = max(height, row, 1), max(width, number)
    return height * width


def errors_as_text(part: bytes) -> bytes:
    from xlrd import error_text_from_code

    pieces, copied = [], 0
    for kind, body, span in _cell_records(part):
        if kind in (_ERROR, _FORMULA_ERROR):
            text = error_text_from_code.get(body[_VALUE], "#N/A")
            cell = body[:_VALUE] + len(text).to_bytes(4, "little") + text.encode("utf-16-le")
            pieces += [part[copied : span.start], bytes([_TEXT, len(cell)]), cell]
            copied = span.stop
    return b"".join([*pieces, part[copied:]])


def _cell_records(part: bytes) -> Iterator[tuple[int, bytes, range]]:
    """The type, body and place of each record, from where a sheet's cells start."""
    at, started = 0, False
    if _START_OF_CELLS not in part:
        return
    while at < len(part):
        kind, after_kind = _number(part, at, 2)
        length, body = _number(part, after_kind, 4)
        started = started or part.startswith(_START_OF_CELLS, at)
        if started:
            yield kind, part[body : body + length], range(at, body + length)
        at = body + length


def _number(part: bytes, at: int, most_bytes: int) -> tuple[int, int]:
    """A number in seven bits a byte, lowest first, and the place after it. The eighth bit says to go on."""
    number = 0
    for byte_number, byte in enumerate(part[at : at + most_bytes]):
        number |= (byte & 0x7F) << 7 * byte_number
        if byte < 0x80:
            return number, at + byte_number + 1
    return number, at + most_bytes
