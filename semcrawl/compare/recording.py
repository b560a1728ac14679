"""A transport that asks the web once, and gives every strategy the same answers."""

import threading
from collections import Counter, defaultdict
from pathlib import Path

from semcrawl.crawl.fetch.politeness import Politeness
from semcrawl.records import Request, Response
from semcrawl.storage.comparison import AnswerCache
from semcrawl.web.robots import MAX_ROBOTS_BYTES, RobotsRules
from semcrawl.web.transport import FetchError, Transport, next_hop, redirect_target
from semcrawl.web.urls import origin_of
from semcrawl.web.usage import TDM_PATH


class Recording:
    """Final answers are kept in a file. Failures and robots.txt hold for this comparison only.

    Those are kept in order, so a strategy's second try gets what the first strategy's did.
    The crawls run with no delay, and only a request that reaches the web waits for its turn.
    """

    is_polite = True  # so the crawls leave Crawl-delay to it

    def __init__(
        self, transport: Transport, delay: float | None, path: Path, is_anonymous: bool = False
    ) -> None:
        """A `delay` of None is for an archive, where not even robots.txt can ask for one."""
        self._transport = transport
        self._politeness = Politeness(delay or 0, is_anonymous=is_anonymous and delay is not None)
        self._obeys_crawl_delay = delay is not None
        self.first_url = getattr(transport, "first_url", None)  # an archive's seed
        self._robots_of: dict[str, str] = {}  # where an origin's robots.txt has moved
        self._passing: dict[str, list[Response | FetchError]] = defaultdict(list)
        self._tries: Counter[str] = Counter()
        self._lock, self._ended = threading.Lock(), threading.Event()
        self.asked: list[str] = []  # by the present crawl, in order
        self._kept = AnswerCache(path)

    def rewind(self) -> None:
        """Call before each crawl."""
        self._tries.clear()
        self.asked = []

    def get(self, request: Request) -> Response:
        url = request.url
        with self._lock:
            self.asked.append(url)
            earlier, turn = self._passing.get(url, []), self._tries[url]
            self._tries[url] += 1
            answer = earlier[turn] if turn < len(earlier) else self._recall(url)
        if answer is None:
            answer = self._fetch(request)
            with self._lock:
                self._keep(url, answer)
        if isinstance(answer, FetchError):
            raise answer
        if self._obeys_crawl_delay:
            self._heed_robots(answer)
        return answer

    def close(self) -> None:
        """Each crawl closes its transport, but the next one needs this."""

    def end(self) -> None:
        self._ended.set()
        self._transport.close()
        with self._lock:
            self._kept.close()

    def _fetch(self, request: Request) -> Response | FetchError:
        self._politeness.wait_and_claim(origin := origin_of(request.url), self._ended)
        response = None
        try:
            return (response := self._transport.get(request))
        except FetchError as error:
            return error
        finally:
            self._politeness.release(origin, response)

    def _recall(self, url: str) -> Response | None:
        return None if self._ended.is_set() else self._kept.get(url)

    def _keep(self, url: str, answer: Response | FetchError) -> None:
        if isinstance(answer, FetchError) or _is_passing(answer):
            self._passing[url].append(answer)
        elif not self._ended.is_set():
            self._kept.put(url, answer)

    def _heed_robots(self, response: Response) -> None:
        own = origin_of(response.url) if response.url.endswith("/robots.txt") else None
        if not (origin := self._robots_of.pop(response.url, own)):
            return
        if target := next_hop(response):
            self._robots_of[target] = origin
        elif response.status < 300:
            rules = RobotsRules.parse(response.body[: MAX_ROBOTS_BYTES + 1])
            self._politeness.set_crawl_delay(origin, rules.crawl_delay or 0)


def _is_passing(response: Response) -> bool:
    """Whether another request may well get another answer."""
    sets_cookie = redirect_target(response) is not None and bool(response.header("Set-Cookie"))
    is_refusal = response.status in (401, 403, 407, 408, 429) or response.status >= 500
    return sets_cookie or is_refusal or response.url.endswith(("/robots.txt", TDM_PATH))
