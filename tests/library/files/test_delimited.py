"""CSV and plain text, as people save and type them."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tirai.files import FileError, open_table


def rows(text, name="a.csv", **options):
    with open_table(text.encode(), name, **options) as table:
        return list(table)


def texts(text, name="a.csv", **options):
    with open_table(text.encode(), name, **options) as table:
        return [table.text(row) for row in table]


@pytest.mark.parametrize(
    "text",
    [
        "id,text\n1,halo bang\n2,apa kabar\n",
        "id,text\r1,halo bang\r2,apa kabar",
        "sep=;\r\nid;text\r\n1;halo bang\r\n;\r\n2;apa kabar\r\n",
        'id, text\n1, "halo bang"\n2, apa kabar\n',
        "id,text,\n1,halo bang,\n   \n2,apa kabar,\n,,\n",
        "id,text\n1,halo bang,\n2,apa kabar,\n",
        "Komentar\nid,text\n1,halo bang\n2,apa kabar\n",
        "Komentar,\n,\nid,text\n1,halo bang\n2,apa kabar\n",
        "Video,Resep rendang\nDiunduh,kemarin\n\nid,text\n1,halo bang\n2,apa kabar\n",
        "Laporan, Januari 2025\nOleh: Budi\nSumber: YouTube\nid;text\n1;halo bang\n2;apa kabar\n",
        "Video,Resep rendang\nKanal,Dapur Ibu\nid,text\n1,halo bang\n2,apa kabar\n",
    ],
)
def test_untidy_tables_give_the_clean_rows(text):
    assert rows(text) == [{"id": "1", "text": "halo bang"}, {"id": "2", "text": "apa kabar"}]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("komentar\nhalo, bang\napa; kabar\n", ["halo, bang", "apa; kabar"]),
        ("komentar\nhalo, bang\napa, kabar\n", ["halo, bang", "apa, kabar"]),
        ('komentar\n"halo, bang"\n"apa\nkabar"\n', ["halo, bang", "apa\nkabar"]),
        ("Laporan\nJanuari\n\nkomentar\nhalo\n", ["halo"]),
        ("komentar\npertama, komentar\nhalo\nmantap\n", ["pertama, komentar", "halo", "mantap"]),
        ("komentar\nkomen\nhalo\n", ["komen", "halo"]),
        ("id,text\n1,halo, bang,ya\n2,apa, kabar\n", ["halo, bang,ya", "apa, kabar"]),
        ("text,label\nhalo, dasar goblok,1\n", ["halo, dasar goblok"]),
        ("text,label\nhalo, dasar goblok,1\nmantap,0\n", ["halo, dasar goblok", "mantap"]),
        ("text,label\nhalo\n", ["halo"]),
        ("id,text\n1,halo\npesan,komentar\n", ["halo", "komentar"]),
    ],
)
def test_no_part_of_a_comment_is_lost(text, expected):
    assert texts(text) == expected


def test_cells_past_the_header_are_kept():
    assert rows("text\tlabel\nhalo\t0\tx\nhai\t1\ty\n")[1] == {
        "text": "hai",
        "label": "1",
        "column_3": "y",
    }


def test_a_row_that_could_be_split_two_ways_is_named():
    with pytest.raises(FileError, match="line 4 has 3 cells, but the table has 2 columns"):
        texts('text,label\n"a\nb",0\nhalo,goblok,1\nc,0\n')


@pytest.mark.parametrize(
    "stray", ['"bagus kata dia', '"bagus" kata dia', 'kata dia "bagus', '"', '"a" dan "b']
)
@pytest.mark.parametrize("delimiter", ",\t")
def test_a_stray_quote_swallows_no_rows(stray, delimiter):
    lines = [("text", "n"), ("satu", "1"), (stray, "2"), ("tiga", "3"), ('"em\npat"', "4")]
    text = "\n".join(map(delimiter.join, lines))
    assert texts(text) == ["satu", stray, "tiga", "em\npat"]


def test_quotes_that_never_close_are_refused_without_rereading_for_ever():
    with pytest.raises(FileError, match="quotes are left open"):
        texts("text,n\n" + 'a","\n' * 50_000)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("goblok\nmantap bang\n", ["goblok", "mantap bang"]),
        ("halo, bang\napa, kabar\n", ["halo, bang", "apa, kabar"]),
        (
            "ini video yang bagus sekali,baik\nkomen,baik\nsaya suka sama yang ini,baik\n",
            ["ini video yang bagus sekali", "komen", "saya suka sama yang ini"],
        ),
        ("satu\ndua\ntiga\nkomen\nlima\n", ["satu", "dua", "tiga", "komen", "lima"]),
        (
            "dasar goblok lu bang,1\nmantap sekali ini,0\n",
            ["dasar goblok lu bang", "mantap sekali ini"],
        ),
    ],
)
def test_a_file_without_a_header_keeps_its_first_row(text, expected):
    assert texts(text) == expected


def test_the_header_can_be_asserted_or_denied():
    assert texts("kata\nhalo\n", header=True) == ["halo"]
    assert texts("komen\nhalo\n", header=False) == ["komen", "halo"]


def test_repeated_and_blank_names_keep_their_cells():
    assert rows(",n,n,text\n0,1,2,halo\n") == [
        {"column_1": "0", "n": "1", "n_2": "2", "text": "halo"}
    ]


@pytest.mark.parametrize(
    "lines",
    [
        ['"halo', 'bang", apa; kabar', "  menjorok\tjauh "],
        ["komentar"],
        ["halo, bang", "apa, kabar", "baik, makasih"],
        ["wkwk,lucu", "iya,bener", "mantap,bang"],
        ["mantap", "komen", "goblok"],
        ["[musik] enak", "{iya}"],
        ["satu\u2028baris\x0csaja"],
    ],
)
@pytest.mark.parametrize("name", ["a.txt", None])
def test_plain_text_is_one_comment_a_line(lines, name):
    assert texts("\r\n\r\n".join(lines), name) == lines


cell = st.text(st.sampled_from('ab ,;\t"\n|é🙏\\'), max_size=12)


@given(st.lists(st.tuples(cell, cell), max_size=8), st.sampled_from(",;\t"), st.booleans())
def test_whatever_the_csv_module_writes_comes_back(cells, delimiter, quote_all):
    text = io.StringIO()
    quoting = csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows([("text", "note"), *cells])
    expected = [{"text": a, "note": b} for a, b in cells if (a + b).strip()]
    assert rows(text.getvalue()) == expected


@given(st.binary(max_size=60) | cell.map(str.encode), st.sampled_from(["a.csv", "a.json", "a"]))
def test_any_bytes_give_text_or_a_message(data, name):
    try:
        with open_table(data, name) as table:
            assert all(isinstance(table.text(row), str) for row in table)
    except FileError as error:
        assert str(error).startswith(f"Cannot read {name}: ")
