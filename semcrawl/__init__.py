"""An ontology-driven focused web crawler. The names in `__all__` are the whole public API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from semcrawl.errors import SemcrawlError
from semcrawl.version import VERSION

if TYPE_CHECKING:
    from semcrawl.api import Crawl
    from semcrawl.api.annotating import Annotator
    from semcrawl.api.correcting import Corrected, Correction
    from semcrawl.api.searching import SearchHit
    from semcrawl.crawl.documents import Added
    from semcrawl.crawl.status import Rescored, RunStats, Status
    from semcrawl.crawl.update.updater import UpdateSummary
    from semcrawl.graph.export.corpus import CorpusPage
    from semcrawl.graph.export.passages import Passage
    from semcrawl.graph.query.results import QueryResult
    from semcrawl.records import Annotation, Claim, Subject
    from semcrawl.report.model import PageVersion, Report

__all__ = [
    "Added",
    "Annotation",
    "Annotator",
    "Claim",
    "CorpusPage",
    "Corrected",
    "Correction",
    "Crawl",
    "PageVersion",
    "Passage",
    "QueryResult",
    "Report",
    "Rescored",
    "RunStats",
    "SearchHit",
    "SemcrawlError",
    "Status",
    "Subject",
    "UpdateSummary",
]
__version__ = VERSION

# Imported on first use, so that workers and `semcrawl --help` start quickly.
_HOMES = {
    "Added": "crawl.documents",
    "Annotation": "records",
    "Annotator": "api.annotating",
    "Subject": "records",
    "Claim": "records",
    "CorpusPage": "graph.export.corpus",
    "Corrected": "api.correcting",
    "Correction": "api.correcting",
    "Crawl": "api",
    "PageVersion": "report.model",
    "Passage": "graph.export.passages",
    "QueryResult": "graph.query.results",
    "Report": "report.model",
    "Rescored": "crawl.status",
    "RunStats": "crawl.status",
    "SearchHit": "api.searching",
    "Status": "crawl.status",
    "UpdateSummary": "crawl.update.updater",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'semcrawl' has no attribute {name!r}")
    return getattr(import_module(f"semcrawl.{_HOMES[name]}"), name)
