import gc
import json
import random
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tirai
from tirai import encoder
from tirai.bundle import SHIPPED, Bundle
from tirai.errors import TiraiError
from tirai.model import Model, load_model
from tirai.subwords import ngram_buckets
from tirai_training import written
from tirai_training.examples import KINDS

POLITE = "Terima kasih, penjelasannya jelas dan mudah diikuti sampai akhir. "


@pytest.fixture(scope="module")
def sentences():
    rng = random.Random(0)
    texts = [written.filled(each, rng).text for each in rng.sample(written.examples(), 600)]
    return [*texts, "", " ", "zxqwv plmokn", POLITE * 30]


def test_a_verdict_has_the_documented_form():
    rude, kind = tirai.classify(["dasar goblok lu", "mantap bang"])
    assert rude.flagged
    assert "abusive" in rude.labels
    assert json.loads(json.dumps(kind.to_dict())) == {
        "flagged": False,
        "labels": [],
        "scores": {name: pytest.approx(0, abs=0.1) for name in ("hate", "abusive", "gambling")},
        "detail": None,
    }


def test_hate_has_its_detail():
    (verdict,) = tirai.classify(["Usir semua orang Yahudi, mereka itu parasit yang harus dibunuh"])
    assert verdict.detail["target"] == "group"
    assert {"religion", "race"} & set(verdict.detail["categories"])
    assert verdict.detail["level"] == "strong"


def test_scores_do_not_depend_on_the_batch(sentences):
    model = load_model()
    alone = np.concatenate([model.score([text]) for text in sentences])
    np.testing.assert_allclose(model.score(sentences), alone, atol=1.1e-4)
    np.testing.assert_allclose(model.score(sentences[::-1])[::-1], alone, atol=1.1e-4)


def test_threads_and_a_tiny_cache_change_nothing(sentences, monkeypatch):
    expected = load_model().classify(sentences)
    monkeypatch.setattr(encoder, "CACHED_CHUNKS", 300)
    monkeypatch.setattr(encoder, "CACHED_UNSEEN_WORDS", 2)
    model = Model(Bundle.read(SHIPPED))
    with ThreadPoolExecutor(4) as pool:
        parts = pool.map(model.classify, [sentences[at : at + 20] for at in range(0, 620, 20)])
    assert [verdict for part in parts for verdict in part] == expected


@pytest.mark.parametrize("running", [True, False])
def test_the_garbage_collector_is_left_as_it_was(running):
    (gc.enable if running else gc.disable)()
    try:
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(tirai.classify, [["halo"] * 500] * 20))
        assert gc.isenabled() == running
    finally:
        gc.enable()


@given(st.lists(st.text(st.characters(codec=None)), max_size=5))
def test_any_text_gets_a_verdict(texts):
    verdicts = tirai.classify(iter(texts), explain=True)
    assert len(verdicts) == len(texts)
    for verdict in verdicts:
        assert verdict.flagged == bool(verdict.labels)
        assert (verdict.detail is None) == ("hate" not in verdict.labels)
        assert all(0 <= score <= 1 for score in verdict.scores.values())


def test_each_sensitivity_flags_all_that_the_milder_one_does(sentences):
    lenient, balanced, strict = (
        {row for row, verdict in enumerate(tirai.classify(sentences, name)) if verdict.flagged}
        for name in ("lenient", "balanced", "strict")
    )
    assert lenient < balanced < strict


def test_lenient_leaves_swearing_at_nobody_readable():
    """On the training sentences: this checks the policy, not how well the model generalises."""

    def flagged(kind, sensitivity):
        rng = random.Random(0)
        texts = [written.filled(e, rng).text for e in written.examples() if e.labels == KINDS[kind]]
        return np.mean([each.flagged for each in tirai.classify(texts, sensitivity)])

    assert flagged("swearing", "balanced") > 0.8
    assert flagged("swearing", "lenient") < 0.1
    assert flagged("insult", "lenient") > 0.8


@pytest.mark.parametrize("before", [0, 3, 7, 100])
def test_an_insult_counts_wherever_it_is_buried(before):
    text = POLITE * before + "Dasar tolol, bangsat kau. " + POLITE * (100 - before)
    assert tirai.classify([text])[0].flagged


def test_length_does_not_raise_the_scores_of_harmless_text():
    short, long = load_model().score([POLITE * 6, POLITE * 600])[:, :3]
    assert (long <= short + 0.001).all()
    assert long.max() < 0.1


@pytest.mark.parametrize(
    "text", ["terima kasih atas videonya ", "mantap bang ", "^_^ makasih ^ ^ "]
)
def test_saying_a_harmless_thing_again_flags_nothing(text):
    assert not any(each.flagged for each in tirai.classify([text * n for n in (1, 3, 10, 60)]))


def test_an_unseen_word_takes_its_meaning_from_its_n_grams():
    model = load_model()
    assert model.encoder.tokens("gobloknyalah") == ["gobloknyalah"]
    assert "gobloknyalah" not in model.encoder.lexicon.index
    rude, kind = model.score(["gobloknyalah", "mantapnyalah"])[:, 1]
    assert rude > 0.5 > kind


def test_an_unseen_word_of_any_length_gets_the_mean_of_its_n_grams():
    bundle, rng = Bundle.read(SHIPPED), random.Random(0)
    words = ["".join(rng.choices(["zu", "qi", "xo"], k=rng.randint(4, 16))) for _ in range(300)]
    encoded = encoder.Encoder(bundle).encode(words)
    grams = (bundle.vectors * bundle.scales)[-bundle.manifest["buckets"] :]
    expected = [grams[ngram_buckets([word], len(grams))[0]].mean(axis=0) for word in words]
    np.testing.assert_allclose(encoded.table[encoded.rows], expected, atol=1e-5)


@pytest.mark.parametrize(
    ("texts", "message"), [("halo", "wrap it in a list"), (["a", None], "Comment 1 is NoneType")]
)
def test_what_is_no_list_of_strings_is_named(texts, message):
    with pytest.raises(TypeError, match=message):
        tirai.classify(texts)


def test_an_unknown_sensitivity_lists_the_known():
    with pytest.raises(TiraiError, match="lenient, balanced, strict"):
        tirai.classify(["halo"], "keras")


def test_a_bad_model_file_is_named(tmp_path, monkeypatch):
    cut, newer = tmp_path / "cut.tirai", tmp_path / "newer.tirai"
    cut.write_bytes(SHIPPED.read_bytes()[:100_000])
    with zipfile.ZipFile(newer, "w") as archive:
        archive.writestr("model.json", '{"format": 2}')
    for path, message in [
        (tmp_path / "absent", "Cannot open the model .*absent"),
        (cut, "cut.tirai is not a whole Tirai model"),
        (newer, "format 2.*Upgrade"),
    ]:
        monkeypatch.setenv("TIRAI_MODEL", str(path))
        with pytest.raises(TiraiError, match=message):
            tirai.classify(["halo"])


def test_the_shipped_model_is_small_and_needs_no_torch():
    assert SHIPPED.stat().st_size <= 10_000_000
    code = "import sys, tirai; tirai.classify(['halo']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"torch", "sqlalchemy", "redis"} & set(loaded)
