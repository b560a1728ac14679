"""Fits the link model's starting weights, and measures them on topics and sites left out.

python benchmarks/link_weights.py

The encyclopaedias are crawled one page at a time, in this process. Now and then the best queued
links are noted with their labels, and a logistic regression learns to rank those of each moment.
"""

import json
import logging
import os
import tempfile
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import replace
from statistics import mean
from typing import Any

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
from judges import BENCH
from recorded import RecordedWeb
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from semcrawl.crawl.session import open_session
from semcrawl.records import Page, Response
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.lead import Lead
from semcrawl.strategies.base import Strategy
from semcrawl.strategies.semantic.features import PRIOR
from semcrawl.strategies.semantic.feedback import unpack
from semcrawl.strategies.semantic.scorer import MAX_TUNNEL_LENGTH, SemanticScorer
from semcrawl.topic.analysis import Analyser
from semcrawl.topic.compile.cache import CompiledTopic

# A label says what a page is, and not where it leads, so these can't be fitted to labels.
KEPT = ("distance", "parent_odds", "irrelevant_parents", "directory", "is_entry", "series")
# Topics that are alike are left out together.
FOLDS = (
    ("disease", "s-health", "mathematics", "war"),
    ("astronomy", "s-space", "sport", "food"),
    ("chemistry", "s-geology", "instruments", "religion"),
    ("mammals", "birds", "weather", "s-weather"),
)
LINKS_NOTED = 150

Topic = dict[str, Any]
Moment = tuple[np.ndarray, list[bool]]  # the links' features and labels


class AnalysesInMemory:
    """The workers of all the crawls of one topic. Each page is analysed once."""

    size = 1

    def __init__(self) -> None:
        self._analyser: Analyser | None = None
        self._pages: dict[str, Page] = {}

    def for_topic(self, topic: CompiledTopic, *_: object) -> "AnalysesInMemory":
        self._analyser = self._analyser or Analyser(topic.load())
        return self

    def submit(self, response: Response) -> Future[Page]:
        if response.url not in self._pages:  # no harvest depends on the mentions that it may lack
            self._pages[response.url] = replace(self._analyser.analyse(response), is_in_full=True)
        future: Future[Page] = Future()
        future.set_result(self._pages[response.url])
        return future

    def close(self) -> None:
        pass


class Noting(SemanticScorer):
    def __init__(self, weights: dict[str, float]) -> None:
        self.prior = PRIOR | weights
        super().__init__()
        self.noted: list[tuple[np.ndarray, list[str]]] = []

    def priorities(self, leads: Sequence[Lead]) -> list[float]:
        priorities = super().priorities(leads)
        if len(leads) > LINKS_NOTED:
            best = [leads[place] for place in np.argsort(priorities)[-LINKS_NOTED:]]
            features = self._features(best, unpack([lead.vector for lead in best]))
            self.noted.append((features, [lead.url for lead in best]))
        return priorities


def crawl(topic: Topic, weights: dict[str, float]) -> tuple[float, list[Moment]]:
    """The mean harvest from near and far."""
    web, relevant = RecordedWeb(BENCH / topic["web"]), set(topic["relevant"])
    analyses, harvests, moments = topic.setdefault("analyses", AnalysesInMemory()), [], []
    for seeds in topic["seeds"].values():
        scorer = Noting(weights)
        given = {"ontology": str(BENCH / topic["ontology"]), "seeds": list(map(web.url, seeds))}
        given |= {"max_pages": len(relevant), "allow_private": True, "delay": 0}
        with (
            tempfile.TemporaryDirectory() as folder,
            open_session(
                *(CrawlFolder(folder), given, web),
                workers=analyses.for_topic,
                strategy=lambda _, scorer=scorer: Strategy(scorer, MAX_TUNNEL_LENGTH),
                concurrency=1,
            ) as session,
        ):
            session.crawl()
            fetched = {web.page_at(outcome.lead.url) for outcome in session.frontier.outcomes()}
        harvests.append(len(relevant & fetched) / len(relevant))
        for features, urls in scorer.noted[:: len(scorer.noted) // 8 + 1]:
            moments.append((features, [web.page_at(url) in relevant for url in urls]))
    return mean(harvests), moments


def fit(moments: list[Moment]) -> dict[str, float]:
    """Each moment has a constant of its own, since only the order within it matters."""
    constants = sparse.kron(sparse.eye(len(moments)), np.full((LINKS_NOTED, 1), 10.0))
    features = np.vstack([own for own, _ in moments])
    rows = sparse.hstack([features, constants])
    labels = [label for _, own in moments for label in own]
    model = LogisticRegression(C=0.03, max_iter=500).fit(rows.tocsr(), labels)
    shipped = np.array(list(PRIOR.values()))
    weights = np.where([name in KEPT for name in PRIOR], shipped, model.coef_[0, : len(PRIOR)])
    weights[0] += features.mean(axis=0) @ (shipped - weights)  # the mean log-odds stay
    return dict(zip(PRIOR, weights.round(2).tolist(), strict=True))


def main() -> None:
    logging.getLogger("semcrawl").setLevel(logging.ERROR)
    topics = {topic["name"]: topic for topic in json.loads((BENCH / "topics.json").read_bytes())}
    topics = {name: topics[name] for fold in FOLDS for name in fold}

    def report(label: str, harvests: dict[str, float]) -> None:
        for suite in ("ontology", "more-wikis"):
            own = {name: h for name, h in harvests.items() if topics[name]["suite"] == suite}
            each = ", ".join(f"{name} {harvest:.2f}" for name, harvest in own.items())
            print(f"{label}: {suite} {mean(own.values()):.3f} ({each})", flush=True)

    shipped = {name: crawl(topic, {}) for name, topic in topics.items()}
    report("as shipped", {name: harvest for name, (harvest, _) in shipped.items()})
    print("fitted to all:", fit([moment for _, own in shipped.values() for moment in own]))
    webs = sorted({topic["web"] for topic in topics.values()})
    sites = [[name for name in topics if topics[name]["web"] == web] for web in webs]
    for label, folds in (("topics left out", FOLDS), ("sites left out", sites)):
        harvests = {}
        for fold in folds:
            weights = fit(
                [m for name, (_, own) in shipped.items() if name not in fold for m in own]
            )
            harvests |= {name: crawl(topics[name], weights)[0] for name in fold}
        report(label, harvests)


if __name__ == "__main__":
    main()
