import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tirai_training.ragged import Ragged, batches, numbered

ROWS = st.lists(st.lists(st.integers(0, 9), max_size=5), min_size=1, max_size=8)


@given(ROWS, st.data())
def test_taking_rows_is_indexing_a_list(rows, data):
    chosen = data.draw(st.lists(st.integers(0, len(rows) - 1), min_size=1))
    padded = Ragged.of(rows).take(np.array(chosen)).padded(-1)
    assert [row[row >= 0].tolist() for row in padded] == [rows[each] for each in chosen]


@given(st.lists(st.integers(0, 30), max_size=50), st.integers(1, 40), st.booleans())
def test_every_text_with_a_token_is_in_one_batch(lengths, size, tokens):
    groups = batches(np.array(lengths, int), size, tokens=tokens)
    assert sorted(row for group in groups for row in group) == np.flatnonzero(lengths).tolist()
    assert all(0 < len(group) <= size for group in groups)


def test_words_are_numbered_as_they_come():
    words, sentences = numbered([["b", "a"], [], ["a"]])
    assert words == ["b", "a"]
    assert sentences.padded(-1).tolist() == [[0, 1], [-1, -1], [1, -1]]
