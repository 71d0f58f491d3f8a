"""The geometry of a column chart, in percentages, so that it fits any width."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from tirai_api.dashboard.formats import step_name
from tirai_worker.review.timeline import Point

_TICKS = 4
_CEILINGS = (0.02, 0.04, 0.1, 0.2, 0.4, 0.6, 0.8, 1.0)
_FEWEST_SLOTS = 8  # so that a lone column is not a wall


@dataclass(frozen=True)
class Column:
    point: Point
    name: str
    x: float
    share: float  # its height
    volume: float  # the height of its column of comments


@dataclass(frozen=True)
class Chart:
    columns: list[Column]
    width: float  # of a column
    ceiling: float  # the share at the top
    busiest: int
    ticks: list[Column]  # those that are named along the axis


def columns(points: Sequence[Point], step: str) -> Chart:
    highest = max(point.share for point in points)
    ceiling = next((each for each in _CEILINGS if each >= highest), 1.0)
    busiest = max(point.comments for point in points) or 1
    slot = 100 / len(points)
    width = min(slot, 100 / _FEWEST_SLOTS) * 0.75
    drawn = [
        Column(
            point,
            step_name(point.start, step),
            round(place * slot + (slot - width) / 2, 3),
            round(100 * point.share / ceiling, 2),
            round(100 * point.comments / busiest, 2),
        )
        for place, point in enumerate(points)
    ]
    stride = math.ceil(len(drawn) / _TICKS)
    ticks = drawn[(stride - 1) // 2 : len(drawn) - (stride - 1) // 2 : stride]
    return Chart(drawn, round(width, 3), ceiling, busiest, ticks)
