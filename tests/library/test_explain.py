import random

import pytest

import tirai
from tirai_training import written


def spans_of(text):
    (verdict,) = tirai.classify([text], explain=True)
    return {text[span["start"] : span["end"]] for span in verdict.spans}


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("😀😀 videonya bagus tapi yang bikin tolol", "tolol"),
        ("videonya bagus tapi lu g o b l o k sih", "g o b l o k"),
        ("terima kasih atas videonya " * 60 + "dasar 𝐛𝐚𝐧𝐠𝐬𝐚𝐭 kau", "𝐛𝐚𝐧𝐠𝐬𝐚𝐭"),
        ("hai \u202eul kolbog rasad", "\u202eul kolbog rasad"),
    ],
)
def test_spans_point_into_the_original_text(text, word):
    found = spans_of(text)
    assert word in found
    assert "videonya" not in found


def test_a_clean_comment_has_no_spans():
    assert tirai.classify(["mantap bang"], explain=True)[0].to_dict()["spans"] == []


def test_deleting_the_spans_lowers_the_score():
    rng = random.Random(1)
    texts = [written.filled(each, rng).text for each in rng.sample(written.examples(), 400)]
    checked = 0
    for text, verdict in zip(texts, tirai.classify(texts, explain=True), strict=True):
        for label in verdict.labels:
            rest = list(text)
            for span in verdict.spans:
                if span["label"] == label:
                    rest[span["start"] : span["end"]] = " " * (span["end"] - span["start"])
            assert tirai.classify(["".join(rest)])[0].scores[label] < verdict.scores[label], text
            checked += 1
    assert checked > 100
