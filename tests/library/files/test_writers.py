"""Exports keep the user's columns, and no cell becomes a formula."""

import csv
import io
import json
import re
import zipfile
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tirai.files import MEDIA_TYPES, FileError, open_table, open_writer, with_verdict, xlsx

VERDICT = {
    "flagged": True,
    "labels": ["hate", "abusive"],
    "scores": {"hate": 0.9, "abusive": 0.8, "gambling": 0.0},
    "detail": {"target": "group", "categories": ["race", "other"], "level": "weak"},
}
FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "＝1", "\t=1", "\r=1", "{=A1}", "<r><f/></r>"]


def written(rows, format, columns=None):
    file = io.BytesIO()
    with open_writer(file, format, columns) as writer:
        writer.write(rows)
    return file.getvalue()


def read(data, format):
    with open_table(data, f"a.{format}") as table:
        return list(table)


def csv_cells(data, delimiter=","):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), delimiter=delimiter))


def test_a_clashing_column_is_set_aside():
    row = with_verdict({"labels": "mine", "input_labels": "also", "text": "halo"}, VERDICT)
    assert row == {"input_input_labels": "mine", "input_labels": "also", "text": "halo"} | VERDICT


def test_own_fields_come_first_and_are_not_repeated():
    row = with_verdict({"n": 1, "id": 7, "text": "lain"}, VERDICT, own={"id": "7", "text": "halo"})
    assert list(row.items())[:4] == [
        ("id", "7"),
        ("text", "halo"),
        ("n", 1),
        ("input_text", "lain"),
    ]


def test_a_spreadsheet_spreads_the_verdict():
    row = with_verdict({"text": "halo", "target": "mine"}, VERDICT)
    assert read(written([row], "xlsx"), "xlsx") == [
        {
            "text": "halo",
            "input_target": "mine",
            "flagged": True,
            "labels": "hate abusive",
            "score_hate": 0.9,
            "score_abusive": 0.8,
            "score_gambling": 0,
            "target": "group",
            "categories": "race other",
            "level": "weak",
        }
    ]


@pytest.mark.parametrize("format", ["csv", "tsv", "xlsx"])
def test_every_key_becomes_a_column(format):
    moment = datetime(2025, 3, 1, tzinfo=UTC)
    rows = [{"text": "a"}] * 2500 + [{"text": "b", "id": 10**18 + 1, "at": moment, "u": {"n": 1}}]
    assert read(written(rows, format), format)[-1] == {
        "text": "b",
        "id": "1000000000000000001",
        "at": "2025-03-01T00:00:00+00:00",
        "u": '{"n":1}',
    }


def test_no_csv_cell_becomes_a_formula():
    data = written([{"=name": text} for text in [*FORMULAS[:6], "-1", "a=b"]], "csv")
    expected = ["'=name", *(f"'{text}" for text in FORMULAS[:6]), "-1", "a=b"]
    assert [cell for (cell,) in csv_cells(data)] == expected


def test_nor_when_excel_cuts_the_file_at_semicolons():
    data = written([{"n": 1, "text": "a;=1+1;+SUM(A1)\n@SUM(A1)\n- butir;b"}], "csv")
    assert csv_cells(data)[1][1] == "a;'=1+1;'+SUM(A1)\n'@SUM(A1)\n- butir;b"


def test_xlsx_keeps_formulas_and_links_as_text():
    texts = [*FORMULAS, "https://contoh.id", "007", "<r>", "_x0041_"]
    data = written([{"text": text} for text in texts], "xlsx")
    assert [row["text"] for row in read(data, "xlsx")] == texts
    sheet = zipfile.ZipFile(io.BytesIO(data)).read("xl/worksheets/sheet1.xml")
    assert not re.search(rb"<f\b", sheet)
    assert b"<hyperlink" not in sheet


def test_a_full_sheet_goes_on_in_the_next(monkeypatch):
    monkeypatch.setattr(xlsx, "MAX_ROWS", 3)
    rows = [{"text": f"baris {n}"} for n in range(5)]
    data = written(rows, "xlsx")
    assert "xl/worksheets/sheet3.xml" in zipfile.ZipFile(io.BytesIO(data)).namelist()
    assert read(data, "xlsx") == rows


def test_a_text_too_long_for_excel_is_not_cut_silently():
    with pytest.raises(FileError, match="Row 2 has a cell of 40,000 characters"):
        written([{"text": "a" * 40_000}], "xlsx")


@given(st.lists(st.text(st.characters(exclude_categories=[])), max_size=5))
def test_json_lines_are_one_line_a_row_whatever_the_text(texts):
    lines = written([{"text": f"{text} "} for text in texts], "jsonl").decode().splitlines()
    expected = [json.loads(json.dumps(f"{text} ")) for text in texts]
    assert [json.loads(line)["text"] for line in lines] == expected


@pytest.mark.parametrize("format", MEDIA_TYPES)
def test_no_rows_and_odd_characters_can_be_written(format):
    assert read(written([], format), format) == []
    assert len(read(written([{"text": "a\ud83d\0\x1b\uffff"}], format), format)) == 1


@pytest.mark.parametrize("format", MEDIA_TYPES)
def test_a_failure_leaves_the_old_file_as_it_was(tmp_path, format):
    path = tmp_path / f"a.{format}"
    path.write_text("lama")
    with pytest.raises(KeyboardInterrupt), open_writer(path, columns=["text"]) as writer:
        writer.write([{"text": "baru"}])
        raise KeyboardInterrupt
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "lama")


def test_a_place_that_cannot_be_written_is_named(tmp_path):
    with pytest.raises(FileError, match="a.csv: No such file"), open_writer(tmp_path / "x/a.csv"):
        pass
    with pytest.raises(FileError, match=r"End its name in \.jsonl"), open_writer(Path("a.doc")):
        pass
