"""Crawls of the generated web with analysis replayed, so that the coordinator is timed alone."""

import hashlib
import multiprocessing
import os
import pickle
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the commands do

import generated_web as web

from semcrawl.crawl.session import open_session
from semcrawl.crawl.status import Status
from semcrawl.ontology.locating import find_ontology
from semcrawl.records import Link, Page, Response
from semcrawl.storage.folder import CrawlFolder
from semcrawl.topic.compile.cache import CompiledTopic, prepare_topic
from semcrawl.workers.interface import WorkersMaker
from semcrawl.workers.pool import WorkerPool

CACHE = Path(tempfile.gettempdir()) / "semcrawl-replays"
WORKERS = 64  # that the crawl is told it has

Answer = TypeVar("Answer")


def analyse_all(topic: CompiledTopic, responses: list[Response]) -> list[Page]:
    pool = WorkerPool(topic, 2)
    try:
        return [future.result() for future in list(map(pool.submit, responses))]
    finally:
        pool.close()


class GeneratedAnalyses:
    """Real workers analyse each article and each anchor of the generated web once.

    A page's analysis is put together from those. It is unpickled in the coordinator's process,
    as a worker's answer would be, and working out its links is charged to the coordinator too.
    """

    size = WORKERS

    def __init__(self, topic: CompiledTopic, workers: int = 0, log: Path | None = None) -> None:
        source = hashlib.sha256(Path(web.__file__).read_bytes()).hexdigest()[:12]
        cached = CACHE / f"{topic.key}-{source}.pickle"
        if not cached.exists():
            CACHE.mkdir(mode=0o700, exist_ok=True)
            cached.write_bytes(pickle.dumps(_analyse_articles(topic)))
        self._pages, self._anchors = pickle.loads(cached.read_bytes())

    def submit(self, response: Response) -> Future[Page]:
        number, port = web.page_at(response.url), int(response.url.split("/")[2].split(":")[1])
        page = pickle.loads(self._pages[web.article_of(number)])
        links = tuple(
            Link(web.url_of(target, port), *self._anchors[titled])
            for target, titled in web.links_of(number)
        )
        text = page.text.replace(web.own_sentence(0), web.own_sentence(number))
        future: Future[Page] = Future()
        future.set_result(replace(page, url=response.url, text=text, links=links))
        return future

    def close(self) -> None:
        pass


def _analyse_articles(topic: CompiledTopic) -> tuple[list[bytes], dict[int | None, tuple]]:
    """Each article is given a link with its own title, and a vague one."""
    articles, headers = web.write_articles(), (("Content-Type", "text/html; charset=utf-8"),)
    responses = []
    for number in range(len(articles)):
        links = [web.Link(1, number), web.Link(2, None)]
        body = web.html(articles, number, 0, links, 80)
        responses.append(Response(web.url_of(0, 80), 200, headers, body, time.time()))
    pages = analyse_all(topic, responses)
    anchors: dict[int | None, tuple] = {n: page.links[0][1:] for n, page in enumerate(pages)}
    anchors[None] = pages[0].links[1][1:]
    return [pickle.dumps(replace(page, links=())) for page in pages], anchors


class Timed(NamedTuple):
    status: Status
    seconds: float
    cpu_seconds: float  # of all the coordinator's threads, without the process that makes requests
    peak_bytes: int  # of its resident memory
    progress: list[tuple[float, int]]  # seconds and pages, twice a second

    def seconds_a_page(self, first: float, last: float) -> float:
        """Over the stretch of the crawl between two numbers of pages."""
        (began, before), (ended, after) = (
            min(self.progress, key=lambda step: abs(step[1] - pages)) for pages in (first, last)
        )
        return (ended - began) / max(1, after - before)


def timed_crawl(
    folder: Path,
    settings: dict[str, Any],
    workers: WorkersMaker | None = GeneratedAnalyses,
    in_flight: int | None = None,
) -> Timed:
    with open_session(
        CrawlFolder(folder), settings, workers=workers, concurrency=in_flight
    ) as session:
        began, cpu_before, progress = time.monotonic(), time.process_time(), []
        status = session.crawl(lambda now: progress.append((time.monotonic() - began, now.pages)))
        seconds, cpu_seconds = time.monotonic() - began, time.process_time() - cpu_before
    return Timed(status, seconds, cpu_seconds, peak_memory(), [(0, 0), *progress])


def generated_settings(site: web.Web, pages: int, **others: Any) -> dict[str, Any]:
    given = {"ontology": web.ONTOLOGY, "seeds": site.seeds, "allow_private": True}
    return {**given, "max_pages": pages, "workers": WORKERS, **others}


def prepare() -> None:
    """Compile the topic and analyse the articles, unless they are cached."""
    GeneratedAnalyses(prepare_topic(find_ontology(web.ONTOLOGY)))


def in_a_new_process(work: Callable[..., Answer], *arguments: Any) -> Answer:
    """So that its memory and its caches are its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(work, *arguments).result()


def peak_memory() -> int:
    status = Path("/proc/self/status").read_text(encoding="utf-8")
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
