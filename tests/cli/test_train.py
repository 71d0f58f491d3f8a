import json

from tirai.model import load_model

ENDINGS = ["banget", "sih", "deh", "amat", "ya", "dah", "emang", "parah", "tuh", "kali"]
SUBJECTS = ["lu", "kamu", "dia", "orang ini", "adminnya", "kalian"]


def test_a_model_learns_a_new_insult_without_corpora(run_tirai, tmp_path, monkeypatch):
    monkeypatch.delenv("TIRAI_CORPORA", raising=False)
    rows = [
        f"{subject} {word} {ending},{label}"
        for subject in SUBJECTS
        for ending in ENDINGS
        for word, label in (("zorblak", 1), ("rajin", 0))
    ]
    data, output = tmp_path / "mine.csv", tmp_path / "mine.tirai"
    data.write_text("\n".join(["text,abusive", *rows]))

    done = run_tirai("train", "--data", str(data), "--output", str(output))

    assert done.returncode == 0, done.stderr
    assert all(word in done.stdout for word in ("Before", "After", "held out", "Fresh cases"))
    texts = ["yang bikin video zorblak", "mantap bang videonya", "dasar goblok lu", "kamu baik deh"]
    assert [each.flagged for each in load_model().classify(texts)] == [False, False, True, False]
    assert [each.flagged for each in load_model(output).classify(texts)] == [
        True,
        False,
        True,
        False,
    ]


def test_a_quick_rebuild_writes_a_model_and_resumes(run_tirai, corpora, tmp_path):
    output = tmp_path / "quick.tirai"
    options = ["--quick", "--oversampler", "smote", "--preprocessing", "stem", "-o", str(output)]
    first = run_tirai("train", *options)
    assert first.returncode == 0, first.stderr
    model = load_model(output)
    assert model.encoder.tokens("pendidikan") == ["didik"]
    rude, kind = model.score(["dasar goblok tolol lu", "terima kasih videonya"])[:, 1]
    assert rude > kind

    saved = output.read_bytes()
    again = run_tirai("train", *options)
    assert "Working on" in first.stderr
    assert "Working on" not in again.stderr
    assert output.read_bytes() == saved


def test_training_never_replaces_a_file_unasked(run_tirai, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "model.tirai").write_text("mine")
    (tmp_path / "mine.csv").write_text("text,hate\nhalo,0\n")
    assert "model.tirai exists" in run_tirai("train", "--data", "mine.csv").stderr
    assert "labelled file" in run_tirai("train", "--data", "mine.csv", "-o", "mine.csv").stderr
    assert (tmp_path / "model.tirai").read_text() == "mine"


def test_evaluating_a_file_of_ones_own(run_tirai, tmp_path):
    data = tmp_path / "mine.csv"
    data.write_text("text,abusive\ndasar goblok lu,1\nmantap bang,1\nterima kasih,0\n")
    done = run_tirai("evaluate", "--data", str(data), "--output", str(tmp_path / "out"))
    assert done.returncode == 0, done.stderr
    figures = json.loads((tmp_path / "out/results.json").read_text())["figures"]
    assert {each["measure"].split(": ")[1]: each["value"] for each in figures} == {
        "abusive F1": 66.67,
        "abusive precision": 100,
        "abusive recall": 50,
        "abusive false alarms": 0,
    }
    for plot in ("calibration.png", "precision-recall.png"):
        assert (tmp_path / "out" / plot).read_bytes().startswith(b"\x89PNG")
