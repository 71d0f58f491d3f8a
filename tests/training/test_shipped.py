"""Holds the shipped weights to the figures in docs/model.md."""

import json

import pytest

import tirai
from tirai.model import load_model
from tirai_training import metrics, written
from tirai_training.evaluation import Evaluation

CASES = (written.HELD_OUT / "cases.jsonl").read_text(encoding="utf-8").strip().split("\n")
AT_MOST = {
    "yt-agri: flagged": 1.25,
    "Harmless, other languages: flagged": 1,
    "seahatecheck: mentions flagged": 3,
}
AT_LEAST = {
    "Fresh cases: right": 98,
    "seahatecheck: balanced accuracy": 69.5,
    "test0 without opinion rows: hate F1": 83,
    "test0: abusive F1": 90,
    "Instagram: abusive F1": 89.5,
    "New source and brands, corpus labels: gambling F1": 90,
    "New source and brands, model labels: gambling F1": 94,
    "test0 hate, target: macro-F1": 79,
    "test0 hate, categories: macro-F1": 80,
    "test0 hate, level: macro-F1": 76,
}


@pytest.mark.parametrize("case", list(map(json.loads, CASES)), ids=lambda case: case["kind"])
def test_a_known_case(case):
    (verdict,) = tirai.classify([case["text"]])
    assert case["expect"] in {"flagged" if verdict.flagged else "clean", *verdict.labels}


def test_the_figures(corpora, monkeypatch):
    monkeypatch.setattr(metrics, "RESAMPLES", 2)
    figures = {each.measure: each.value for each in Evaluation(load_model()).everything()}
    assert {name: figures[name] for name in AT_MOST if figures[name] > AT_MOST[name]} == {}
    assert {name: figures[name] for name in AT_LEAST if figures[name] < AT_LEAST[name]} == {}
    disguised = [value for name, value in figures.items() if name.startswith("Disguised")]
    assert len(disguised) == 11
    assert min(disguised) >= figures["test0 without opinion rows: hate F1"] - 3.5
