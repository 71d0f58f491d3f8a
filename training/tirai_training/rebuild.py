"""Builds a model from the corpora, in stages that are kept on disk so that a run can resume."""

import logging
import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import torch
from joblib import cpu_count
from numpy.typing import NDArray

from tirai.bundle import Bundle
from tirai.words import STYLED, TextTables
from tirai_training import calibration, distil, export, tables, teachers, vectors
from tirai_training.augment import Augmenter
from tirai_training.examples import Example
from tirai_training.fitting import Epoch, Schedule, fit
from tirai_training.mix import Mix
from tirai_training.network import Network
from tirai_training.oversampling import oversampled
from tirai_training.plans import Plan
from tirai_training.recipes.checkpoints import remember, stamp
from tirai_training.recipes.preprocessing import preprocessor
from tirai_training.tables import Tokeniser

if TYPE_CHECKING:
    from tirai_training.transformer import Transformer

log = logging.getLogger(__name__)

T = TypeVar("T")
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
        return calibration.calibrated(self.student(), self.tables, self.mix)

    def student(self) -> Network:
        plan = self.plan
        examples = distil.taught(self.transfer_set, self.ensemble())
        train = partial(self._bilstm, examples, plan.units, plan.schedule, 0, plan.oversampler)
        return export.to_network(
            self._stage(
                "the student",
                lambda: export.to_bundle(train(), self.tables),
                self._labels,
                plan,
            )
        )

    def ensemble(self) -> Logits:
        """The teachers' logits for the transfer set: a weighted mean of the kinds' means."""
        plan = self.plan
        kinds = [
            (1, [self.tfidf_teacher()]),
            (4, [self.bilstm_teacher(seed) for seed in range(plan.bilstm_teachers)]),
            (5, [self.transformer_teacher(seed) for seed in range(plan.transformer_teachers)]),
        ]
        weights, means = zip(*((w, np.mean(each, 0)) for w, each in kinds if each), strict=True)
        return np.average(means, axis=0, weights=weights).astype(np.float32)

    def tfidf_teacher(self) -> Logits:
        return self._teacher(
            "TF-IDF teacher", lambda: teachers.tfidf_logits(self._draw, self.asked)
        )

    def bilstm_teacher(self, seed: int) -> Logits:
        def logits() -> Logits:
            network = self._bilstm(self._labelled, 128, self.plan.teacher_schedule, seed)
            return teachers.bilstm_logits(network, self.asked)

        return self._teacher(f"BiLSTM teacher {seed}", logits, self.plan.teacher_schedule)

    def transformer_teacher(self, seed: int) -> Logits:
        def logits() -> Logits:
            transformer = self.transformer()
            torch.manual_seed(seed)
            transformer.learn_labels(self._draw, self.plan.transformer_epochs, seed)
            return transformer.logits(self.asked)

        causes = self.plan.transformer, self.plan.masked_epochs, self.plan.transformer_epochs
        return self._teacher(f"transformer teacher {seed}", logits, causes)

    def transformer(self) -> "Transformer":
        """After masked-word training on the mix."""
        from tirai_training.transformer import Transformer

        transformer = Transformer(self.plan.transformer, self._sentences)

        def state() -> dict[str, Logits]:
            size = WORDS_A_SENTENCE
            cut = [
                each[at : at + size] for each in self._sentences for at in range(0, len(each), size)
            ]
            transformer.learn_words(cut, self.plan.masked_epochs)
            return {name: each.cpu().numpy() for name, each in transformer.state_dict().items()}

        arrays = self._stage("masked words", state, self.plan.transformer, self.plan.masked_epochs)
        transformer.load_state_dict({name: torch.tensor(each) for name, each in arrays.items()})
        return transformer

    @cached_property
    def tables(self) -> TextTables:
        texts = [example.text for example in self.mix.train]
        # A masked or shortened word is read as its commonest match, and it is more often rude.
        texts += [each.text for each in self.mix.train if each.labels.get("hate") == 1] * 4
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
        learn = partial(
            vectors.learn,
            self._sentences,
            self.tables["vocabulary"],
            dimensions=self.plan.dimensions,
            buckets=self.plan.buckets,
            epochs=self.plan.vector_epochs,
            threads=cpu_count(),
        )
        return self._stage("word vectors", learn, self._shape)

    @cached_property
    def transfer_set(self) -> list[Example]:
        texts = distil.passages(self.mix.train)

        def mutants() -> list[str]:
            chosen = [each for each in texts if "abusive" in each.labels or "hate" in each.labels]
            chosen += [each for each in chosen if each.source == "ibrohim2019"] * 4
            parents = [
                [word for word in self.tokens(each.text) if word != STYLED] for each in chosen
            ]
            words = self.tables["vocabulary"][:NEIGHBOURED_WORDS]
            near = distil.neighbours(words, self.vectors[: len(words)])
            return list(distil.mutants(list(filter(None, parents)), near, self.plan.mutants))

        made = self._stage("mutants", mutants, self._shape, self.plan.mutants)
        return texts + [Example(text, "mutant") for text in made]

    @cached_property
    def asked(self) -> list[list[str]]:
        return [self.tokens(example.text) for example in self.transfer_set]

    def _bilstm(
        self,
        examples: list[Example],
        units: int,
        schedule: Schedule,
        seed: int,
        sampler: str = "none",
    ) -> Network:
        torch.manual_seed(seed)
        network = Network(self.vectors, self.tables["vocabulary"], units)
        draw = partial(Augmenter(self.tokens, examples, self.mix.respellings).draw, examples)
        fit(network, lambda rng: oversampled(draw(rng), sampler, network), schedule, seed)
        return network

    def _draw(self, rng: random.Random) -> Epoch:
        return Augmenter(self.tokens, self._labelled, self.mix.respellings).draw(
            self._labelled, rng
        )

    @cached_property
    def _labelled(self) -> list[Example]:
        return distil.weighted(self.mix.train)

    @cached_property
    def _sentences(self) -> list[list[str]]:
        sentences = [self.tokens(example.text) for example in distil.filled(self.mix.train, 1)]
        random.Random(0).shuffle(sentences)
        return sentences

    @cached_property
    def _texts(self) -> str:
        texts = "\n".join(example.text for example in self.mix.train)
        return stamp(texts, self.plan.vocabulary, self.plan.preprocessing, tables.PATTERNS)

    @cached_property
    def _labels(self) -> str:
        return stamp(repr([example.labels for example in self.mix.train]))

    @property
    def _shape(self) -> tuple[int, ...]:
        return self.plan.dimensions, self.plan.buckets, self.plan.vector_epochs

    def _teacher(self, name: str, logits: Callable[[], Logits], *causes: Any) -> Logits:
        return self._stage(name, logits, self._labels, self._shape, self.plan.mutants, causes)

    def _stage(self, name: str, compute: Callable[[], T], *causes: Any) -> T:
        file = self.checkpoints / f"{name.replace(' ', '-')}-{stamp(self._texts, causes)}"
        log.info("%s: %s", "Already done" if file.exists() else "Working on", name)
        return remember(file, compute)
