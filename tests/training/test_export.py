import fasttext
import numpy as np
import pytest
import torch

from tirai.bundle import SHIPPED, Bundle
from tirai.model import Model
from tirai.subwords import ngram_buckets
from tirai_training import export, fitting, teachers
from tirai_training.ragged import numbered

TEXTS = ["dasar goblok lu", "mantap", "zxqwv 𝐌𝐀𝐖𝐀𝐑𝟖𝟖 🐷 kata yang belum pernahterlihat"]


def test_torch_and_onnx_agree_there_and_back():
    shipped = Bundle.read(SHIPPED)
    network, model = export.to_network(shipped), Model(shipped)
    in_torch = teachers.bilstm_logits(network, numbered(map(model.encoder.tokens, TEXTS)))
    again = Model(export.to_bundle(network, shipped.manifest["text"]))
    np.testing.assert_allclose(in_torch, again.logits(TEXTS), atol=1e-3)
    rude = TEXTS[:1]  # which the shipped model's screen passes
    np.testing.assert_allclose(again.logits(rude), model.logits(rude), atol=1e-3)


def test_n_grams_fall_in_the_buckets_that_fasttext_uses(tmp_path):
    corpus = tmp_path / "corpus.txt"
    corpus.write_text("satu dua tiga\n" * 20)
    model = fasttext.train_unsupervised(
        str(corpus), dim=4, bucket=997, minn=3, maxn=5, epoch=1, thread=1, verbose=0
    )
    words = ["a", "ab", "terlihat"]
    theirs = [(model.get_subwords(word)[1] - len(model.words)).tolist() for word in words]
    buckets, counts = ngram_buckets(words, 997)
    assert [each.tolist() for each in np.split(buckets, counts.cumsum()[:-1])] == theirs


def test_an_unknown_label_teaches_nothing():
    logits = torch.zeros(1, 14, requires_grad=True)
    targets = torch.full((1, 14), torch.nan)
    targets[0, 1] = 1
    fitting.masked_loss(logits, targets).backward()
    assert logits.grad[0].tolist() == pytest.approx([0, -0.5] + [0] * 12)
