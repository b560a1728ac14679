"""How harvest falls with the pages in flight, over the 16 ontology crawls of the benchmark.

python benchmarks/in_flight.py [--in-flight 1 8 32 64 256] [--only TOPIC...]

The wiki is one quick host, so each analysis is held back until that many pages are waiting, as
they would be on a cluster of that size. Analyses are shared with league.py.
"""

import argparse
import logging
import tempfile
from collections import deque
from concurrent.futures import Future
from pathlib import Path
from statistics import mean
from typing import Any

from judges import BENCH, ontology_topics
from league import CACHE, KeptAnalyses
from recorded import RecordedWeb

from semcrawl.compare.recording import Recording
from semcrawl.crawl.session import open_session
from semcrawl.records import Page, Response
from semcrawl.storage.folder import CrawlFolder
from semcrawl.workers.interface import Workers

CLUSTER_SIZE = 500  # for the default bound


class Conveyor:
    """Lets the oldest page be analysed only when the crawl will start no other."""

    size = CLUSTER_SIZE

    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._waiting: deque[tuple[Response, Future[Page]]] = deque()
        self.lengths: list[int] = []

    def submit(self, response: Response) -> Future[Page]:
        if response.is_wanted:  # a stored page that joins the harvest, which the crawl waits for
            return self._workers.submit(response)
        self._waiting.append((response, Future()))
        return self._waiting[-1][1]

    def move_if_idle(self, in_flight: int) -> None:
        if 0 < in_flight == len(self._waiting):
            self.lengths.append(in_flight)
            response, future = self._waiting.popleft()
            future.set_result(self._workers.submit(response).result())

    def close(self) -> None:
        pass


def crawl(topic: dict[str, Any], start: str, analyses: KeptAnalyses, in_flight: int) -> tuple:
    """The harvest, and the most pages that were in flight."""
    web, relevant = RecordedWeb(BENCH / topic["web"]), set(topic["relevant"])
    recording = Recording(web, None, Path(":memory:"))
    settings = {
        "ontology": str(BENCH / topic["ontology"]),
        "seeds": list(map(web.url, topic["seeds"][start])),
        "max_pages": len(relevant),
        "delay": 0,
    }
    conveyors: list[Conveyor] = []

    def workers(*arguments: Any) -> Conveyor:
        conveyors.append(Conveyor(analyses.for_topic(*arguments)))
        return conveyors[-1]

    with (
        tempfile.TemporaryDirectory() as folder,
        open_session(
            CrawlFolder(folder), settings, recording, workers=workers, concurrency=in_flight or None
        ) as session,
    ):
        conveyor, frontier, gathering = conveyors[-1], session.frontier, session.frontier.gathering

        def before_waiting() -> Any:  # the loop gathers when it has started all that it can
            conveyor.move_if_idle(len(frontier.queues.taken))
            return gathering()

        frontier.gathering = before_waiting
        session.crawl()
    recording.end()
    pages = web.charged(recording.asked)[: len(relevant)]
    return len(relevant.intersection(pages)) / len(relevant), max(conveyor.lengths)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--in-flight",
        type=int,
        nargs="+",
        default=[1, 8, 32, 64, 256, 0],
        help=f"0 is the default bound, with {CLUSTER_SIZE} workers",
    )
    parser.add_argument("--only", nargs="+", metavar="TOPIC")
    args = parser.parse_args()
    logging.getLogger("semcrawl").setLevel(logging.ERROR)
    CACHE.mkdir(exist_ok=True)
    print(f"{'harvest (most in flight)':24}", *(f"{n or 'default':>11}" for n in args.in_flight))
    rows = []
    for name, topic in ontology_topics().items():
        if args.only and name not in args.only:
            continue
        analyses = KeptAnalyses(CACHE / f"{name}.sqlite")
        try:
            for start in topic["seeds"]:
                rows.append([crawl(topic, start, analyses, count) for count in args.in_flight])
                cells = (f"{f'{harvest:.2f} ({most})':>11}" for harvest, most in rows[-1])
                print(f"{name:13}{start:5}{len(topic['relevant']):6}", *cells, flush=True)
        finally:
            analyses.end()
    means = (mean(harvest for harvest, _ in column) for column in zip(*rows, strict=True))
    print(f"{'mean':24}", *(f"{harvest:11.3f}" for harvest in means))


if __name__ == "__main__":
    main()
