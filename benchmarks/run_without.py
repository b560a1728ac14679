"""`semcrawl run` with one part left out: python run_without.py PART --ontology ...

A topic that lacks a part goes straight to this script's own workers, and never into the cache.
"""

import multiprocessing
import os
import sys
from collections.abc import Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # before NumPy loads

from semcrawl.cli.flags import given_settings
from semcrawl.cli.main import build_parser
from semcrawl.crawl.session import open_session
from semcrawl.language.wordnet import Lemma, Synset
from semcrawl.ontology.loading import load_ontology
from semcrawl.records import Page, Response
from semcrawl.storage.folder import CrawlFolder
from semcrawl.topic.analysis import Analyser
from semcrawl.topic.compile.cache import CompiledTopic
from semcrawl.topic.compile.compiler import compile_topic
from semcrawl.topic.compile.senses import SenseChooser
from semcrawl.topic.topic import Topic

PARTS = ("wordnet", "tree", "ner", "embeddings", "learning")

_analyser: Analyser  # of a worker process


class NoSenses(SenseChooser):
    """No concept has a sense, and no name has another meaning."""

    def _candidates(self, names: Sequence[str]) -> dict[Synset, list[Lemma]]:
        return {}

    def ambiguity(self, *term: object) -> None:
        return None


def topic_without(part: str, compiled: CompiledTopic) -> Topic:
    if part == "wordnet":
        concepts = load_ontology(compiled.ontology).concepts
        topic = compile_topic(concepts, compiled.roots, chooser=NoSenses)
        similarity = topic.embedding_similarity  # it rates links by WordNet's glosses too
        return replace(topic, embedding_similarity=similarity and replace(similarity, nouns={}))
    if part == "embeddings":
        concepts = load_ontology(compiled.ontology).concepts
        return compile_topic(concepts, compiled.roots, with_model=False)
    topic = compiled.load()
    if part == "tree":
        topic.nodes = [
            node._replace(specificity=0.7, lineage=(index,))
            for index, node in enumerate(topic.nodes)
        ]
    return topic


def analyser_without(part: str, topic: Topic) -> Analyser:
    if part == "ner":
        return Analyser(topic, recognize=lambda text: [])
    if part == "tree":
        return Analyser(topic, support=lambda _, mentioned: dict.fromkeys(mentioned, 0.5))
    return Analyser(topic)


class WorkersWithout:
    def __init__(self, part: str, compiled: CompiledTopic, size: int, log: Path | None) -> None:
        self.size, spawn = size, multiprocessing.get_context("spawn")
        self._pool = ProcessPoolExecutor(size, spawn, _start, (part, topic_without(part, compiled)))

    def submit(self, response: Response) -> Future[Page]:
        return self._pool.submit(_analyse, response)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


def _start(part: str, topic: Topic) -> None:
    global _analyser
    _analyser = analyser_without(part, topic)


def _analyse(response: Response) -> Page:
    return _analyser.analyse(response)


def main() -> None:
    part, args = sys.argv[1], build_parser().parse_args(["run", *sys.argv[2:]])
    if part not in PARTS or not args.ontology:
        sys.exit(f"Name one of {', '.join(PARTS)}, and give --ontology.")
    folder, workers = CrawlFolder(args.crawl), partial(WorkersWithout, part)
    with open_session(folder, given_settings(args), workers=workers) as session:
        session.frontier.scorer.learns &= part != "learning"
        session.crawl()


if __name__ == "__main__":
    main()
