"""Adapts a trained model to a user's labels, with no corpora."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tirai.bundle import Bundle
from tirai.encoder import Encoder
from tirai.errors import TiraiError
from tirai.model import Model
from tirai.verdict import HEADS
from tirai_training import export, written
from tirai_training.augment import Augmenter
from tirai_training.evaluation import Evaluation
from tirai_training.examples import Example, in_share
from tirai_training.fitting import Epoch, Schedule, fit
from tirai_training.metrics import Figure
from tirai_training.oversampling import oversampled

CHECKED_SHARE = 0.2
FEWEST_CHECKED = 10
FEWEST_DRAWN = 600  # of the user's comments an epoch, with repeats
REHEARSED = 6000  # of our own sentences an epoch
MOST_NEW_WORDS = 5000
SCHEDULE = Schedule(epochs=4, batch=64, rate=3e-4, table_rate=0.5, dropout=0.0)


@dataclass(frozen=True)
class Adaptation:
    bundle: Bundle
    before: list[Figure]
    after: list[Figure]


def adapt(base: Bundle, examples: Sequence[Example], oversampler: str = "none") -> Adaptation:
    """The model learns from every example.

    The figures on the user's comments come from a trial model, on a fifth that it did not see.
    """
    checked = [each for each in examples if in_share(each.text, CHECKED_SHARE)]
    others = [each for each in examples if not in_share(each.text, CHECKED_SHARE)]
    bundle = _trained(base, examples, oversampler)
    old, new = Evaluation(Model(base)), Evaluation(Model(bundle))
    if len(checked) >= FEWEST_CHECKED and others:
        trial = Evaluation(Model(_trained(base, others, oversampler)))
        name = "Your comments, held out"
    else:
        trial, checked, name = new, list(examples), "Your comments, as learnt (too few to hold out)"
    return Adaptation(
        bundle,
        before=[*old.labelled(name, checked), *old.general()],
        after=[*trial.labelled(name, checked), *new.general()],
    )


def _trained(base: Bundle, examples: Sequence[Example], oversampler: str) -> Bundle:
    """Rehearsing the base model's own answers keeps what the user's labels do not touch."""
    model, rng = Model(base), random.Random(0)
    sentences = [written.filled(each, rng) for each in written.examples()]
    rehearsed = _completed(model, [Example(each.text, "rehearsed") for each in sentences])
    own = _completed(model, [each for each in examples if model.encoder.tokens(each.text)])
    if not own:
        raise TiraiError("None of the labelled comments has a word or emoji that Tirai can read.")
    copies = max(1, FEWEST_DRAWN / len(own))
    mix = [replace(each, weight=REHEARSED / len(rehearsed)) for each in rehearsed]
    mix += [replace(each, weight=copies) for each in own]

    wider = _with_words_of(base, model.encoder, [each.text for each in own])
    network = export.to_network(wider)
    augmenter = Augmenter(Encoder(wider).tokens, mix, {}, swap_names=False)

    def draw(rng: random.Random) -> Epoch:
        return oversampled(augmenter.draw(mix, rng), oversampler, network)

    fit(network, draw, SCHEDULE)
    return export.to_bundle(network, wider.manifest["text"], base.manifest["thresholds"])


def _completed(model: Model, examples: Sequence[Example]) -> list[Example]:
    """Where an example has no label, the model's own score stands in."""
    rows = model.score(each.text for each in examples).tolist()
    return [
        replace(example, labels=dict(zip(HEADS, row, strict=True)) | dict(example.labels))
        for example, row in zip(examples, rows, strict=True)
    ]


def _with_words_of(base: Bundle, encoder: Encoder, texts: Sequence[str]) -> Bundle:
    """Unseen words get rows of their own, starting from the vectors of their n-grams."""
    tables = base.manifest["text"]
    tokens = Counter(token for text in texts for token in encoder.tokens(text))
    new = [word for word, _ in tokens.most_common() if word not in encoder.lexicon.index]
    new = [word for word in new if encoder.tokens(word) == [word]][:MOST_NEW_WORDS]
    encoded = encoder.encode(new)
    vectors, scales = export.quantised(encoded.table[encoded.rows])
    manifest = base.manifest.copy()
    manifest["text"] = tables.copy()
    manifest["text"]["vocabulary"] = tables["vocabulary"] + new
    at = len(tables["vocabulary"])
    return Bundle(
        manifest,
        np.insert(base.vectors, at, vectors, axis=0),
        np.insert(base.scales, at, scales, axis=0),
        base.network,
    )
