"""Why a page is or isn't in the harvest. Reads the crawl folder, and never writes to it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from semcrawl.corrections import AnyCorrection
from semcrawl.crawl.corrections import accepted_terms, with_rejections
from semcrawl.crawl.examples import Examples
from semcrawl.curate.explain.history import History, Step
from semcrawl.errors import OntologyError, SetupError
from semcrawl.records import Response
from semcrawl.settings import Settings
from semcrawl.storage.database import Database
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.marks import read_marks
from semcrawl.storage.readers.corrections import AppliedCorrections
from semcrawl.storage.readers.meta import MetaReader, StoredTopic
from semcrawl.storage.readers.pages import PageReader
from semcrawl.storage.readers.responses import ResponseReader
from semcrawl.storage.readers.urls import UrlReader
from semcrawl.storage.schema import State
from semcrawl.topic.compile.cache import CompiledTopic, prepare_topic

if TYPE_CHECKING:
    from semcrawl.curate.explain.in_crawl import InCrawl
    from semcrawl.curate.explain.judgement import Judgement

_NOTICEABLE = 0.02  # a difference between two scores
_STATES = {
    State.QUEUED: "queued",
    State.ANSWERED: "unjudged",
    State.FAILED: "failed",
    State.SKIPPED: "skipped",
    State.REDIRECTED: "failed",  # only a circle ends on a redirect
    State.LISTED: "listing",
}


@dataclass
class Explanation:
    url: str  # as asked for, normalised
    state: str  # relevant, irrelevant, unjudged, queued, skipped, failed, listing or unseen
    leads_to: list[Step] = field(default_factory=list)  # the rest describes the last of these
    reason: str | None = None
    notes: list[str] = field(default_factory=list)
    title: str = ""
    score: float | None = None  # as stored
    rank: int | None = None
    ontology_changed: bool = False
    analysis: "Judgement | None" = None
    path: list[Step] = field(default_factory=list)
    near_matches: list[str] = field(default_factory=list)


class _ImportNotStored(Exception):
    """No SemcrawlError, which would leave a topic without the import in the cache."""


class _CrawlOntology(NamedTuple):
    """The user's file, and what the crawl has stored of it."""

    settings: Settings
    topic: StoredTopic
    copy: Path
    downloads: dict[str, bytes]
    corrections: list[AnyCorrection]

    @property
    def file(self) -> Path:
        return Path(self.settings.ontology)

    def download(self, url: str) -> bytes:
        if url not in self.downloads:
            raise _ImportNotStored(f"its import <{url}> would have to be downloaded.")
        return self.downloads[url]


def explain_url(folder: CrawlFolder, text: str) -> Explanation:
    settings = folder.require_crawl()
    with folder.reading() as db:  # let go before the slow analysis
        found, response = _look_up(db, History(db, settings.max_pages), text)
        in_crawl = _place_in_crawl(db, response.url) if response else None
        topic, examples = MetaReader(db).topic(), Examples.held(db)
        downloads, corrections = ResponseReader(db).downloads(), AppliedCorrections(db).all
    if found.url in examples.urls:
        found.notes.insert(0, "It is one of your examples.")
    if not (response and topic):
        return found
    if settings.ontology:
        ontology = _CrawlOntology(settings, topic, folder.ontology, downloads, corrections)
        _analyse(found, response, ontology)
    else:
        trained = examples.topic(settings.query)
        found.analysis = _judge(trained, corrections, response)
        if trained.digest != topic.concepts:
            found.notes.append("The topic has changed since it was scored: run `semcrawl rescore`.")
    _add_crawl(found, in_crawl)
    if (mark := read_marks(folder).get(response.url)) is not None:
        found.notes.append(f"You marked it as {'' if mark else 'not '}relevant.")
    return found


def _look_up(db: Database, history: History, text: str) -> tuple[Explanation, Response | None]:
    """With the response, if it is a page that was judged."""
    url, asked = history.find(text)
    if asked is None:
        notes, near = history.why_unseen(url), history.near_matches(url)
        return Explanation(url, "unseen", notes=notes, near_matches=near), None
    final = UrlReader(db).final(asked)
    found = Explanation(url, _STATES[State(final.state)], history.leads_to(asked), final.reason)
    found.path, found.rank = history.path(asked) + found.leads_to, history.rank(final)
    page = PageReader(db).by_id(final.id)
    found.title = page.title if page else ""
    if not page or final.reason:
        found.notes = history.why_no_result(final)
        return found, None
    found.state, found.score = "relevant" if page.relevant else "irrelevant", page.score
    return found, ResponseReader(db).response(final.id)


def _analyse(found: Explanation, response: Response, ontology: _CrawlOntology) -> None:
    """With the ontology as the crawl has it, since that is what gave the stored score."""
    current = _current_topic(found, ontology)
    if current and current.digest != ontology.topic.concepts:
        edited = _judge(current, ontology.corrections, response)
        score = f"With the new one it scores {edited.score if edited else 0:.2f}."
        _note_change(found, ontology, f"{score} `semcrawl rescore` judges the stored pages again.")
        current = None
    current = current or prepare_topic(ontology.copy, ontology.topic.roots)
    found.analysis = _judge(current, ontology.corrections, response)


def _place_in_crawl(db: Database, url: str) -> "InCrawl | None":
    from semcrawl.curate.explain.in_crawl import place_in_crawl  # slow, as is the next

    page = PageReader(db).find(url)
    return place_in_crawl(db, page.id) if page else None


def _add_crawl(found: Explanation, in_crawl: "InCrawl | None") -> None:
    if not found.analysis:
        return
    own_score = in_crawl.own_score if in_crawl else found.score or 0
    if abs(found.analysis.score - own_score) > _NOTICEABLE:
        found.notes.append(
            f"Read again for this explanation, it scores {found.analysis.score:.2f} by itself. "
            "semcrawl may have been updated since: `semcrawl rescore` judges the pages again."
        )
    if in_crawl:
        found.analysis = found.analysis.within(in_crawl)


def _judge(
    compiled: CompiledTopic, corrections: list[AnyCorrection], response: Response
) -> "Judgement | None":
    from semcrawl.curate.explain.judgement import judge_again  # slow, and only pages need it

    return judge_again(with_rejections(compiled, corrections).load(), response)


def _current_topic(found: Explanation, ontology: _CrawlOntology) -> CompiledTopic | None:
    """The user's file as it is now, or None with a note of why it can't be used."""
    settings, file = ontology.settings, ontology.file
    if not file.is_file():
        found.notes.append(f"{file} is gone, so the crawl's own copy of it is used.")
        return None
    fetch = ontology.download if settings.fetch_imports else None
    terms = accepted_terms(ontology.corrections)
    try:
        return prepare_topic(
            file, settings.roots, reason=settings.reason, fetch_import=fetch, terms=terms
        )
    except OntologyError as error:
        _note_change(found, ontology, f"The new one can't be used: {error}")
    except (_ImportNotStored, SetupError) as error:
        found.notes.append(f"{file.name} can't be compared with the crawl's own copy: {error}")
    return None


def _note_change(found: Explanation, ontology: _CrawlOntology, more: str) -> None:
    found.ontology_changed = True
    found.notes.append(
        f"{ontology.file.name} has changed since the crawl read it, and the earlier version is "
        f"explained here. {more}"
    )
