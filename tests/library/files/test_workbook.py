"""Reading xlsx, and refusing workbooks that inflate."""

import datetime
import io
import zipfile

import pytest
import xlsxwriter

from tirai.files import FileError, inflation, open_table

TABLE = [["id", "Komentar"], [1, "halo bang"], [2, "apa\nkabar"]]
ROWS = [{"id": 1, "Komentar": "halo bang"}, {"id": 2, "Komentar": "apa\nkabar"}]


def workbook(at=(0, 0), **sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd hh:mm"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            if name == "hidden":
                sheet.hide()
            for number, row in rows.items() if isinstance(rows, dict) else enumerate(rows):
                sheet.write_row(at[0] + number, at[1], row)
    return file.getvalue()


def rows(data, **options):
    with open_table(data, "a.xlsx", **options) as table:
        return list(table)


@pytest.mark.parametrize(
    "sheets",
    [
        {"a": TABLE},
        {"a": TABLE, "at": (40, 3)},
        {"a": [["Komentar"], [], *TABLE[:2], [], [" "], TABLE[2]]},
        {"notes": [["Diunduh kemarin"]], "a": TABLE, "empty": []},
        {"a": TABLE, "hidden": [["text"], ["rahasia"]]},
        {"januari": TABLE[:2], "februari": TABLE[::2]},
    ],
)
def test_untidy_workbooks_give_the_clean_rows(sheets):
    assert rows(workbook(**sheets)) == ROWS


def test_cells_become_json_values():
    data = workbook(
        a=[["text", "at", "ok", "x"], [123, datetime.datetime(2025, 3, 1, 12), True, 1.5]]
    )
    with open_table(data, "misnamed.csv") as table:
        (row,) = table
        assert row == {"text": 123, "at": "2025-03-01T12:00:00", "ok": True, "x": 1.5}
        assert table.text(row) == "123"


def test_different_tables_need_a_choice():
    data = workbook(a=TABLE, b=[["text"], ["lain"]])
    with pytest.raises(FileError, match="sheets 'a', 'b' could each.*--sheet"):
        rows(data)
    assert rows(data, sheet="B") == [{"text": "lain"}]
    with pytest.raises(FileError, match="no sheet 'c'. The sheets are: 'a', 'b'"):
        rows(data, sheet="c")


def repacked(data, name, change):
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(data)) as old,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for part in old.namelist():
            new.writestr(part, change(old.read(part)) if part == name else old.read(part))
    return file.getvalue()


def test_a_workbook_that_unpacks_to_far_more_than_its_size_is_refused():
    data = repacked(workbook(a=TABLE), "xl/sharedStrings.xml", lambda xml: xml + b" " * (20 << 20))
    with pytest.raises(FileError, match="unpacks to 20 MB; the limit is"):
        rows(data)


def test_one_far_off_cell_is_refused():
    data = workbook(a={0: ["text"], 99_999: [None] * 299 + ["jauh"]})
    with pytest.raises(FileError, match="100,000 rows by 300 columns"):
        rows(data)


def test_formatting_in_far_off_cells_is_no_reason_to_refuse():
    far = b'<row r="1048576"><c r="XFD1048576" s="0"/></row></sheetData>'
    data = repacked(
        workbook(a=TABLE), "xl/worksheets/sheet1.xml", lambda x: x.replace(b"</sheetData>", far)
    )
    assert rows(data) == ROWS


def test_many_references_to_one_long_text_are_refused(monkeypatch):
    monkeypatch.setattr(inflation, "MAX_UNPACKED_BYTES", 1 << 20)
    with pytest.raises(FileError, match="cells hold over 1 MB"):
        rows(workbook(a=[["text"], *[["a" * 30_000]] * 100]))


def test_a_damaged_sheet_is_named():
    data = repacked(workbook(a=TABLE), "xl/worksheets/sheet1.xml", lambda xml: xml[:-200])
    with pytest.raises(FileError, match="the workbook is damaged"):
        rows(data)
