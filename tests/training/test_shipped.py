"""Holds the shipped weights to the figures in docs/model.md."""

import json

import pytest

import tirai
from tirai.model import load_model
from tirai_training import metrics, written
from tirai_training.evaluation import Evaluation

CASES = (written.HELD_OUT / "cases.jsonl").read_text(encoding="utf-8").strip().split("\n")
AT_MOST = {
    "yt-agri: flagged": 1.15,
    "Harmless, other languages: flagged": 1,
    "seahatecheck: mentions flagged": 2.5,
}
AT_LEAST = {
    "Fresh cases: right": 98.5,
    "seahatecheck: balanced accuracy": 69.5,
    "test0 without opinion rows: hate F1": 82,
    "test0: abusive F1": 89,
    "Instagram: abusive F1": 88.5,
    "New source and brands, corpus labels: gambling F1": 91,
    "New source and brands, model labels: gambling F1": 95,
    "test0 hate, target: macro-F1": 78,
    "test0 hate, categories: macro-F1": 78.5,
    "test0 hate, level: macro-F1": 71,
}


@pytest.mark.parametrize("case", list(map(json.loads, CASES)), ids=lambda case: case["kind"])
def test_a_known_case(case):
    (verdict,) = tirai.classify([case["text"]])
    assert case["expect"] in {"flagged" if verdict.flagged else "clean", *verdict.labels}


@pytest.mark.parametrize(
    "frame", ["like ke {}", "mantap bang videonya di menit ke {}", "harganya {} ribu", "{}"]
)
def test_no_number_is_an_advert(frame):
    texts = list(map(frame.format, range(1000)))
    verdicts = tirai.classify(texts)
    assert [text for text, each in zip(texts, verdicts, strict=True) if each.flagged] == []


@pytest.mark.parametrize(
    "text", ["otak", "leher", "pokok", "biksu", "kuburan", "lukman", "salam dari rudi17 bang"]
)
def test_a_word_that_is_common_in_hate_or_spam_is_harmless_alone(text):
    assert not tirai.classify([text])[0].flagged


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("baru gabung M E L A T I T O T O langsung jp", ["gambling"]),
        ("wd lancar tiap hari di 𝐊𝐀𝐌𝐁𝐎𝐉𝐀𝟕𝟕", ["gambling"]),
        ("salam dari 𝐒𝐔𝐑𝐀𝐁𝐀𝐘𝐀 bang", []),
        ("ayo dukung P E R S I B juara", []),
    ],
)
def test_a_dressed_up_name_is_an_advert_only_if_it_is_a_brand(text, labels):
    assert list(tirai.classify([text])[0].labels) == labels


@pytest.mark.parametrize(
    ("hateful", "harmless"),
    [
        ("usir {}", "jangan usir {}"),
        ("{} bodoh semua", "{} tidak bodoh"),
        ("{} bukan manusia", "{} juga manusia"),
        ("saya benci {}", "jangan benci {}"),
        ("{} sampah", "jangan samakan {} dengan monyet"),
    ],
)
def test_a_short_statement_turns_on_its_negation(hateful, harmless):
    groups = ["orang madura", "orang papua", "orang kristen", "muslim", "perempuan", "waria"]
    assert all("hate" in each.labels for each in tirai.classify(map(hateful.format, groups)))
    assert not any(each.flagged for each in tirai.classify(map(harmless.format, groups)))


def test_the_figures(corpora, monkeypatch):
    monkeypatch.setattr(metrics, "RESAMPLES", 2)
    figures = {each.measure: each.value for each in Evaluation(load_model()).everything()}
    assert {name: figures[name] for name in AT_MOST if figures[name] > AT_MOST[name]} == {}
    assert {name: figures[name] for name in AT_LEAST if figures[name] < AT_LEAST[name]} == {}
    disguised = [value for name, value in figures.items() if name.startswith("Disguised")]
    assert len(disguised) == 11
    assert min(disguised) >= figures["test0 without opinion rows: hate F1"] - 3
