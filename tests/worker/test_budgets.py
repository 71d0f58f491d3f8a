from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tirai_worker import budgets

DAY, ALLOWANCE = 86_400, 7000


@given(st.integers(3, 20), st.integers(0, DAY - 3600), st.integers(0, 6000))
def test_a_paced_watch_lasts_the_day_on_its_allowance(cost, clock, spent):
    while clock < DAY:
        assert spent < ALLOWANCE or DAY - clock < 600
        spent += cost
        rest = budgets.pace(cost, ALLOWANCE, ALLOWANCE - spent, DAY - clock)
        clock += max(rest, 1)
    assert ALLOWANCE - 100 < spent <= ALLOWANCE + cost


def test_quota_left_unused_makes_an_evening_chat_quick():
    assert budgets.pace(5, ALLOWANCE, ALLOWANCE, DAY / 2) < 5


@pytest.mark.parametrize(
    ("moment", "reset"),
    [("2027-01-02T07:59", "2027-01-02T08:00"), ("2027-03-14T08:00", "2027-03-15T07:00")],
)
def test_youtubes_day_ends_at_midnight_pacific(monkeypatch, moment, reset):
    monkeypatch.setattr(budgets, "now", lambda: datetime.fromisoformat(moment).replace(tzinfo=UTC))
    assert f"{budgets.next_reset('youtube'):%Y-%m-%dT%H:%M}" == reset


def test_use_adds_up_and_actions_do_not_slow_watches(any_store):
    budgets.record(any_store, "youtube", units=50)
    budgets.record(any_store, "youtube", units=3, scan_id=1)
    budgets.record(any_store, "youtube", units=4, scan_id=1)
    budgets.record(any_store, "x", dollars=0.015, scan_id=2)
    usage = budgets.today(any_store)
    assert (usage.youtube_units, usage.youtube_quota, usage.x_dollars) == (57, 10_000, 0.015)
    with any_store.read() as db:
        assert budgets.watch_units_left(any_store, db) == ALLOWANCE - 7
