"""The training mix and the development sets, with everything held out kept out of both."""

import json
import re
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from tirai_training import contrasts, corpora, fragments, mentions, planted, sources, written
from tirai_training.examples import KINDS, Example, digest, fingerprint, in_share

LABELLED = Path(__file__).with_name("labelled")
COMMENT_SOURCES = ("yt-", "judol-")
DEVELOPMENT_SHARE = 0.04  # of the YouTube comments

_RUDE = ("anjing", "tahi", "gila", "bodoh")


@dataclass
class Mix:
    train: list[Example]
    tweets: list[Example]  # dev0
    comments: list[Example]  # a random sample of YouTube comments: abuse at its real share
    sentences: list[Example]  # model-written, apart from the training sentences
    respellings: dict[str, list[str]]  # formal to slang, and back
    contrasts: list[Example] = field(default_factory=list)  # for the student alone


@cache
def model_labels(file: str = "*") -> dict[str, str]:
    """Digest of a corpus text -> its kind, model-labelled."""
    return {
        name: kind
        for path in sorted(LABELLED.glob(f"{file}.txt"))
        for kind, line in written.sections(path)
        for name in line.split()
    }


def relabelled(example: Example) -> Example:
    """Add our label for a text, if it has one. Ibrohim & Budi's labels stand; others give way."""
    kind = model_labels().get(digest(example.text))
    if kind is None:
        return example
    ours, theirs = KINDS[kind], dict(example.labels)
    if example.source in ("ibrohim2019", "dev0"):
        return replace(example, labels=ours | theirs)
    return replace(example, labels=theirs | ours)


def held_out_fingerprints() -> set[str]:
    """Of test0, the two held-out corpora, and the sentences kept for evaluation."""
    names = ("test0", "judol-diashitenas", "pratiwi2018-instagram")
    texts = [example.text for name in names for example in sources.read(name)]
    texts += [text for path in written.HELD_OUT.glob("*.txt") for _, text in written.sections(path)]
    with (written.HELD_OUT / "cases.jsonl").open(encoding="utf-8") as lines:
        texts += [json.loads(line)["text"] for line in lines]
    return set(map(fingerprint, texts))


def build(own_labels: bool = False) -> Mix:
    """With `own_labels`, hate and abuse are labelled by Ibrohim & Budi alone, for comparison."""
    barred = held_out_fingerprints()
    tweets = [relabelled(each) for each in sources.read("dev0", own_labels)]
    tweets = [each for each in tweets if fingerprint(each.text) not in barred]
    barred |= {fingerprint(each.text) for each in tweets}
    sentences = written.examples(written.DEVELOPMENT)
    sentences = [each for each in sentences if fingerprint(each.text) not in barred]
    barred |= {fingerprint(each.text) for each in sentences}
    train = [each for each in written.examples() if fingerprint(each.text) not in barred]
    mix = Mix(train, tweets, [], sentences, _respellings())
    seen = {""}
    for name in sources.TRAINING:
        for example in map(relabelled, sources.read(name, own_labels)):
            if example.text in seen or fingerprint(example.text) in barred:
                continue
            seen.add(example.text)
            sampled = name.startswith(COMMENT_SOURCES) and in_share(example.text, DEVELOPMENT_SHARE)
            (mix.comments if sampled else mix.train).append(example)
    learnt = {example.text for example in mix.train}
    kinds = model_labels("fragments")
    for text in fragments.of(mix.train):
        if (kind := kinds.get(digest(text))) and fingerprint(text) not in barred:
            mix.train.append(Example(text, "fragment", KINDS[kind]))
    mix.train += mentions.with_groups(text for text in sources.friendly() if text in learnt)
    comments = [each.text for each in mix.train if each.source.startswith("yt-")]
    mix.train += planted.with_brands(list(filter(str.split, comments)))
    if not own_labels:
        mix.contrasts = [e for e in contrasts.examples() if fingerprint(e.text) not in barred]
    else:
        for example in mix.train + mix.comments + mix.sentences:
            if not example.source.startswith("ibrohim"):
                example.labels = {k: v for k, v in example.labels.items() if k == "gambling"}
    return mix


def _respellings() -> dict[str, list[str]]:
    """A softened swear word such as `anjir` is no respelling of the real one."""
    others: dict[str, list[str]] = {}
    for row in corpora.rows("indo-collex/inforformal-formal-Indonesian-dictionary.tsv"):
        slang, formal = row["informal"], row["formal"]
        if re.fullmatch("[a-z]{2,} [a-z]{2,}", f"{slang} {formal}") and formal not in _RUDE:
            others.setdefault(slang, []).append(formal)
            others.setdefault(formal, []).append(slang)
    return others
