"""One page in the browser, from its HTML to the DOM that its scripts leave."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable

from playwright.async_api import BrowserContext, Error, Page, Request, Route

from semcrawl.records import Reason, Response
from semcrawl.web.documents.decoding import decode
from semcrawl.web.http.messages import MAX_BODY_BYTES, too_large
from semcrawl.web.transport import FetchError

MAX_SUBREQUESTS = 60
HTML_TYPE = "text/html; charset=utf-8"

_POLL_SECONDS = 0.1
_QUIET_SECONDS = 0.5
_QUIET_SECONDS_WHILE_EMPTY = 3.0  # the content may be waiting on a timer
_EMPTY_CHARACTERS = 200
_FETCHED_KINDS = frozenset({"script", "xhr", "fetch"})
_PASSED_HEADERS = frozenset({"content-type", "access-control-allow-origin"})
_WITHOUT_WEBRTC = "delete self.RTCPeerConnection; delete self.webkitRTCPeerConnection"
_TEXT_LENGTH = "document.readyState === 'loading' ? -1 : document.body?.innerText.length ?? 0"
_SERIALISE = """([limit, destination]) => {
  const root = document.documentElement;
  const stale = 'noscript, meta[charset], meta[http-equiv="content-type" i]';
  root.querySelectorAll(stale).forEach(element => element.remove());
  if (destination) {
    const meta = document.createElement('meta');
    meta.httpEquiv = 'refresh';
    meta.content = '0; url=' + destination;
    (document.head ?? root).prepend(meta);
  }
  return root.outerHTML.slice(0, limit);
}"""


class Tab:
    """`clock` gives the seconds used so far, and `patience` how many may be."""

    def __init__(
        self,
        response: Response,
        fetch: Callable[[str], Awaitable[Response | None]],
        clock: Callable[[], float],
        patience: float,
    ) -> None:
        self._url = response.url
        self._html: str | None = decode(response.body, response.header("Content-Type"))
        self._fetch = fetch
        self._clock = clock
        self._patience = patience
        self._answers: dict[str, asyncio.Future[Response | None]] = {}
        self._page: Page | None = None
        self._destination = ""
        self._active_at = time.monotonic()

    async def rendered(self, context: BrowserContext) -> bytes:
        await context.add_init_script(_WITHOUT_WEBRTC)
        await context.route("**/*", self._answer)
        page = self._page = await context.new_page()
        context.on("page", _close_popup)
        await page.goto(self._url, wait_until="commit", timeout=0)
        await self._settle(page)
        html = await page.evaluate(_SERIALISE, [MAX_BODY_BYTES, self._destination])
        if not isinstance(html, str):  # a page can redefine anything that we call
            raise FetchError(Reason.UNREADABLE, "the page's scripts hid its content")
        body = f"<!DOCTYPE html>{html}".encode(errors="replace")
        if len(body) > MAX_BODY_BYTES:
            raise too_large(MAX_BODY_BYTES)
        return body

    async def _settle(self, page: Page) -> None:
        """Wait until the text and the requests have stopped, or for as long as we may."""
        length = -1
        while self._clock() < self._patience and not self._destination:
            await asyncio.sleep(_POLL_SECONDS)
            before, length = length, await page.evaluate(_TEXT_LENGTH)
            if not isinstance(length, int):
                return
            waiting = not all(answer.done() for answer in self._answers.values())
            if waiting or length < 0 or length != before:
                self._active_at = time.monotonic()
            quiet = _QUIET_SECONDS_WHILE_EMPTY if length < _EMPTY_CHARACTERS else _QUIET_SECONDS
            if time.monotonic() - self._active_at >= quiet:
                return

    async def _answer(self, route: Route) -> None:
        request = route.request
        with contextlib.suppress(Error):  # the tab may close at any time
            if request.is_navigation_request():
                await self._navigate(route)
            elif request.resource_type == "stylesheet":
                # Styles don't change the DOM, but bundlers stop when one fails to load.
                await route.fulfill(content_type="text/css", body="")
            elif response := await self._fetched(request):
                headers = {k: v for k, v in response.headers if k.lower() in _PASSED_HEADERS}
                await route.fulfill(status=response.status, headers=headers, body=response.body)
            else:
                await route.abort()

    async def _navigate(self, route: Route) -> None:
        """The page itself loads once. Where it then tries to go is left to the crawl."""
        if self._html is not None:
            html, self._html = self._html, None
            await route.fulfill(content_type=HTML_TYPE, body=html.encode(errors="replace"))
            return
        request = route.request
        with contextlib.suppress(Error):  # a popup's first request has no frame
            is_ours = self._page is not None and request.frame == self._page.main_frame
            if is_ours and request.method == "GET" and request.url != self._url:
                self._destination = request.url
        await route.fulfill(status=204)  # unlike a failure, this leaves the page as it is

    async def _fetched(self, request: Request) -> Response | None:
        url = request.url
        if request.method != "GET" or request.resource_type not in _FETCHED_KINDS:
            return None
        if url not in self._answers:
            if len(self._answers) >= MAX_SUBREQUESTS or not url.startswith(("http:", "https:")):
                return None
            self._answers[url] = asyncio.ensure_future(self._fetch(url))
            self._active_at = time.monotonic()
        response = await self._answers[url]
        # The browser would follow a redirect by itself, without asking us.
        return None if response is None or 300 <= response.status < 400 else response


async def _close_popup(page: Page) -> None:
    with contextlib.suppress(Error):
        await page.close()
