"""What a crawl is doing, and what it needs of the user."""

import os
import time
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from pathlib import Path

from semcrawl.api.jobs import CrawlJob, JobRecord
from semcrawl.crawl.status import Stop
from semcrawl.curate.explain.reasons import reason_words
from semcrawl.errors import SemcrawlError
from semcrawl.files import file_digest, stamp
from semcrawl.records import Reason, is_local
from semcrawl.settings import Settings
from semcrawl.storage.database import Database
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.readers.concepts import ConceptReader
from semcrawl.storage.readers.meta import MetaReader
from semcrawl.storage.readers.results import ResultList, ResultReader
from semcrawl.storage.readers.status import StatusReader
from semcrawl.storage.readers.urls import UrlReader
from semcrawl.storage.schema import State

MAX_WATCHED_SEEDS = 200  # of the first, and as many of the latest

# The seed gave no result, but its links were followed.
_FOLLOWED = {Reason.LISTING, Reason.DUPLICATE, Reason.NOINDEX, Reason.EMPTY, Reason.OTHER_LANGUAGE}


class Phase(StrEnum):
    PREPARING = "preparing"
    CRAWLING = "crawling"
    RESCORING = "rescoring"
    PAUSING = "pausing"
    BUSY = "busy"  # with something other than a job, such as a command
    PAUSED = "paused"
    CUT_SHORT = "cut-short"  # the job's process was killed
    BUDGET = "budget"
    NO_LINKS = "no-links"
    HOSTS_UNAVAILABLE = "hosts-unavailable"
    FAILED = "failed"


@dataclass
class Activity:
    folder: CrawlFolder
    job: JobRecord
    phase: Phase = Phase.PAUSED
    title: str = ""
    settings: Settings | None = None  # None until there is a crawl
    pages: int = 0
    relevant: int = 0
    queued: int = 0
    changed_at: float = 0
    problem: str = ""
    is_ontology_saved: bool = False  # since the pages were scored
    is_ontology_gone: bool = False
    failed_seeds: dict[str, str] = field(default_factory=dict)  # with why, in words

    @property
    def has_job(self) -> bool:
        return self.phase in (Phase.PREPARING, Phase.CRAWLING, Phase.RESCORING, Phase.PAUSING)


def activity(folder: CrawlFolder) -> Activity:
    """Never fails: a crawl that can't be read is one with a problem."""
    job = CrawlJob(folder)
    is_running = job.is_running()  # asked first: if it isn't, the record is final
    record = job.record() or JobRecord()
    found = Activity(folder, record, title=record.title or folder.path.resolve().name)
    try:
        found.changed_at = max(map(stamp, (folder.manifest, folder.job)))[0] or time.time()
        if folder.has_crawl():
            _read_crawl(found)
    except (SemcrawlError, OSError) as error:
        found.problem = str(error)
    if not is_running and record.pages == found.pages:  # else a command has gone on since
        found.problem = found.problem or record.problem
    found.phase = _phase_of_job(job, record) if is_running else _phase_without_job(found)
    return found


def _read_crawl(found: Activity) -> None:
    settings = found.settings = found.folder.require_crawl()
    with found.folder.reading() as db:
        topic, status, results = MetaReader(db).topic(), StatusReader(db), ResultReader(db)
        if topic:
            branches = filter(None, map(ConceptReader(db).by_iri, topic.roots[:3]))
            found.title = f"{topic.title}: {', '.join(it.label for it in branches)}".rstrip(": ")
        found.pages, found.queued = status.spent(), status.queued()
        found.relevant = results.count(ResultList.RELEVANT)
        found.changed_at = MetaReader(db).get("active") or found.changed_at
        found.failed_seeds = _failed_seeds(db, settings)
        if settings.ontology and topic:
            found.is_ontology_gone = not os.path.isfile(settings.ontology)
            found.is_ontology_saved = _is_saved_since(found.folder, db, Path(settings.ontology))


def _phase_of_job(job: CrawlJob, record: JobRecord) -> Phase:
    if job.pause_request.exists():
        return Phase.PAUSING
    if record.is_fetching:
        return Phase.CRAWLING
    return Phase.RESCORING if record.rescores or record.moved else Phase.PREPARING


def _phase_without_job(found: Activity) -> Phase:
    if found.folder.is_busy():
        return Phase.BUSY
    if found.problem:
        return Phase.FAILED
    if found.settings and found.pages >= found.settings.max_pages:
        return Phase.BUDGET
    if found.settings and not found.queued:
        return Phase.NO_LINKS
    if found.job.crawls or found.job.rescores:
        return Phase.CUT_SHORT
    is_latest = found.job.pages == found.pages
    is_unavailable = is_latest and found.job.stopped == Stop.HOSTS_UNAVAILABLE
    return Phase.HOSTS_UNAVAILABLE if is_unavailable else Phase.PAUSED


def _is_saved_since(folder: CrawlFolder, db: Database, ontology: Path) -> bool:
    """Its imports count too. A file that is missing may be one that is being saved."""
    digests = MetaReader(db).get("ontology_files")
    with suppress(OSError):
        if digests is None:  # an earlier version made the crawl
            return ontology.stat().st_mtime > folder.ontology.stat().st_mtime
        if ontology.name not in digests:  # the crawl's own copy stood in for it
            return ontology.is_file()
        files = {ontology.parent / name: digest for name, digest in digests.items()}
        return any(_digest(path, stamp(path)) != it for path, it in files.items())
    return False


@lru_cache(100)
def _digest(path: Path, version: object) -> str:
    """The page asks every second, and an ontology may be large."""
    return file_digest(path)


def _failed_seeds(db: Database, settings: Settings) -> dict[str, str]:
    urls, status, failed = UrlReader(db), StatusReader(db), {}
    latest = urls.find_all(settings.seeds[-MAX_WATCHED_SEEDS:]).values()
    for seed in [*urls.first_seeds(MAX_WATCHED_SEEDS), *latest]:
        target = urls.final(seed)
        reason = status.trouble_of(target.host) if target.state == State.QUEUED else target.reason
        if reason and reason not in _FOLLOWED and not is_local(seed.url):
            failed[seed.url] = reason_words(reason)
    return failed
