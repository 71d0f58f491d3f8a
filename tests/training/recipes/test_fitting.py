from functools import partial

import numpy as np
import pytest
import torch
from sklearn.metrics import log_loss
from torch import nn

from tirai_training.recipes import fitting
from tirai_training.recipes.experiment import hold_out
from tirai_training.recipes.networks import Classifier, Convolution, Heads, Recurrent, Sigmoid
from tirai_training.recipes.own_method import best_cut
from tirai_training.recipes.sequences import Sequences

RANDOM = np.random.default_rng(0)
TEXTS = Sequences.of([[n + 1] for n in range(100)], RANDOM.normal(size=(100, 16)).astype("f"), 3)
NOISE = (RANDOM.random(100) < 0.3).astype(int)
fit = partial(
    fitting.fit, build=lambda size: Classifier(Convolution(size, 32), (), 1, 0), output=Sigmoid()
)


def test_early_stopping_restores_the_best_epoch_on_rows_of_the_training_part():
    fitted = fit(TEXTS, NOISE, 0, schedule=fitting.Schedule(50, 16, rate=0.05, patience=3))
    losses = [epoch["held_out"] for epoch in fitted.history]
    held = hold_out(NOISE, 0.1, 0)[1]
    assert len(losses) == np.argmin(losses) + 4 < 50
    assert log_loss(NOISE[held], fitted.predict(TEXTS[held])) == pytest.approx(min(losses), 1e-4)


def test_the_sampler_never_sees_validation_rows(monkeypatch):
    given, oversample = [], fitting.oversample
    monkeypatch.setattr(fitting, "oversample", lambda *a: given.append(a[1]) or oversample(*a))
    fit(TEXTS, NOISE, 0, schedule=fitting.Schedule(1, 16, oversampler="smote"))
    assert np.array_equal(given[0], TEXTS[hold_out(NOISE, 0.1, 0)[0]].means())


@pytest.mark.parametrize(
    "reader",
    [
        Convolution(4, 5),
        Recurrent(nn.LSTM, 4, 5, directions=1),
        Recurrent(nn.LSTM, 4, 5, directions=2),
        Recurrent(nn.GRU, 4, 5, directions=2, pool=True),
    ],
)
def test_padding_changes_nothing(reader):
    words, length = torch.randn(1, 3, 4), torch.tensor([3])
    padded = torch.cat([words, torch.zeros(1, 6, 4)], dim=1)
    assert torch.allclose(reader(words, length), reader(padded, length), atol=1e-6)


def test_two_directions_are_torchs_bidirectional_lstm():
    ours, theirs = Recurrent(nn.LSTM, 4, 5, 2), nn.LSTM(4, 5, batch_first=True, bidirectional=True)
    theirs.load_state_dict(
        dict(zip(theirs.state_dict(), ours.state_dict().values(), strict=True)),
    )
    words = torch.randn(1, 7, 4)
    assert torch.allclose(ours(words, torch.tensor([7]))[0], theirs(words)[1][0].ravel(), atol=1e-6)


def test_a_row_without_hate_teaches_no_target_and_gets_none():
    heads, logits = Heads([[0]], [[1, 2]]), torch.tensor([[-9.0, 5, 0]], requires_grad=True)
    heads.loss(logits, torch.zeros(1, 3)).backward()
    assert logits.grad[0, 1:].tolist() == [0, 0]
    assert heads.probabilities(logits.detach()).max() < 0.01


def test_the_best_cut_lies_between_the_classes():
    assert -4 < best_cut(np.array([-9, -8, -4.5, -2.5, -2]), np.array([0, 0, 0, 1, 1])) < -3
