"""Clients of the search services that supply seeds: MediaWiki's Action API, and SearXNG."""

import json
import logging
import re
import time
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode

from semcrawl.errors import SemcrawlError
from semcrawl.records import Reason, Response
from semcrawl.web.transport import FetchError, follow, next_hop, redirect_target, retry_after
from semcrawl.web.urls import normalize_url, origin_of

MAX_ATTEMPTS = 3
MAX_RESULT_PAGES = 3
MAX_PAUSE = 60

_MAX_REDIRECTS = 5
_FIRST_PAUSE = 5.0  # without Retry-After; what MediaWiki's maxlag manual asks for
_BUSY_STATUSES = (429, 502, 503, 504)
_BUSY_CODES = ("maxlag", "ratelimited", "cirrussearch-too-busy-error")
# To both services, marks such as ! : " * and a leading - are operators.
_QUERY_WORD = re.compile(r"""[^\s!?:"*~\\<>|&()\[\]{},;^/-][^\s!?:"*~\\<>|&()\[\]{},;^/]*""")

log = logging.getLogger(__name__)

Reply = dict[str, Any]


class SearchError(SemcrawlError):
    """A search service gave no usable answer."""


class SearchService:
    """`get` requests one hop when the host's turn has come. `rest` puts that turn off."""

    def __init__(
        self, address: str, get: Callable[[str], Response], rest: Callable[[float], None]
    ) -> None:
        self.address, self._get, self._rest = address, get, rest
        self.name = origin_of(address).partition("://")[2]

    def results(self, query: str, language: str = "en") -> Iterator[str]:
        """Normalised URLs, the best first. A further page is asked for only when it is needed."""
        raise NotImplementedError

    def _ask(self, url: str) -> Reply:
        attempt = 0
        while True:
            attempt += 1
            try:
                response = self._follow(url)
            except FetchError as error:
                is_hopeless = error.offline or error.reason in (Reason.DNS, Reason.TIMEOUT)
                if is_hopeless or not error.transient or attempt > 1:
                    raise SearchError(f"{self.name} can't be reached ({error}).") from None
                continue
            reply = _parsed(response)
            if not (why := self._busy(response, reply or {})):
                return self._checked(response, reply)
            asked = retry_after(response, time.time())
            pause = _FIRST_PAUSE * 2 ** (attempt - 1) if asked is None else asked
            self._rest(pause)
            if attempt == MAX_ATTEMPTS or pause > MAX_PAUSE:
                wait = f" and asks for a pause of {asked:,.0f} s" if asked else ""
                raise SearchError(f"{self.name} is too busy ({why}){wait}. Try again later.")
            log.info("%s is busy (%s): asking again in %.0f s.", self.name, why, pause)

    def _follow(self, url: str) -> Response:
        response = follow(url, self._get, 1 + _MAX_REDIRECTS)[-1]
        if redirect_target(response) is None:
            return response
        raise FetchError(Reason.REDIRECT_LOOP if next_hop(response) else Reason.BAD_REDIRECT)

    def _busy(self, response: Response, reply: Reply) -> str:
        """Why to ask again later, or an empty string."""
        return f"status {response.status}" if response.status in _BUSY_STATUSES else ""

    def _checked(self, response: Response, reply: Reply | None) -> Reply:
        if reply and (error := reply.get("error")):
            said = error.get("info") or error.get("code") if isinstance(error, dict) else error
            raise SearchError(f"{self.name} refused the search: {_brief(said)}.")
        if response.status != 200:
            raise SearchError(f"{self.name} answered with status {response.status}.")
        if reply is None:
            raise SearchError(f"{self.name} answered with something other than search results.")
        return reply


