import datetime
import io
import struct
import zipfile
from pathlib import Path

import pytest
import xlsxwriter
from hypothesis import given, strategies as st

from battlelog_events.formats.spreadsheets import Row, find_header, read_rows
from battlelog_events.formats.zip_files import unpack
from battlelog_schemas import limits
from battlelog_schemas.errors import BadInput


def workbook(cells):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "dd/mm/yyyy"}) as book:
        book.add_worksheet("Notes")
        sheet = book.add_worksheet("Gang")
        for place, value in cells.items():
            sheet.write(place, value)
    return file.getvalue()


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def open_document(rows, columns):
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f"""<office:document-content><office:body><office:spreadsheet>
                <table:table table:name="Gang"><table:table-row table:number-rows-repeated="{rows}">
                <table:table-cell table:number-columns-repeated="{columns}" office:value-type="string">
                <text:p>a</text:p></table:table-cell></table:table-row>
                <table:table-row table:number-rows-repeated="999"><table:table-cell
                table:number-columns-repeated="16000"/></table:table-row></table:table>
                </office:spreadsheet></office:body></office:document-content>""".replace("\n", " ")
            .replace("  ", "")
            .replace("> <", "><"),
        }
    )


def record(kind, body=b""):
    return (
        (bytes([kind]) if kind < 128 else bytes([kind % 128 + 128, kind // 128])) + bytes([len(body)]) + body
    )


def wide(text):
    return struct.pack("<I", len(text)) + text.encode("utf-16-le")


def binary_workbook(row, cells):
    """An xlsb with one row. `cells` gives each column's type of record and its value's bytes."""
    sheet = [record(129), record(148, bytes(16)), record(145), record(0, struct.pack("<I13x", row))]
    sheet += [record(kind, struct.pack("<I4x", column) + value) for column, (kind, value) in cells.items()]
    return zipped(
        {
            "_rels/.rels": '<Relationships><Relationship Id="r" Target="xl/workbook.bin" Type="http://'
            'schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"/></Relationships>',
            "xl/workbook.bin": record(156, bytes(8) + wide("r") + wide("Gang")) + record(144) + record(132),
            "xl/_rels/workbook.bin.rels": '<Relationships><Relationship Id="r" Target="worksheets/1.bin" '
            'Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet"/>'
            "</Relationships>",
            "xl/worksheets/1.bin": b"".join([*sheet, record(146)]),
        }
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", [",", ";", "\t", "|"])
def test_any_delimiter_and_encoding_gives_the_same_rows(delimiter, encoding):
    content = 'My gang\r\n\r\nname¬kit\r\nZoë ¬ "axe, maul, whip"\r\n¬\r\nTim¬axe\r\n'.replace("¬", delimiter)
    (sheet,) = read_rows(content.encode(encoding), "gang.xlsx")
    assert sheet.rows == (
        Row(1, ("My gang",)),
        Row(3, ("name", "kit")),
        Row(4, ("Zoë", "axe, maul, whip")),
        Row(6, ("Tim", "axe")),
    )


def test_commas_inside_cells_do_not_outvote_the_delimiter():
    (sheet,) = read_rows(b"name;kit\nTim;axe, maul, whip\nKai;axe, maul, flail", "gang.csv")
    assert sheet.rows[2].cells == ("Kai", "axe, maul, flail")


def test_a_sep_line_decides_and_rows_keep_their_line_numbers():
    (sheet,) = read_rows(b'sep=:\na,b:"c\nd"\ne:f', "gang.csv")
    assert sheet.rows == (Row(2, ("a,b", "c\nd")), Row(4, ("e", "f")))


def test_an_open_quotation_mark_does_not_swallow_the_rows_below():
    with pytest.raises(BadInput, match="line 2: a quotation mark"):
        read_rows(b'name,kit\n"Tim,axe\nKai,maul\n', "gang.csv")


def test_a_workbook_gives_text_under_its_own_row_numbers():
    notes, gang = read_rows(workbook({"B3": 3.0, "C3": 2.5, "D3": datetime.date(2026, 3, 14)}), "gang.csv")
    assert notes.rows == ()
    assert gang.rows == (Row(3, ("", "3", "2.5", "2026-03-14")),)
    assert gang.place(gang.rows[0]) == 'sheet "Gang", row 3'


def test_an_open_document_ignores_its_empty_filler():
    (sheet,) = read_rows(open_document(2, 2), "gang.ods")
    assert [row.cells for row in sheet.rows] == [("a", "a"), ("a", "a")]


@pytest.mark.parametrize("error", ["#REF!", "#N/A", "#DIV/0!"])
def test_an_error_cell_is_read_as_its_text(error):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", 'say t="e"')
        sheet.write_formula("B1", "=1/0", book.add_format({"bold": True}), error)
    assert read_rows(file.getvalue(), "gang.xlsx")[0].rows == (Row(1, ('say t="e"', error)),)


@pytest.mark.parametrize("stored", ['"string" office:string-value=""', '"float" office:value="0"'])
def test_an_error_cell_of_an_open_document_is_read_as_its_text(stored):
    files = unpack(open_document(1, 1), "gang.ods")
    content = files["content.xml"].decode().replace(">a<", ">#REF!<")
    files["content.xml"] = content.replace('"string"', f'{stored} calcext:value-type="error"')
    assert read_rows(zipped(files), "gang.ods")[0].rows == (Row(1, ("#REF!",)),)


OLD_WORKBOOK = Path(__file__).with_name("error-cells.xls").read_bytes()


def test_an_old_workbook_gives_errors_dates_and_hidden_sheets_as_a_new_one_does():
    gang, hidden = read_rows(OLD_WORKBOOK, "gang.xls")
    assert gang.rows[1:] == (
        Row(2, ("Zoë", "Gunner", "#REF!", "2026-03-14")),
        Row(4, ("Holt", "Gunner", "45", "True")),
    )
    assert (gang.hidden, hidden.hidden, hidden.rows) == (False, True, (Row(1, ("#N/A",)),))


def test_a_binary_workbook_gives_text_numbers_and_errors():
    cells = {
        0: (6, wide("Zoë")),
        1: (3, b"\x17"),
        2: (5, struct.pack("<d", 45)),
        4: (11, b"\x07" + bytes(10)),
    }
    (sheet,) = read_rows(binary_workbook(2, cells), "gang.xlsb")
    assert (sheet.name, sheet.rows) == ("Gang", (Row(3, ("Zoë", "#REF!", "45", "", "#DIV/0!")),))


@pytest.mark.parametrize(
    "data",
    [OLD_WORKBOOK[:600], zipped({"xl/workbook.bin": "x"}), binary_workbook(0, {0: (3, b"")})],
    ids=["xls", "xlsb", "xlsb cell"],
)
def test_a_damaged_workbook_is_refused(data):
    with pytest.raises(BadInput, match="damaged"):
        read_rows(data, "gang.xls")


def test_a_far_corner_is_refused_before_it_is_allocated():
    binary = binary_workbook(1_048_575, {16_383: (6, wide("a"))})
    for data in (workbook({"A1": 1, "XFD1048576": 1}), binary, open_document(1_000_000, 90)):
        with pytest.raises(BadInput, match="limit of 5,000,000 cells"):
            read_rows(data, "big")


def test_a_zip_that_unpacks_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 2**20)
    with pytest.raises(BadInput, match="unpacks to more than"):
        read_rows(zipped({"xl/workbook.xml": b" " * 600_000, "more": b" " * 600_000}), "big.xlsx")


def test_the_header_is_found_beneath_titles_by_any_spelling():
    (sheet,) = read_rows(b"Player,Ann\nVS.,Notes,PLAYER\nBo,,Ann\nVS.,Notes,PLAYER\nCy", "results.csv")
    table = find_header(sheet, {"player": (), "opponent": ("vs",), "round": ()}, required=["player"])
    assert [table.values(row) for row in table.rows] == [
        {"player": "Ann", "opponent": "Bo"},
        {"player": "", "opponent": "Cy"},
    ]
    assert find_header(sheet, {"player": (), "round": ()}, required=["round"]) is None


BOOK = workbook({"A1": "name", "A2": 3})


@given(st.integers(0, len(BOOK)), st.binary(min_size=1, max_size=8))
def test_a_damaged_workbook_is_read_or_refused(at, noise):
    try:
        assert read_rows(BOOK[:at] + noise + BOOK[at + len(noise) :], "book.xlsx")
    except BadInput as error:
        assert error.source == "book.xlsx"
