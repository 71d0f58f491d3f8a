import pytest

from tirai.errors import TiraiError
from tirai_training import user_labels

RUDE = {"hate": 0, "abusive": 1, "gambling": 0}
CLEAN = {"hate": 0, "abusive": 0, "gambling": 0}


def labels(tmp_path, content, name="mine.csv", **options):
    (tmp_path / name).write_text(content, encoding="utf-8")
    return [each.labels for each in user_labels.read(tmp_path / name, **options)]


def test_a_column_a_label_with_blanks_unknown(tmp_path):
    content = "Komentar;HS;Abusive;judol\nbego lu;;ya;0\nhalo;0.0;FALSE;\nbelum;;;\n"
    assert labels(tmp_path, content) == [{"abusive": 1, "gambling": 0}, {"hate": 0, "abusive": 0}]


def test_labels_by_name(tmp_path):
    assert labels(tmp_path, "text,label\nbego lu,Abusive\nhalo,clean\n") == [RUDE, CLEAN]
    lines = '{"text": "bego lu", "labels": ["abusive"]}\n{"text": "halo", "labels": []}\n'
    assert labels(tmp_path, lines, "mine.jsonl") == [RUDE, CLEAN]


def test_a_corrected_export_keeps_its_clean_comments(tmp_path):
    content = "text,flagged,labels,score_hate\nbego lu,TRUE,hate abusive,0.9\nhalo,FALSE,,0.0\n"
    assert labels(tmp_path, content) == [RUDE | {"hate": 1}, CLEAN]


def test_a_yes_or_no_column_needs_its_meaning(tmp_path):
    content = "text,label\nbego lu,1\nhalo,0\n"
    assert labels(tmp_path, content, label="abusive") == [{"abusive": 1}, {"abusive": 0}]
    with pytest.raises(TiraiError, match="--label abusive"):
        labels(tmp_path, content)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text,hate\nhalo,0\nhai,mungkin\n", "comment 2: hate is 'mungkin'"),
        ("text,label\nhalo,positif\n", "the label is 'positif'"),
        ("text,likes\nhalo,3\n", "Its columns are text, likes"),
    ],
)
def test_bad_labels_are_named(tmp_path, content, message):
    with pytest.raises(TiraiError, match=message):
        labels(tmp_path, content)
