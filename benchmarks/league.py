"""Harvest and CPU time of strategies on the wiki, WebKB and the newspaper.

python benchmarks/league.py [--strategy NAME[:OPTIONS]...] [--only TOPIC...] [--start near|far]

Each crawl is a trial of `semcrawl compare`: one page at a time, with analyses shared. The recorded
web answers in this process, and the crawl is scored as the benchmark's judge scores it.
"""

import argparse
import hashlib
import json
import logging
import os
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")

from judges import BENCH
from recorded import RecordedWeb

from semcrawl.compare.analyses import SharedAnalyses
from semcrawl.compare.recording import Recording
from semcrawl.compare.trials import run_trial
from semcrawl.records import Response
from semcrawl.strategies.catalogue import strategy_names
from semcrawl.topic.compile.cache import CompiledTopic

CACHE = Path(tempfile.gettempdir(), "semcrawl-league")
NEWSPAPER_TOPIC = "felix-food"  # the one with the smallest budget
VARIANTS = (
    "best-first:n=16",
    "best-first:priority",
    "pagerank:personalised",
    "chakrabarti:hard",
    "division:adaptive",
    "segment:twin=off,noise-aware=off,neighbourhood=off,history=off",
    "segment:neighbourhood=off,history=off",
    "segment:history=off",
)


class KeptAnalyses(SharedAnalyses):
    """An ontology's analyses outlive a change to the code: delete the cache after one."""

    def key(self, topic: CompiledTopic, response: Response) -> bytes:
        return hashlib.sha256(
            f"{topic.digest} {response.url} {response.is_wanted}".encode()
        ).digest()


def crawl_topic(
    topic: dict[str, Any],
    strategies: Sequence[str],
    start: str | None = None,
    cache: Path = CACHE,
    in_flight: int = 1,
) -> Iterator[dict[str, Any]]:
    web, relevant = RecordedWeb(BENCH / topic["web"]), set(topic["relevant"])
    examples = topic.get("examples", [])
    cache.mkdir(exist_ok=True)
    analyses = (SharedAnalyses if examples else KeptAnalyses)(cache / f"{topic['name']}.sqlite")
    recording = Recording(web, None, Path(":memory:"))
    given: dict[str, Any] = {"max_pages": len(relevant) + len(examples), "allow_private": True}
    if examples:
        given["examples"] = str(cache / f"{topic['name']}.txt")
        Path(given["examples"]).write_text("\n".join(map(web.url, examples)), encoding="utf-8")
    else:
        given["ontology"] = str(BENCH / topic["ontology"])
    try:
        for strategy in strategies:
            for name in [name for name in topic["seeds"] if start in (None, name)]:
                given["seeds"] = list(map(web.url, topic["seeds"][name]))
                trial = run_trial(strategy, given, recording, analyses, in_flight=in_flight)
                pages = [page for page in web.charged(recording.asked) if page not in examples]
                yield {
                    "strategy": strategy,
                    "topic": topic["name"],
                    "suite": topic["suite"],
                    "start": name,
                    "pages": len(pages),
                    "harvest": len(relevant.intersection(pages[: len(relevant)])) / len(relevant),
                    "cpu_s": trial.seconds,
                }
    finally:
        analyses.end()
        recording.end()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--strategy", nargs="+", default=[*strategy_names(), *VARIANTS])
    parser.add_argument("--only", nargs="+", metavar="TOPIC")
    parser.add_argument("--start", choices=["near", "far"])
    parser.add_argument("--topics", type=Path, default=BENCH / "topics.json")
    parser.add_argument("--in-flight", type=int, default=1)
    parser.add_argument("--cache", type=Path, default=CACHE, help="a folder for the analyses")
    parser.add_argument("--rows", type=Path, help="append a JSON line for each crawl")
    args = parser.parse_args()
    logging.getLogger("semcrawl").setLevel(logging.ERROR)
    for topic in json.loads(args.topics.read_bytes()):
        is_usual = topic["suite"] in ("ontology", "examples") or topic["name"] == NEWSPAPER_TOPIC
        if not (topic["name"] in args.only if args.only else is_usual):
            continue
        for row in crawl_topic(topic, args.strategy, args.start, args.cache, args.in_flight):
            line = "{topic:12} {start:4} {strategy:34} {harvest:.3f} {pages:4} pages {cpu_s:5.1f} s"
            print(line.format(**row), file=sys.stderr, flush=True)
            if args.rows:
                with args.rows.open("a", encoding="utf-8") as file:
                    file.write(json.dumps(row) + "\n")


if __name__ == "__main__":
    main()
