"""How the crawl is going: its totals and its harvest curve."""

import math
import time
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from flask import Blueprint, render_template

from semcrawl.crawl.status import read_status
from semcrawl.ui.context import database, served
from semcrawl.ui.page_lists import RESULTS, list_pages

views = Blueprint("overview", __name__)

_MAX_POINTS = 300
_LATELY = 20  # seconds since the last page, within which the crawl is taken to be running
_TOP_CONCEPTS = 10
_LATEST_PAGES = 5


class Curve(NamedTuple):
    """Points are pages read, the share of them that is relevant, and the share of the latest."""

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
    db = database()
    verdicts = db.execute(
        "SELECT relevant AND reason IS NULL FROM page JOIN url USING (id) ORDER BY position"
    )
    (last_fetch,) = db.execute("SELECT max(fetched_at) FROM page").fetchone()
    top_concepts = db.execute(
        f"""SELECT iri, label, count(*) FROM about JOIN concept ON iri = concept
            WHERE page IN (SELECT id FROM {RESULTS} AND relevant)
            GROUP BY iri ORDER BY 3 DESC, sum(share) DESC LIMIT ?""",
        (_TOP_CONCEPTS,),
    ).fetchall()
    return render_template(
        "overview.html",
        status=read_status(db),
        budget=served().folder.require_crawl().max_pages,
        curve=harvest_curve([verdict for (verdict,) in verdicts]),
        last_fetch=last_fetch,
        is_running=last_fetch and time.time() - last_fetch < _LATELY,
        top_concepts=top_concepts,
        latest=list_pages("relevant", "position DESC", _LATEST_PAGES),
    )


def _round_number(least: float) -> int:
    """The first of 1, 2, 5, 10, 20, ... that is large enough."""
    return next(n for power in range(12) for m in (1, 2, 5) if (n := m * 10**power) >= least)
