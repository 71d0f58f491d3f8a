from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tirai_api.dashboard import charts, formats
from tirai_worker.review.timeline import Point, share

NOON = datetime(2027, 1, 2, 12, tzinfo=UTC)


@given(st.text(max_size=30), st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30))))
def test_pieces_keep_the_text_and_mark_exactly_the_spans(text, ranges):
    runs = formats.pieces(text, [{"start": start, "end": end} for start, end in ranges])
    assert "".join(piece for piece, _ in runs) == text
    marks = [marked for piece, marked in runs for _ in piece]
    assert marks == [any(a <= place < b for a, b in ranges) for place in range(len(text))]


@given(counts=st.lists(st.tuples(st.integers(0, 99), st.integers(0, 99)), min_size=1, max_size=40))
def test_columns_stay_inside_the_chart(app, counts):
    points = [
        Point(NOON + timedelta(days=day), good + bad, bad, share(bad, good + bad))
        for day, (good, bad) in enumerate(counts)
    ]
    with app.test_request_context():
        chart = charts.columns(points, "day")
    assert 1 <= len(chart.ticks) <= 4
    for column in chart.columns:
        assert 0 <= column.x <= 100 - chart.width and column.share <= 100 and column.volume <= 100
        assert column.share * chart.ceiling / 100 == pytest.approx(column.point.share, abs=1e-3)


def test_numbers_and_times_follow_the_owner(app):
    with app.test_request_context(headers={"Cookie": "tirai_zone=Asia/Makassar"}):
        assert formats.moment(NOON) == "2 Jan 2027, 20:00 WITA"
        assert formats.number(12484) == "12.484"
        assert (formats.percent(0.123), formats.dollars(0.005)) == ("12,3%", "US$0,005")


@pytest.mark.parametrize("zone", ["", "Asia", "Nowhere/City", "/", "undefined"])
def test_an_unknown_zone_gives_the_servers(app, zone):
    with app.test_request_context(headers={"Cookie": f"tirai_zone={zone}"}):
        assert datetime.fromisoformat(formats.exact(NOON)) == NOON
