"""`tirai reproduce`, from the command to its files."""

import json

import pytest
from matplotlib.image import imread

from tirai_cli.main import main
from tirai_training.recipes import RECIPES, datasets
from tirai_training.recipes.papers.bilstm_oversampling import train_pipeline

ROWS = dict(zip(RECIPES, (18, 12, 9, 4, 8), strict=True))


def reproduce(*arguments):
    """The command's exit code or error message."""
    with pytest.raises(SystemExit) as end:
        main(["reproduce", *map(str, arguments)])
    return end.value.code


def results(folder):
    return json.loads((folder / "results.json").read_text())


def labelled(folder, hateful=150, heading="Hate", yes="1"):
    rows = [f"dasar goblok {n};{yes}" for n in range(hateful)]
    rows += [f"videonya bagus {n};0" for n in range(300)]
    (folder / "mine.csv").write_text("\n".join([f"komentar;{heading}", *rows]), "utf-8-sig")
    return folder / "mine.csv"


@pytest.mark.parametrize("name", RECIPES)
def test_a_quick_run_writes_figures_stand_ins_and_plots(name, quick_run):
    folder = quick_run(name)
    found, table = results(folder), (folder / "table.md").read_text()
    assert found["quick"] and len(found["rows"]) == ROWS[name]
    assert max(row["ours"]["auc"] for row in found["rows"]) > 60
    assert found["stand_ins"] and all(each["used"] in table for each in found["stand_ins"])
    for row in found["rows"]:
        assert all(str(figure) in table for figure in row["published"].values())
    for plot in ("confusion", "roc", "learning"):
        assert imread(folder / f"{plot}.png").std() > 0.01


def test_every_youtube_comment_is_counted(quick_run):
    total = len(datasets.youtube_comments(quick=True))
    for row in results(quick_run("lstm-youtube"))["rows"]:
        assert sum(row["counts"].values()) == total


def test_list_names_every_recipe(capsys):
    assert not reproduce("--list")
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == list(RECIPES)


def test_a_recipe_runs_on_a_users_file(tmp_path, corpora):
    assert not reproduce("lstm-youtube", "--quick", "--data", labelled(tmp_path), "-o", tmp_path)
    found = results(tmp_path)
    assert (found["data"], found["facts"]["rows"]) == ("mine.csv", 450)
    assert found["rows"][-1]["confusion"] == [[60, 0], [0, 30]]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"heading": "nilai"}, "komentar, nilai"),
        ({"yes": "mungkin"}, "mungkin"),
        ({"hateful": 3}, "has 3 and 300"),
    ],
)
def test_a_bad_file_is_explained(tmp_path, fault, message):
    file = labelled(tmp_path, **fault)
    assert message in reproduce("svm-synonyms", "--data", file, "-o", tmp_path)


def test_an_unknown_recipe_or_missing_corpora_are_explained(tmp_path, monkeypatch):
    assert "smote-classics" in reproduce("smote")
    monkeypatch.setenv("TIRAI_CORPORA", str(tmp_path))
    assert "tirai corpora download" in reproduce("smote-classics", "--quick", "-o", tmp_path)


def test_the_first_papers_pipeline_judges_raw_text(corpora):
    classify = train_pipeline(["dasar goblok", "videonya bagus"] * 150, [1, 0] * 150, quick=True)
    rude, kind, _ = classify(["RT Dasar GOBLOK!", "videonya bagus 👍", ""])
    assert rude > 0.5 > kind


def test_a_file_without_words_is_explained(tmp_path, corpora):
    (tmp_path / "emoji.csv").write_text("text,hate\n" + "😡,1\n👍,0\n" * 25, "utf-8")
    arguments = "--quick", "--data", tmp_path / "emoji.csv", "-o", tmp_path
    assert "has 0 and 0" in reproduce("bilstm-oversampling", *arguments)
    assert "No word is left" in reproduce("smote-classics", *arguments)
