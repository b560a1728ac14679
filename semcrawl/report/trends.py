"""Which concepts rise, and how the harvest has grown."""

import math
from collections import Counter
from collections.abc import Collection, Mapping
from datetime import date, datetime, time, timedelta

from semcrawl.report.model import ConceptTrend, Period

MIN_PAGES = 2  # for a rise
MIN_GROWTH = 1.5  # of the share of pages that mention it
MIN_SURPRISE = 2.7  # the G statistic that chance exceeds, upwards, once in 20 times
MAX_PERIODS = 30
MIN_PERIODS = 7


def concept_trends(
    now: Counter[str],
    before: Counter[str],
    totals: tuple[int, int],
    once_known: Collection[str],
    labels: Mapping[str, str],
) -> tuple[ConceptTrend, ...]:
    """The counts are of pages, out of `totals`. The first come first, then the surest rises."""
    ranked = []
    for iri in now.keys() & labels.keys():
        counts, label = (now[iri], before[iri]), labels[iri]
        if not before[iri] and iri not in once_known:
            ranked.append(
                ((0, -float(now[iri]), label, iri), ConceptTrend(iri, label, "first", *counts))
            )
        elif (surprise := _surprise(counts, totals)) >= MIN_SURPRISE:
            ranked.append(((1, -surprise, label, iri), ConceptTrend(iri, label, "rising", *counts)))
    return tuple(trend for _, trend in sorted(ranked))


def timeline(first_seen: Collection[float], since: float, until: float) -> tuple[Period, ...]:
    """Local days, or weeks or more if it takes those to show the report's time twice over."""
    today, start = date.fromtimestamp(until), min(first_seen, default=until)
    age, covered = ((today - date.fromtimestamp(at)).days + 1 for at in (start, max(start, since)))
    days = (
        1
        if min(age, 2 * covered) <= MAX_PERIODS
        else 7 * math.ceil(min(age, 2 * covered) / 7 / MAX_PERIODS)
    )
    counts = Counter(
        ((today - date.fromtimestamp(at)).days // days, at >= since) for at in first_seen
    )
    return tuple(
        Period(
            _midnight(today - timedelta(days * (ago + 1) - 1)),
            counts[ago, False],
            counts[ago, True],
        )
        for ago in reversed(range(min(MAX_PERIODS, max(MIN_PERIODS, math.ceil(age / days)))))
    )


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time()).astimezone()


def _surprise(counts: tuple[int, int], totals: tuple[int, int]) -> float:
    """Dunning's log-likelihood ratio, or 0 for what is no clear rise."""
    if counts[0] < MIN_PAGES or counts[0] * totals[1] <= MIN_GROWTH * counts[1] * totals[0]:
        return 0.0
    share = sum(counts) / sum(totals)
    return 2 * sum(
        seen * math.log(seen / (total * expected))
        for count, total in zip(counts, totals, strict=True)
        for seen, expected in ((count, share), (total - count, 1 - share))
        if seen
    )
