"""Measures a model on texts that training never saw."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from tirai.model import Model
from tirai.policy import COLUMN, describe, label_matrix
from tirai.verdict import CATEGORIES, LABELS, LEVELS, TARGETS, Sensitivity
from tirai.words import STYLED, TAG
from tirai_training import corpora, metrics, mix, sources, written
from tirai_training.disguises import DISGUISES
from tirai_training.examples import KINDS, Example, digest, in_share, label_array
from tirai_training.metrics import Figure, Flags, f1, figure, share

INSPECTED_SHARE = 0.3  # of judol-diashitenas: its errors were read, so it is not scored

Curve = tuple[Flags, NDArray[np.float64]]  # the truth, and the scores


@dataclass
class Evaluation:
    """Each public method yields some figures, and leaves in `curves` what there is to plot."""

    model: Model
    sensitivity: Sensitivity = "balanced"
    curves: dict[str, Curve] = field(default_factory=dict)

    def everything(self) -> Iterator[Figure]:
        for part in (self.farming, self.general, self.groups, self.tweets, self.disguised):
            yield from part()
        yield from self.other_sources()
        yield from self.details()

    def farming(self) -> Iterator[Figure]:
        texts = list(dict.fromkeys(example.text for example in sources.read("yt-agri")))
        yield figure("yt-agri: flagged", share, self._flagged(texts))

    def general(self) -> Iterator[Figure]:
        """On model-written sentences that ship with Tirai, so it needs no corpora."""
        foreign = [text for _, text in written.sections(written.HELD_OUT / "languages.txt")]
        yield figure("Harmless, other languages: flagged", share, self._flagged(foreign))
        with (written.HELD_OUT / "cases.jsonl").open(encoding="utf-8") as lines:
            cases = [(case["expect"], case["text"]) for case in map(json.loads, lines)]
        yield figure("Cases: right", share, self._right(cases))
        fresh = written.sections(written.HELD_OUT / "fresh.txt")
        cases = [(section.split()[-1], text) for section, text in fresh]
        yield figure("Fresh cases: right", share, self._right(cases))

    def groups(self) -> Iterator[Figure]:
        rows = corpora.rows("seahatecheck/silver_label_all__id.csv")
        texts = [row["c_perturb"] for row in rows]
        truth = np.array([row["t_gold"] == "hateful" for row in rows])
        hate, flagged = self._given(texts)[:, COLUMN["hate"]], self._flagged(texts)
        mention = np.array([row["t_function"].startswith("ident_") for row in rows])
        yield figure("seahatecheck: balanced accuracy", metrics.balanced_accuracy, truth, hate)
        yield figure("seahatecheck: hate caught", metrics.recall, truth, hate)
        yield figure("seahatecheck: mentions flagged", share, flagged[mention])
        targets = np.array([row["p_target"] for row in rows])
        for target in sorted(set(targets)):
            if len(harmless := flagged[~truth & (targets == target)]):
                yield figure(f"seahatecheck: false alarms, {target}", share, harmless)

    def tweets(self) -> Iterator[Figure]:
        tweets = list(sources.read("test0"))
        yield from self._f1("test0 without opinion rows", "hate", tweets)
        yield from self._f1("test0", "abusive", tweets)
        yield from self._f1("test0", "hate", list(sources.read("test0", own_labels=True)))

    def disguised(self) -> Iterator[Figure]:
        tweets = [example for example in sources.read("test0") if "hate" in example.labels]
        truth = np.array([example.labels["hate"] == 1 for example in tweets])
        for name, disguise in DISGUISES.items():
            given = self._given([disguise(example.text) for example in tweets])
            yield figure(f"Disguised, {name}: hate F1", f1, truth, given[:, COLUMN["hate"]])

    def other_sources(self) -> Iterator[Figure]:
        """Two corpora that training leaves out. Instagram's labels are ours: model-labelled."""
        instagram = list(map(mix.relabelled, sources.read("pratiwi2018-instagram")))
        yield from self._f1("Instagram", "abusive", instagram)
        adverts = self.new_adverts()
        yield from self._f1("New source and brands, corpus labels", "gambling", adverts)
        kinds = mix.model_labels("judol-diashitenas")  # of a sample
        sample = [
            Example(each.text, each.source, KINDS[kinds.get(digest(each.text), "unsure")])
            for each in adverts
        ]
        yield from self._f1("New source and brands, model labels", "gambling", sample)

    def new_adverts(self) -> list[Example]:
        """judol-diashitenas, less every comment with a brand that is advertised in training."""
        seen = {
            brand
            for name in ("judol-gbennnn", "judol-ayudash")
            for example in map(mix.relabelled, sources.read(name))
            if example.labels.get("gambling") == 1
            for brand in self._brands(example.text)
        }
        distinct = {each.text: each for each in sources.read("judol-diashitenas")}
        return [
            example
            for text, example in distinct.items()
            if not in_share(text, INSPECTED_SHARE) and not self._brands(text) & seen
        ]

    def details(self) -> Iterator[Figure]:
        hateful = [each for each in sources.read("test0") if each.labels.get("hate") == 1]
        thresholds = self.model.thresholds[self.sensitivity]
        details = [
            describe(row, thresholds) for row in self.model.score(each.text for each in hateful)
        ]
        named = [{each["target"], each["level"], *each["categories"]} for each in details]
        for name, heads in (("target", TARGETS), ("categories", CATEGORIES), ("level", LEVELS)):
            truth = np.array([[each.labels[head] == 1 for head in heads] for each in hateful])
            given = np.array([[head in names for head in heads] for names in named])
            yield figure(f"test0 hate, {name}: macro-F1", f1, truth, given)

    def labelled(self, name: str, examples: Sequence[Example]) -> Iterator[Figure]:
        """For each label that the examples have."""
        for label in LABELS:
            if known := self._known(name, label, examples):
                truth, given = known
                if truth.any():
                    yield figure(f"{name}: {label} F1", f1, truth, given)
                    yield figure(f"{name}: {label} precision", metrics.precision, truth, given)
                    yield figure(f"{name}: {label} recall", metrics.recall, truth, given)
                if not truth.all():
                    yield figure(f"{name}: {label} false alarms", share, given[~truth])

    def _f1(self, name: str, label: str, examples: Sequence[Example]) -> Iterator[Figure]:
        if known := self._known(name, label, examples):
            yield figure(f"{name}: {label} F1", f1, *known)

    def _known(
        self, name: str, label: str, examples: Sequence[Example]
    ) -> tuple[Flags, Flags] | None:
        """The truth and the model's answer, on the examples that have this label."""
        examples = [example for example in examples if label in example.labels]
        if not examples:
            return None
        scores, column = self.model.score(example.text for example in examples), COLUMN[label]
        truth = label_array(examples)[:, column] == 1
        self.curves[f"{name}: {label}"] = truth, scores[:, column]
        return truth, label_matrix(scores, self.model.thresholds[self.sensitivity])[:, column]

    def _given(self, texts: Sequence[str]) -> Flags:
        return label_matrix(self.model.score(texts), self.model.thresholds[self.sensitivity])

    def _flagged(self, texts: Sequence[str]) -> Flags:
        return np.array([each.flagged for each in self.model.classify(texts, self.sensitivity)])

    def _right(self, cases: Sequence[tuple[str, str]]) -> Flags:
        """A case expects "clean", "flagged" or a label."""
        verdicts = self.model.classify([text for _, text in cases], self.sensitivity)
        answers = [{"flagged" if each.flagged else "clean", *each.labels} for each in verdicts]
        return np.array([case[0] in each for case, each in zip(cases, answers, strict=True)])

    def _brands(self, text: str) -> set[str]:
        """The words that are dressed up, or have a number glued to them."""
        tokens = " ".join(self.model.encoder.tokens(text))
        return set(re.findall(rf"(?<=\{STYLED} )[a-z]{{3,}}|[a-z]{{3,}}(?= {TAG})", tokens))
