"""Whatever the format: encodings, the text column, streams, and real files."""

import csv
import io
import os
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tirai.files import FileError, open_table, source

TEXTS = ["dasar goblok lu", "mantap, “keren”… café", "baris satu\nbaris dua; tiga"]


def texts(data, name="a.csv", **options):
    with open_table(data.encode() if isinstance(data, str) else data, name, **options) as table:
        return [table.text(row) for row in table]


def table_of(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("name", ["a.csv", "a.txt", None])
def test_any_encoding_and_delimiter_gives_the_same_texts(encoding, delimiter, name):
    rows = [["Laporan komentar"], [], ["no", "Komentar"], *enumerate(TEXTS), [], ["", ""]]
    assert texts(table_of(rows, delimiter).encode(encoding), name) == TEXTS


def test_one_broken_byte_does_not_spoil_a_utf8_file():
    good = "𝐒𝐋𝐎𝐓 gacor 🎰 hari ini"
    data = ("text\n" + f"{good}\n" * 50).encode() + b"terpotong \xf0\x9f\n"
    assert texts(data) == [good] * 50 + ["terpotong \ufffd"]


def test_a_windows_letter_far_into_the_file_is_read():
    assert texts(b"text\n" + b"halo bang\n" * 50_000 + b"caf\xe9\n")[-1] == "café"


def test_another_encoding_can_be_named():
    assert texts("text\nпривет\n".encode("cp1251"), encoding="cp1251") == ["привет"]
    with pytest.raises(FileError, match="no encoding 'klingon'"):
        texts("text\nhalo\n", encoding="klingon")


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("id,Komentar", "Komentar"),
        ("comment_id,Comment Text", "Comment Text"),
        ("comment_author,isi_komentar", "isi_komentar"),
        ("textDisplay,textOriginal", "textOriginal"),
        ("clean_text,full_text", "full_text"),
        ("caption,TEKS ", "TEKS"),
        ("judul,Komentar (asli)", "Komentar (asli)"),
        ("context,snippet.text", "snippet.text"),
    ],
)
def test_the_text_column_is_found_by_name(header, expected):
    with open_table(f"{header}\nsatu dua,tiga empat\n".encode(), "a.csv") as table:
        assert table.text_column == expected


def test_two_columns_with_the_same_comments_need_no_choice():
    assert texts("text,komentar\nhalo,halo\n") == ["halo"]


def test_a_count_of_comments_is_not_the_text():
    assert texts("comments,text\n12,halo\n") == ["halo"]


@pytest.mark.parametrize("header", ["text,comment", "text,text", "kiri,kanan"])
def test_an_unclear_column_lists_the_columns(header):
    with pytest.raises(FileError, match=f"--column.*The columns are: '{header[:4]}', '"):
        texts(f"{header}\nsatu dua,tiga empat\n")


@pytest.mark.parametrize("column", ["kanan", "KANAN", "2"])
def test_a_column_can_be_chosen(column):
    assert texts("text,kanan\nsatu,dua\n", column=column) == ["dua"]


def test_a_chosen_column_that_is_missing_is_named():
    with pytest.raises(FileError, match="no column 'isi'. The columns are: 'id', 'text'"):
        texts("id,text\n1,halo\n", column="isi")


@pytest.mark.parametrize("name", ["a.csv", "a.json", "a.txt", "a.xlsx"])
def test_an_empty_file_has_no_rows(name):
    assert texts(b"", name) == []


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\xd0\xcf\x11\xe0" + bytes(600), r"old \.xls"),
        (b"%PDF-1.7", "a PDF"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not text"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"text\n" + b"a" * 4_000_001, "line 2 is longer than 4,000,000"),
    ],
    ids=["xls", "pdf", "png", "zip", "endless"],
)
def test_other_files_are_refused_by_name(data, cause):
    with pytest.raises(FileError, match=f"Cannot read a.csv: .*{cause}"):
        texts(data)


def test_lines_do_not_depend_on_where_a_block_ends(monkeypatch):
    @given(st.text("a\r\n\u2028"), st.integers(1, 9))
    def check(text, size):
        monkeypatch.setattr(source, "_BLOCK_CHARACTERS", size)
        whole, cut = (io.TextIOWrapper(io.BytesIO(text.encode()), newline="") for _ in range(2))
        assert list(source.read_lines(cut)) == list(whole)

    check()


def test_a_table_pasted_with_its_code_fence_gains_no_row():
    assert texts("```csv\nid,komentar\n1,halo\n2,mantap\n```\n") == ["halo", "mantap"]


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(FileError, match="hilang.csv: No such file"):
        texts(tmp_path / "hilang.csv", None)


def test_a_file_is_read_as_its_rows_are_asked_for(monkeypatch):
    monkeypatch.setattr(source, "HEAD_BYTES", 4096)
    stream = io.BytesIO(b"id,text\n" + b"1,halo bang apa kabar\n" * 100_000)
    with open_table(stream, "a.csv") as table:
        batches = table.batches(1000)
        assert len(next(batches)) == 1000
        assert stream.tell() < 400_000
        assert 0 < table.progress < 0.2
        assert sum(map(len, batches)) == 99_000
        assert table.progress == 1


def test_a_pipe_is_read_to_its_end(monkeypatch):
    monkeypatch.setattr(source, "HEAD_BYTES", 1001)
    reading, writing = os.pipe()

    def send():
        with os.fdopen(writing, "wb") as pipe:
            pipe.write("halo 🙏\n".encode() * 30_000)

    threading.Thread(target=send).start()
    with os.fdopen(reading, "rb") as pipe:
        assert texts(pipe, None) == ["halo 🙏"] * 30_000


@pytest.mark.parametrize(
    ("file", "rows", "column"),
    [
        ("ibrohim2019/re_dataset.csv", 13_169, "Tweet"),
        ("facebook-longtext/dataset.csv", 906, "text"),
        ("idsa/Indonesian Sentiment Twitter Dataset Labeled.csv", 10_806, "Tweet"),
        ("indonlu/smsa_doc-sentiment-prosa__train_preprocess.tsv", 11_000, "column_1"),
        ("javanese-sundanese/Javanese.csv", 3477, "isi_tweet"),
        ("netifier/test.csv", 778, "original_text"),
        ("youtube-bullying/Dataset_Testing.csv", 2000, "comment"),
        ("yt-naufal/youtube_comments.csv", 12_484, "Comment"),
    ],
)
def test_real_files(corpora, file, rows, column):
    with open_table(corpora / file) as table:
        assert (table.text_column, sum(1 for _ in table)) == (column, rows)
