import random

import numpy as np
import pytest

from tirai.bundle import SHIPPED, Bundle
from tirai.errors import TiraiError
from tirai.model import Model
from tirai.policy import label_matrix
from tirai.verdict import LABELS
from tirai_training import export, screen, written

POLITE = "Terima kasih, penjelasannya jelas dan mudah diikuti sampai akhir. "
BURIED = POLITE * 20 + "Dasar tolol, bangsat kau. " + POLITE * 20


def sentences(examples):
    rng = random.Random(0)
    return [written.filled(each, rng).text for each in examples]


def rebuilt(bundle):
    manifest = bundle.manifest
    return export.to_bundle(export.to_network(bundle), manifest["text"], manifest["thresholds"])


@pytest.fixture(scope="module")
def plain():
    return rebuilt(Bundle.read(SHIPPED))


@pytest.fixture(scope="module")
def screened(plain):
    texts = sentences(random.Random(0).sample(written.examples(), 5000))
    texts += [POLITE * count for count in range(1, 30)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(screen, "EPOCHS", 1)
        return screen.screened(plain, ["", *texts])


@pytest.fixture(scope="module")
def unseen():
    texts = sentences(written.examples(written.DEVELOPMENT))
    return [*texts, "", POLITE * 20, BURIED]


def test_a_text_gets_the_lstms_scores_or_scores_under_every_threshold(plain, screened, unseen):
    model = Model(screened)
    size = plain.manifest["windows"]["size"]
    short = [text for text in unseen if len(model.encoder.tokens(text)) <= size]
    before, after = Model(plain).score(short), model.score(short)
    stopped = np.abs(after - before)[:, : len(LABELS)].max(axis=1) > 2e-4
    flagged = label_matrix(before, model.thresholds["strict"]).any(axis=1)
    assert stopped.sum() > 20
    assert stopped[flagged].mean() < 0.02
    assert not label_matrix(after[stopped], model.thresholds["strict"]).any()
    assert model.classify([BURIED])[0].flagged
    assert model.name != plain.manifest["name"]


def test_a_stopped_text_is_not_flagged_however_bad_it_looks(plain, unseen, monkeypatch):
    monkeypatch.setattr(screen, "EPOCHS", 1)
    monkeypatch.setattr(screen, "LOSSES", {"strict": 1.0})
    model = Model(screen.screened(plain, unseen))
    assert np.mean([each.flagged for each in model.classify(unseen, "strict")]) < 0.1


def test_scores_do_not_depend_on_the_batch(screened, unseen):
    """Alone, a stopped text leaves the LSTM nothing to read."""
    model = Model(screened)
    alone = np.concatenate([model.score([text]) for text in unseen])
    np.testing.assert_allclose(model.score(unseen), alone, atol=1.1e-4)


def test_further_training_starts_from_the_lstm_alone(plain, screened):
    assert rebuilt(screened).network == plain.network


def test_harmless_texts_alone_are_refused(plain):
    with pytest.raises(TiraiError, match="Too few"):
        screen.screened(plain, ["mantap bang"])
