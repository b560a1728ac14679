"""Scores the trials of a comparison, by the topic's verdicts or by the user's labels."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from statistics import fmean
from typing import NamedTuple

from semcrawl.compare.trials import Trial, TrialPage


class Standing(NamedTuple):
    strategy: str
    found: list[int]  # relevant pages so far, after each page fetched
    harvest: float
    mean_harvest: float  # over the course of the crawl, so finding pages early counts
    unlabelled: int
    seconds: float

    @property
    def relevant(self) -> int:
        return self.found[-1] if self.found else 0


def label_of(page: TrialPage, labels: Mapping[str, bool]) -> bool | None:
    return next((labels[url] for url in (page.url, *page.aliases) if url in labels), None)


def rank_trials(trials: Sequence[Trial], labels: Mapping[str, bool] | None) -> list[Standing]:
    """The best first. All are measured over the longest crawl, so stopping early gains nothing."""
    length = max(1, *(len(trial.fetched) for trial in trials))
    standings = []
    for trial in trials:
        verdicts = [p.relevant if labels is None else label_of(p, labels) for p in trial.fetched]
        counts = [int(bool(verdict)) for verdict in verdicts]
        found = list(accumulate(counts + [0] * (length - len(counts))))
        standings.append(
            Standing(
                trial.strategy,
                found[: len(counts)],
                found[-1] / length,
                fmean(count / pages for pages, count in enumerate(found, 1)),
                verdicts.count(None),
                trial.seconds,
            )
        )
    return sorted(standings, key=lambda standing: (-standing.harvest, -standing.mean_harvest))
