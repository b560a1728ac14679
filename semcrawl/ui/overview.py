"""How the crawl is going: its totals and its harvest curve."""

import math
import time
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from flask import Blueprint, render_template

from semcrawl.ui.context import snapshot

views = Blueprint("overview", __name__)

_MAX_POINTS = 300
_LATELY = 20  # seconds since the last page, within which the crawl is taken to be running


class Curve(NamedTuple):
    """Points are pages fetched, the share of them that is relevant, and the share of the latest."""

    points: list[tuple[int, float, float]]
    window: int
    ticks: range


def harvest_curve(verdicts: Sequence[int]) -> Curve:
    totals, count = [0, *accumulate(verdicts)], len(verdicts)
    window = max(10, _round_number(count / 20))
    step = math.ceil(count / _MAX_POINTS) or 1
    points = [
        (n, totals[n] / n, (totals[n] - totals[max(0, n - window)]) / min(n, window))
        for n in range(count, 0, -step)
    ]
    return Curve(points[::-1], window, range(0, count + 1, _round_number(count / 6)))


@views.get("/")
def show() -> str:
    found = snapshot().overview()
    is_running = found.last_fetch and time.time() - found.last_fetch < _LATELY
    curve = harvest_curve(found.verdicts)
    return render_template("overview.html", curve=curve, is_running=is_running, **found._asdict())


def _round_number(least: float) -> int:
    """The first of 1, 2, 5, 10, 20, ... that is large enough."""
    return next(n for power in range(12) for m in (1, 2, 5) if (n := m * 10**power) >= least)
