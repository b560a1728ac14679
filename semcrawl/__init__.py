"""An ontology-driven focused web crawler. The names in `__all__` are the whole public API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from semcrawl.errors import SemcrawlError
from semcrawl.version import VERSION

if TYPE_CHECKING:
    from semcrawl.api import Crawl
    from semcrawl.crawl.status import Status
    from semcrawl.graph.query.results import QueryResult

__all__ = ["Crawl", "QueryResult", "SemcrawlError", "Status"]
__version__ = VERSION

# Imported on first use, so that workers and `semcrawl --help` start quickly.
_HOMES = {"Crawl": "api", "QueryResult": "graph.query.results", "Status": "crawl.status"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'semcrawl' has no attribute {name!r}")
    return getattr(import_module(f"semcrawl.{_HOMES[name]}"), name)
