"""Builds a model from the corpora, in stages that are kept on disk so that a run can resume."""

import logging
import random
import sys
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from joblib import cpu_count
from numpy.typing import NDArray

from tirai.bundle import Bundle
from tirai.words import TextTables
from tirai_training import calibration, distil, export, mentions, tables, teachers, vectors
from tirai_training.augment import Augmenter
from tirai_training.examples import Example
from tirai_training.fitting import Draw, Schedule, fit, lessons
from tirai_training.mix import Mix
from tirai_training.network import Network
from tirai_training.oversampling import oversampled
from tirai_training.plans import Plan
from tirai_training.ragged import Numbered, numbered
from tirai_training.recipes.checkpoints import remember, stamp
from tirai_training.recipes.preprocessing import preprocessor
from tirai_training.screen import screened
from tirai_training.tables import DRESS_MARKS, Tokeniser

if TYPE_CHECKING:
    from tirai_training.transformer import Transformer

log = logging.getLogger(__name__)

Logits = NDArray[np.float32]

NEIGHBOURED_WORDS = 20_000
WORDS_A_SENTENCE = 60  # in masked-word training


@dataclass
class Rebuild:
    """A stage's checkpoint is named after all that it depends on, so none is ever stale."""

    mix: Mix
    plan: Plan
    checkpoints: Path

    def model(self) -> Bundle:
        """The student, calibrated, and screened on what it learnt from, noised copies too."""
        bundle = calibration.calibrated(self.student(), self.tables, self.mix)
        noised = map(" ".join, self._labelled(random.Random(0)).sentences)
        texts = [*(each.text for each in self.transfer_set + self.mix.contrasts), *noised]
        return screened(bundle, texts)

    def student(self) -> Network:
        plan = self.plan

        def bundle() -> Bundle:
            taught = distil.taught(self.transfer_set, self.ensemble())
            draw = self._draw(taught + list(map(copy, self.mix.contrasts)))
            network = self._bilstm(draw, plan.units, plan.schedule, 0, plan.oversampler)
            _fit(network, draw, plan.polish, 1, plan.oversampler)
            return export.to_bundle(network, self.tables)

        return export.to_network(self._stage("the student", bundle, plan, repr(self.mix.contrasts)))

    def ensemble(self) -> Logits:
        """The teachers' logits for the transfer set. A transformer counts as all the BiLSTMs do."""
        logits: Logits = np.mean(
            list(map(self.bilstm_teacher, range(self.plan.bilstm_teachers))), 0
        )
        return (logits + self.transformer_teacher()) / 2 if self.plan.transformer else logits

    def bilstm_teacher(self, seed: int) -> Logits:
        def logits() -> Logits:
            network = self._bilstm(self._labelled, 128, self.plan.teacher_schedule, seed)
            return teachers.bilstm_logits(network, self.asked)

        return self._teacher(f"BiLSTM teacher {seed}", logits, self.plan.teacher_schedule)

    def transformer_teacher(self) -> Logits:
        def logits() -> Logits:
            drawn = lessons(self._labelled, self.plan.transformer_epochs, 0, _workers())
            transformer = self.transformer()
            torch.manual_seed(0)
            transformer.learn_labels(drawn)
            return transformer.logits(self.asked)

        return self._teacher("transformer teacher", logits, self.plan.transformer_epochs)

    def transformer(self) -> Transformer:
        """After masked-word training on the mix."""
        from tirai_training.transformer import Transformer

        assert self.plan.transformer
        transformer = Transformer(self.plan.transformer, self.tables["vocabulary"])

        def state() -> dict[str, Logits]:
            size = WORDS_A_SENTENCE
            cut = (s[at : at + size] for s in self._sentences for at in range(0, len(s), size))
            transformer.learn_words(numbered(cut), self.plan.masked_epochs)
            return {name: each.cpu().numpy() for name, each in transformer.state_dict().items()}

        arrays = self._stage("masked words", state, self._adapted)
        transformer.load_state_dict({name: torch.tensor(each) for name, each in arrays.items()})
        return transformer

    @cached_property
    def tables(self) -> TextTables:
        texts = [e.text for e in self.mix.train for _ in range(distil.treatment(e).vocabulary)]
        keep = [example.text for example in self.mix.train if example.source == "written"]
        built = tables.build_tables(texts, keep, self.plan.vocabulary)
        if self.plan.preprocessing:
            built["rewrites"] = tables.rewrites(built, preprocessor(self.plan.preprocessing))
        return built

    @cached_property
    def tokens(self) -> Tokeniser:
        return tables.tokeniser(self.tables)

    @cached_property
    def vectors(self) -> NDArray[np.float32]:
        def learn() -> NDArray[np.float32]:
            return vectors.learn(
                self._sentences,
                tables.unmasked(self.tables["vocabulary"]),
                dimensions=self.plan.dimensions,
                buckets=self.plan.buckets,
                epochs=self.plan.vector_epochs,
                threads=cpu_count(),
            )

        return self._stage("word vectors", learn, self._shape)

    @cached_property
    def transfer_set(self) -> list[Example]:
        """The mix, unlabelled copies of it, and each word alone."""
        copies = self.mutants() + (self.reworded() if self.plan.transformer else [])
        words = list(filter(str.isalpha, self.tables["vocabulary"]))
        return self._passages + [Example(text, "copy") for text in copies + words]

    def mutants(self) -> list[str]:
        def texts() -> list[str]:
            words = self.tables["vocabulary"][:NEIGHBOURED_WORDS]
            near = distil.neighbours(words, self.vectors[: len(words)])
            return list(distil.mutants(self._parents, near, self.plan.copies))

        return self._stage("mutants", texts, self._shape, self.plan.copies)

    def reworded(self) -> list[str]:
        def texts() -> list[str]:
            parents = numbered(random.Random(0).choices(self._parents, k=self.plan.copies))
            words = list(filter(str.isalpha, self.tables["vocabulary"]))
            return self.transformer().reworded(parents, words)

        return self._stage("reworded copies", texts, self._adapted, self.plan.copies)

    @cached_property
    def asked(self) -> Numbered:
        return numbered(self.tokens(example.text) for example in self.transfer_set)

    def _bilstm(
        self, draw: Draw, units: int, schedule: Schedule, seed: int, sampler: str = "none"
    ) -> Network:
        torch.manual_seed(seed)
        network = Network(self.vectors, self.tables["vocabulary"], units)
        _fit(network, draw, schedule, seed, sampler)
        return network

    def _draw(self, examples: list[Example]) -> Draw:
        augmenter = Augmenter(self.tokens, examples, self.mix.respellings)
        return partial(augmenter.draw, distil.scaled(examples, self.plan.epoch))

    @cached_property
    def _labelled(self) -> Draw:
        return self._draw(distil.weighted(self.mix.train))

    @cached_property
    def _passages(self) -> list[Example]:
        return distil.passages(self.mix.train)

    @cached_property
    def _parents(self) -> list[list[str]]:
        """The words of the texts that are copied, and of some of those with a group put in."""
        texts = distil.parents(self._passages)
        texts += [each.text for each in mentions.with_groups(dict.fromkeys(texts[::3]))]
        words = {
            text: [w for w in self.tokens(text) if w not in DRESS_MARKS] for text in set(texts)
        }
        return [words[text] for text in texts if words[text]]

    @cached_property
    def _sentences(self) -> list[list[str]]:
        sentences = [self.tokens(example.text) for example in distil.filled(self.mix.train, 1)]
        random.Random(0).shuffle(sentences)
        return sentences

    @cached_property
    def _data(self) -> str:
        data = repr([(each.text, each.labels) for each in self.mix.train])
        return stamp(data, self.plan.vocabulary, self.plan.preprocessing, tables.PATTERNS)

    @property
    def _shape(self) -> tuple[int, ...]:
        return self.plan.dimensions, self.plan.buckets, self.plan.vector_epochs

    @property
    def _adapted(self) -> tuple[str, int] | None:
        plan = self.plan
        return (plan.transformer, plan.masked_epochs) if plan.transformer else None

    def _teacher(self, name: str, logits: Callable[[], Logits], cause: Any) -> Logits:
        plan = self.plan
        return self._stage(name, logits, self._shape, self._adapted, plan.copies, plan.epoch, cause)

    def _stage[T](self, name: str, compute: Callable[[], T], *causes: Any) -> T:
        file = self.checkpoints / f"{name.replace(' ', '-')}-{stamp(self._data, causes)}"
        log.info("%s: %s", "Already done" if file.exists() else "Working on", name)
        return remember(file, compute)


def _fit(network: Network, draw: Draw, schedule: Schedule, seed: int, sampler: str) -> None:
    workers = _workers() if sampler == "none" else 0  # a sampler reads the changing network
    fit(network, lambda rng: oversampled(draw(rng), sampler, network), schedule, seed, workers)


def _workers() -> int:
    """Only a GPU learns faster than one core can draw."""
    return cpu_count() - 1 if torch.cuda.is_available() and sys.platform == "linux" else 0