class MediaWiki(SearchService):
    """https://www.mediawiki.org/wiki/API:Search. The address is a Wikipedia's origin."""

    def results(self, query: str, language: str = "en") -> Iterator[str]:
        parameters = {
            "action": "query",
            "list": "search",
            "srsearch": plain_query(query),
            "srnamespace": 0,  # articles
            "srlimit": 10,
            "srprop": "",
            "maxlag": 5,  # give way to people when the servers are behind
            "format": "json",
            "formatversion": 2,
        }
        onward: Any = {}
        for _ in range(MAX_RESULT_PAGES):
            reply = self._ask(f"{self.address}/w/api.php?{urlencode(parameters | onward)}")
            for title in _texts(reply.get("query"), "search", "title"):
                url = article_url(self.address, title)
                if url and not title.endswith("(disambiguation)"):
                    yield url
            onward = reply.get("continue")  # to be sent back whole, whatever it holds
            if not onward or not isinstance(onward, dict):
                return

    def _busy(self, response: Response, reply: Reply) -> str:
        """These errors come with status 200."""
        error = reply.get("error")
        code = error.get("code") if isinstance(error, dict) else None
        return str(code) if code in _BUSY_CODES else super()._busy(response, reply)


class Searxng(SearchService):
    """https://docs.searxng.org/dev/search_api. The address may carry choices, as in ?engines=."""

    def results(self, query: str, language: str = "en") -> Iterator[str]:
        path, _, own = self.address.partition("?")
        root = origin_of(path) + path[len(origin_of(path)) :].rstrip("/").removesuffix("/search")
        parameters = {"language": language, **dict(parse_qsl(own))}
        parameters |= {"q": plain_query(query), "format": "json"}
        seen: set[str] = set()
        # No field says that a page is the last, and engines that can't page repeat themselves.
        for page in range(1, MAX_RESULT_PAGES + 1):
            reply = self._ask(f"{root}/search?{urlencode(parameters | {'pageno': str(page)})}")
            urls = dict.fromkeys(map(normalize_url, _texts(reply, "results", "url")))
            new = [url for url in urls if url and url not in seen]
            if not new:
                if not seen and (failures := _engine_failures(reply)):
                    log.warning("Engines of %s gave no answer: %s.", self.name, failures)
                return
            seen.update(new)
            yield from new

    def _busy(self, response: Response, reply: Reply) -> str:
        if response.status == 429 and not response.header("Retry-After"):
            raise SearchError(
                f"{self.name} turns programs away, or has had too many searches (status 429). "
                "Use an instance of your own, with its limiter off."
            )
        return super()._busy(response, reply)

    def _checked(self, response: Response, reply: Reply | None) -> Reply:
        if response.status == 403:
            raise SearchError(
                f"{self.name} refuses to answer in JSON (status 403), as most public SearXNG "
                'instances do. Its owner can add "json" to search: formats: in settings.yml.'
            )
        has_results = isinstance((reply or {}).get("results"), list)
        if response.status in (200, 404) and not has_results and "error" not in (reply or {}):
            raise SearchError(
                f"{self.address} doesn't answer as a SearXNG instance does. "
                "Give --search the address of the instance's front page."
            )
        return super()._checked(response, reply)


def plain_query(text: str) -> str:
    words = _QUERY_WORD.findall(text)
    return " ".join(word.lower() if word in ("AND", "OR", "NOT") else word for word in words)


def wikipedia(language: str) -> str:
    """The origin of the Wikipedia in a language."""
    return f"https://{language}.wikipedia.org"


def article_url(origin: str, title: str) -> str | None:
    """Escaped as MediaWiki's own links are, so that the crawl knows the page when it meets one."""
    name = quote(title.strip().replace(" ", "_"), safe=";@$!*(),/~:", errors="replace")
    return normalize_url(f"{origin}/wiki/{name}") if name else None


def _parsed(response: Response) -> Reply | None:
    try:
        reply = json.loads(response.body)
    except (ValueError, RecursionError):
        return None
    return reply if isinstance(reply, dict) else None


def _texts(holder: Any, listing: str, field: str) -> list[str]:
    """One field of each item of a list, skipping whatever has another shape."""
    items = holder.get(listing) if isinstance(holder, dict) else None
    items = items if isinstance(items, list) else []
    return [i[field] for i in items if isinstance(i, dict) and isinstance(i.get(field), str)]


def _engine_failures(reply: Reply) -> str:
    pairs = reply.get("unresponsive_engines")
    pairs = [pair for pair in pairs if isinstance(pair, list)] if isinstance(pairs, list) else []
    return _brief(", ".join(": ".join(map(str, pair)) for pair in pairs))


def _brief(said: object) -> str:
    return " ".join(str(said).split())[:200].rstrip(".")
