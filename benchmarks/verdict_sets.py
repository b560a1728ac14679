"""Labelled sets of pages, and the evidence that analysis finds in them, with no crawl."""

import json
import random
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, unquote, urlsplit

from judges import BENCH, open_web
from run_without import analyser_without, topic_without

from semcrawl.records import Document, PageEvidence, Response
from semcrawl.topic.analysis import Analyser
from semcrawl.topic.compile.cache import prepare_topic
from semcrawl.topic.scoring.relevance import Relevance
from semcrawl.web.documents.reading import read_document

SUITES = ("english", "sections", "spanish", "ontology", "more-wikis")
SECTIONS = Path(__file__).with_name("sections")
NEWSPAPER = "webs/felix.jsonl.xz"
MAX_RELEVANT = 100


class PageSet(NamedTuple):
    name: str
    web: str
    ontology: Path
    roots: list[str]
    relevant: list[str]
    irrelevant: list[str]


class Judged(NamedTuple):
    """Neither part for a page that is no result."""

    page: str
    label: bool
    relevance: Relevance | None = None
    evidence: PageEvidence | None = None


def page_sets(suite: str) -> Iterator[PageSet]:
    if suite == "sections":
        yield from _sections()
    for topic in _topics("verdicts.json" if suite in ("english", "spanish") else "topics.json"):
        if topic["suite"] == suite and not topic["name"].endswith("-english"):
            draw, web, yes = random.Random(0).sample, topic["web"], topic["relevant"]
            if not (no := topic.get("irrelevant")):  # a wiki: what a crawl meets on its way
                yes = draw(yes, min(MAX_RELEVANT, len(yes)))
                near = sorted(
                    {t for page in yes for t in _targets(web, page)} - {*topic["relevant"]}
                )
                no = draw(near, min(2 * len(yes), len(near)))
            ontology = (BENCH / topic["ontology"]).resolve()
            yield PageSet(topic["name"], web, ontology, topic.get("roots", []), yes, no)


def analysed(pages: PageSet, without: str = "") -> list[Judged]:
    """The relevant pages first."""
    topic = topic_without(without, prepare_topic(pages.ontology, pages.roots))
    analyser = analyser_without(without, topic)
    return [
        Judged(page, label, *_study(analyser, pages.web, page))
        for label, group in ((True, pages.relevant), (False, pages.irrelevant))
        for page in group
    ]


def _study(analyser: Analyser, web: str, page: str) -> tuple[Any, ...]:
    document = read_page(web, page)
    if (
        document.flaw
        or document.is_listing
        or not (names := analyser.topic.lexicon(document.language))
    ):
        return ()
    study = analyser.study(document, f"{document.title}\n{document.text}", names, url=_url(page))
    return study.relevance, study.evidence


def _sections() -> Iterator[PageSet]:
    """Five more of the newspaper's sections, each against articles of the English suite."""
    topics = [topic for topic in _topics("verdicts.json") if topic["web"] == NEWSPAPER]
    pool = sorted({page for topic in topics for page in topic["relevant"] + topic["irrelevant"]})
    for ontology in sorted(SECTIONS.glob("*.ttl")):
        query = "SELECT html FROM page WHERE path LIKE ?"
        listings = _web(NEWSPAPER).execute(query, (f"/categories/{ontology.stem}/%",))
        paths = re.findall(r'href="(/articles/[^"]+)"', "".join(h.decode() for (h,) in listings))
        listed = {page for path in paths if _row(NEWSPAPER, page := f"127.0.0.1{unquote(path)}")}
        draw = random.Random(0).sample
        yes, no = (
            draw(sorted(listed), MAX_RELEVANT),
            draw([p for p in pool if p not in listed], 300),
        )
        yield PageSet(ontology.stem, NEWSPAPER, ontology, [], yes, no)


def _targets(web: str, page: str) -> Iterator[str]:
    for anchor in read_page(web, page).anchors:
        url = urlsplit(anchor.url)
        row = _row(web, target := f"{url.hostname}{unquote(url.path)}")
        if anchor.start >= 0 and row and not row[1]:
            yield target


@cache
def read_page(web: str, page: str) -> Document:
    headers = (("Content-Type", "text/html; charset=utf-8"),)
    body = _row(web, page)[0].replace(b":@PORT@", b"")
    return read_document(Response(_url(page), 200, headers, body, 0))


def web_pages(web: str, prefix: str) -> list[str]:
    query = "SELECT host || path FROM page WHERE redirect IS NULL AND path LIKE ? ORDER BY 1"
    return [page for (page,) in _web(web).execute(query, (f"{prefix}%",))]


def _url(page: str) -> str:
    return f"http://{quote(page)}"


def _row(web: str, page: str) -> Any:
    host, _, path = page.partition("/")
    query = "SELECT html, redirect FROM page WHERE host = ? AND path = ?"
    return _web(web).execute(query, (host, f"/{path}")).fetchone()


@cache
def _web(pack: str) -> Any:
    return open_web(BENCH / pack)


def _topics(file: str) -> Any:
    return json.loads((BENCH / file).read_text(encoding="utf-8"))
