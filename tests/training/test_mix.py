import random
import re

from tirai_training import contrasts, mix, sources, written
from tirai_training.examples import KINDS, fingerprint


def test_nothing_held_out_is_learnt(corpora):
    built = mix.build()
    learnt = {fingerprint(each.text) for each in built.train + built.contrasts}
    development = {fingerprint(each.text) for each in built.tweets + built.comments}
    test0 = {fingerprint(each.text) for each in sources.read("test0")}
    assert len(test0) > 2500
    assert not test0 & (learnt | development)
    assert not mix.held_out_fingerprints() & learnt
    assert not development & {fingerprint(e.text) for e in built.train if e.source[:3] == "yt-"}
    assert not {each.source for each in built.train} & sources.HELD_OUT.keys()


def test_opinion_rows_carry_no_hate_label(corpora):
    assert sum("hate" not in each.labels for each in sources.read("test0")) == 317


def test_near_copies_share_a_fingerprint():
    assert fingerprint("@budi Dasar GOBLOK!! 😂 https://t.co/x") == fingerprint("dasar goblok")


def test_our_own_data_is_marked_and_well_formed():
    for path in [*written.TRAINING.rglob("*.txt"), *written.HELD_OUT.glob("*.txt")]:
        assert path.read_text(encoding="utf-8").startswith("# Model-written"), path
    rng = random.Random(0)
    ours = written.examples() + contrasts.examples()
    assert not [e for e in ours if re.search("[{}]", written.filled(e, rng).text)]
    assert set(mix.model_labels().values()) <= KINDS.keys()
