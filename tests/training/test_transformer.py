"""The transformer teacher, on an XLM-R of the smallest shape with random weights."""

import random
from dataclasses import replace

import pytest
import torch
from transformers import XLMRobertaConfig, XLMRobertaForMaskedLM, XLMRobertaTokenizer

from tirai_training import transformer
from tirai_training.examples import KINDS, Example, label_array
from tirai_training.fitting import Epoch, lessons
from tirai_training.mix import Mix
from tirai_training.plans import QUICK
from tirai_training.ragged import numbered
from tirai_training.rebuild import Rebuild

WORDS = ["dasar", "goblok", "terima", "kasih", "kasihnya"]
RUDE, KIND = WORDS[:2], WORDS[2:4]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "▁lain", "nya", *("▁" + w for w in WORDS[:4])]
    XLMRobertaTokenizer([(each, -1.0) for each in [*pieces, "<mask>"]]).save_pretrained(tmp_path)
    torch.manual_seed(0)
    shape = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    config = XLMRobertaConfig(vocab_size=len(pieces) + 1, num_hidden_layers=1, **shape)
    XLMRobertaForMaskedLM(config).save_pretrained(tmp_path)
    monkeypatch.setattr(transformer, "LABELLED_RATE", 0.01)
    monkeypatch.setattr(transformer, "MASKED_RATE", 0.005)
    return str(tmp_path)


@pytest.fixture
def teacher(folder):
    return transformer.Transformer(folder, WORDS)


def test_a_rebuild_asks_it_about_its_own_rewordings(folder, tmp_path):
    words = [first + second for first in ("ba", "ki", "mu", "so") for second in ("la", "ri", "tu")]
    kinds = {"dasar goblok": KINDS["insult"], "terima kasih": KINDS["clean"]}
    train = [Example(f"{text} {w}", "yt-", kinds[text]) for text in kinds for w in words] * 4
    plan = replace(QUICK, transformer=folder, epoch=400, copies=30, transformer_epochs=8)
    rebuild = Rebuild(Mix(train, [], [], [], {}), plan, tmp_path / "stages")
    rude = [each.labels == KINDS["insult"] for each in train]
    assert len(rebuild.reworded()) == 30
    assert len(rebuild.ensemble()) == len(rebuild.transfer_set)
    assert (rebuild.transformer_teacher()[: len(train), 1] > 0).tolist() == rude


def test_it_learns_labels_and_answers_in_order(teacher):
    targets = label_array([Example("", "", KINDS[kind]) for kind in ("insult", "clean")])
    teacher.learn_labels(lessons(lambda rng: Epoch([RUDE, KIND], targets), 30, 0))
    abusive = teacher.logits(numbered([KIND, RUDE, ["terima", "kasihnya", "lain"], RUDE]))[:, 1]
    assert (abusive > 0).tolist() == [False, True, False, True]


def test_it_rewords_with_the_words_that_it_has_learnt_to_expect(teacher):
    teacher.learn_words(numbered([RUDE, KIND] * 30), 300)
    asked = random.Random(0).choices([["dasar", "lain"], ["terima", "lain"]], k=200)
    copies = [each.split() for each in teacher.reworded(numbered(asked), WORDS)]
    assert {len(each) for each in copies} == {2}
    changed = [
        copy for copy, old in zip(copies, asked, strict=True) if copy[0] == old[0] != copy[1]
    ]
    changed = [each for each in changed if each[1] != "lain"]
    assert sum(each in (RUDE, KIND) for each in changed) > 0.7 * len(changed) > 10
