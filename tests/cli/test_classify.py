"""`tirai classify`, with the shipped model."""

import csv
import io
import json
import os
import subprocess
import sys

import pytest

import tirai
from tirai.files import open_table
from tirai_cli.main import main

RUDE, KIND = "dasar goblok lu", "mantap bang videonya"


@pytest.fixture
def classify(capsys, monkeypatch):
    """Runs the command in this process. Returns its output, or else its error."""

    def run(*arguments, input=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(input)))
        with pytest.raises(SystemExit) as exit:
            main(["classify", *map(str, arguments)])
        return exit.value.code or capsys.readouterr().out

    return run


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "komentar.csv"
    path.write_text(f"no;Komentar;labels\n1;{RUDE};=A1\n2;{KIND};b\n3;{RUDE};c\n", "utf-16")
    return path


def records(output):
    return [json.loads(line) for line in output.splitlines()]


def test_one_comment_gets_the_librarys_verdict(classify):
    (verdict,) = tirai.classify([RUDE])
    assert verdict.flagged
    assert records(classify("--text", RUDE)) == [{"text": RUDE} | verdict.to_dict()]


@pytest.mark.parametrize("dash", [["-"], []])
def test_standard_input(classify, dash):
    rows = records(classify(*dash, input=f"{RUDE}\n\n{KIND}\n".encode()))
    assert [(row["text"], row["flagged"]) for row in rows] == [(RUDE, True), (KIND, False)]


def test_each_row_keeps_its_fields_and_its_place(classify, file):
    rows = records(classify(file, "--format", "jsonl"))
    assert [(row["no"], row["Komentar"], row["input_labels"], row["flagged"]) for row in rows] == [
        ("1", RUDE, "=A1", True),
        ("2", KIND, "b", False),
        ("3", RUDE, "c", True),
    ]


@pytest.mark.parametrize("format", ["csv", "tsv", "xlsx", "json", "jsonl"])
def test_an_export_can_be_classified_again(classify, file, tmp_path, format):
    output = tmp_path / f"hasil.{format}"
    assert classify(file, "--output", output, "--flagged", "--explain") == ""
    with open_table(output) as table:
        assert {"no", "input_labels", "labels", "spans"} <= set(table.columns)
    assert [(row["no"], row["flagged"]) for row in records(classify(output))] == [
        ("1", True),
        ("3", True),
    ]


def test_json_keys_that_come_late_reach_the_spreadsheet(classify):
    lines = [{"text": KIND}] * 1500 + [{"text": KIND, "paid": "Rp 10.000"}]
    output = classify("-f", "csv", input="\n".join(map(json.dumps, lines)).encode())
    assert list(csv.DictReader(io.StringIO(output)))[-1]["paid"] == "Rp 10.000"


def test_text_format_is_one_harmless_line_a_comment(classify):
    assert classify("-t", f"{KIND}\n\x1b[2J", "-f", "text").split() == [
        "clean",
        *KIND.split(),
        "[2J",
    ]
    assert "goblok" in classify("-t", RUDE, "-f", "text", "--explain").partition("<-")[2]


def test_the_summary_goes_to_standard_error(run_tirai, file):
    result = run_tirai("classify", file)
    assert len(records(result.stdout)) == 3
    assert result.stderr.startswith("3 comments, 2 flagged (66.7%)")


def test_mistakes_are_explained_and_write_nothing(classify, file, tmp_path):
    before = file.read_bytes()
    assert "would replace the input" in classify(file, "-o", file)
    assert "give it to --text" in classify(RUDE)
    assert "The columns are: 'no'," in classify(file, "--column", "isi", "-o", tmp_path / "a.csv")
    assert (list(tmp_path.iterdir()), file.read_bytes()) == ([file], before)


def test_a_closed_pipe_ends_the_command_quietly(tmp_path):
    (tmp_path / "a.txt").write_text(f"{KIND}\n" * 20_000)
    command = [sys.executable, "-m", "tirai_cli", "classify", tmp_path / "a.txt"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert json.loads(process.stdout.readline())["text"] == KIND
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_terminal_shows_a_progress_bar(file, tmp_path):
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "tirai_cli", "classify", file, "-o", tmp_path / "a.csv"]
    subprocess.run(command, stderr=terminal, check=True, env=os.environ | {"TERM": "xterm"})
    shown = os.read(screen, 65536).decode(errors="replace")
    os.close(screen), os.close(terminal)
    assert "3 comments " in shown
    assert "100%" in shown
