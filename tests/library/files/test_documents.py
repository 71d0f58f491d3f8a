"""JSON and JSON Lines."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tirai.files import FileError, documents, open_table


def read(text, name="a.json", **options):
    with open_table(text.encode(), name, **options) as table:
        return [(table.text(row), row) for row in table]


@pytest.mark.parametrize(
    "text",
    [
        '[{"text": "satu"}, {"text": "dua"}]',
        '\ufeff{"text": "satu"}\r\n\r\n{"text": "dua"}',
        '{\n"text": "satu"\n}\n{\n"text": "dua"\n}',
        '["satu", "dua",]',
        '{"texts": ["satu", "dua"]}',
        '{"count": 2, "comments": [{"text": "satu"}, {"text": "dua"}], "next": null}',
        '{"message": "ok", "data": [{"text": "satu"}, {"text": "dua"}]}',
        '{"data": [{"text": "satu"}]}\n{"data": [{"text": "dua"}]}',
        '{"hasil": {"daftar": [{"komentar": "satu"}, {"komentar": "dua"}]}}',
        '{"id": {"0": 1, "1": 2}, "text": {"0": "satu", "1": "dua"}}',
        '{"id": [1, 2], "komentar": ["satu", "dua"]}',
        '{"a": {"text": "satu"}, "b": {"text": "dua"}}',
        '{"items": [{"snippet": {"textOriginal": "satu"}}, {"snippet": {"textOriginal": "dua"}}]}',
        '{"text": "satu", "comments": []}\n{"text": "dua", "comments": [{"text": "tiga"}]}',
    ],
)
@pytest.mark.parametrize("name", ["a.json", None])
def test_the_usual_shapes(text, name):
    assert [text for text, _ in read(text, name)] == ["satu", "dua"]


def test_values_keep_their_types():
    record = {"id": 2**70, "text": 123, "user": {"name": "Sari"}, "tags": ["a"]}
    assert read(json.dumps([record])) == [("123", record)]


def test_nan_and_half_an_emoji_become_values_that_can_be_written():
    assert read(r'[{"text": "a\ud83d b\ude00 \ud83d\ude00", "n": NaN}]')[0][1] == {
        "text": "a\ufffd b\ufffd 😀",
        "n": None,
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"text": "a"}\n' * 30_000 + '{"text": \n', "line 30001 is not valid"),
        ('[{"text": "a"},\n{"text": "b', "line 2 is not valid JSON: unterminated string"),
        ('[{"text": "a"}', "expecting ',' or ']'"),
        ("[" * 100_000, "too deep"),
        ('{"a":' * 100_000, "too deep"),
    ],
    ids=["late", "cut", "unclosed", "deep-list", "deep-object"],
)
def test_broken_json_is_named_with_its_line(text, cause):
    with pytest.raises(FileError, match=cause):
        read(text)


value = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-1e30, 1e30) | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2),
    max_leaves=4,
)


@given(
    st.lists(st.fixed_dictionaries({"text": st.text(), "other": value}), max_size=4),
    st.integers(1, 9),
    st.booleans(),
)
def test_a_chunk_may_end_anywhere(monkeypatch, records, chunk, lines):
    monkeypatch.setattr(documents, "CHUNK", chunk)
    text = "\n".join(map(json.dumps, records)) if lines else json.dumps(records, indent=1)
    assert [row for _, row in read(text)] == records
