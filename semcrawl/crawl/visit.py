"""One try at a URL, from the moment that it is chosen until its outcome is written."""

from concurrent.futures import Future
from typing import NamedTuple

from semcrawl.records import Response
from semcrawl.storage.lead import Lead
from semcrawl.web.urls import origin_of


class Visit(NamedTuple):
    lead: Lead
    priority: float
    needs_robots: bool = False  # the host's robots.txt or tdmrep.json is to be read first
    held: Response | None = None  # the stored answer, if this revisits a page
    redirects: tuple[Response, ...] = ()  # that a revisit has followed
    is_rendered: bool = False
    compressed: Future[bytes] | None = None  # the body of the response that is being analysed
    usage_terms: tuple[str, ...] = ()  # of that response

    @property
    def origin(self) -> str:
        return origin_of(self.lead.url)
