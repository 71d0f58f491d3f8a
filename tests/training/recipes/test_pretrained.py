"""The real loading code, on stand-ins: a tiny BERT, tiny fastText vectors and t5-small."""

import fasttext
import numpy as np
import pytest

from tirai.errors import TiraiError
from tirai_training.recipes import pretrained
from tirai_training.recipes.word_vectors import FastText


def test_bert_gives_each_token_a_vector_whatever_shares_its_batch(tmp_path):
    from transformers import BertConfig, BertModel, BertTokenizer

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "dasar", "bodoh", "##nya"]
    BertTokenizer({word: n for n, word in enumerate(words)}).save_pretrained(tmp_path)
    sizes = {"hidden_size": 12, "intermediate_size": 8, "num_hidden_layers": 1}
    BertModel(BertConfig(vocab_size=len(words), **sizes)).save_pretrained(tmp_path)

    bert = pretrained.Bert(str(tmp_path), tmp_path / "checkpoints")
    texts = bert.sequences(["dasar bodohnya", "bodoh", ""])
    assert texts.lengths.tolist() == [5, 3, 2]
    assert np.allclose(texts.means()[1], bert.words(["bodoh"])[0], atol=0.02)
    assert not np.allclose(texts.means()[0], texts.means()[1], atol=0.02)


def test_a_translator_translates(tmp_path):
    translator = pretrained.load(
        lambda n: pretrained.Translator(n, tmp_path), None, "google-t5/t5-small"
    )
    if translator is None:
        pytest.skip("needs google-t5/t5-small from the model hub")
    texts = [f"translate English to German: {text}" for text in ("The house is small.", "Thanks.")]
    house, thanks = translator(texts)
    assert "Haus" in house and "Dank" in thanks


def test_a_text_that_is_lost_in_translation_stays_as_it_was():
    def there(texts):
        return [{"gak tau": "no idea", "": "Hello"}.get(text, "?") for text in texts]

    def back(texts):
        return [{"no idea": "tidak tahu", "Hello": "Halo"}.get(text, " ") for text in texts]

    assert pretrained.back_translate(["gak tau", "wkwk", ""], there, back) == [
        "tidak tahu",
        "wkwk",
        "",
    ]


def test_fasttext_vectors_load_from_a_file_and_cover_unseen_words(tmp_path):
    (tmp_path / "texts").write_text("dasar bodoh kamu\n" * 20)
    small = {"dim": 8, "bucket": 100, "thread": 1, "verbose": 0}
    model = fasttext.train_unsupervised(str(tmp_path / "texts"), **small)
    model.save_model(str(tmp_path / "model.bin"))
    texts = FastText.open(str(tmp_path / "model.bin")).sequences(["bodohnya"])
    assert np.array_equal(texts.means()[0], model.get_word_vector("bodohnya"))


def test_a_default_gives_way_to_the_next_but_a_choice_does_not(tmp_path, capsys):
    missing = str(tmp_path / "missing.bin")
    assert pretrained.load(FastText.open, None, missing) is None
    assert "stand-in" in capsys.readouterr().err
    with pytest.raises(TiraiError, match="Cannot load .*missing.bin"):
        pretrained.load(FastText.open, missing)
