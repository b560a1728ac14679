"""Running a page's JavaScript in a browser that gets all its data from the crawl."""

import asyncio
import contextlib
import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from semcrawl.errors import SetupError
from semcrawl.libraries import require_extra
from semcrawl.records import Reason, Response
from semcrawl.web.browser.chromium import find_browser, launch_options
from semcrawl.web.http.messages import headers_for
from semcrawl.web.transport import FetchError, user_agent

if TYPE_CHECKING:
    from playwright.async_api import Browser, Playwright

Fetch = Callable[[str], Response | None]

MAX_TABS = 3

_POLL_SECONDS = 0.05
_CLOSE_SECONDS = 5.0
_SETTLING_SHARE = 0.75  # of the time limit; the rest is for reading a page that never settles


class _Job:
    """Carries a tab's requests to the thread that asked for the page, and times the tab."""

    def __init__(self) -> None:
        self._requests: queue.SimpleQueue[tuple[str, Future[Response | None]]] = queue.SimpleQueue()
        self._is_over = False
        self.has_started = False
        self.seconds_used = 0.0

    async def fetch(self, url: str) -> Response | None:
        if self._is_over:
            return None
        answer: Future[Response | None] = Future()
        self._requests.put((url, answer))
        return await asyncio.wrap_future(answer)

    def serve_one(self, fetch: Fetch) -> None:
        """Wait a moment for a request, and answer it. Only the wait is counted."""
        began = time.monotonic()
        try:
            url, answer = self._requests.get(timeout=_POLL_SECONDS)
        except queue.Empty:
            return
        finally:
            self.seconds_used += (time.monotonic() - began) * self.has_started
        response = None
        try:
            with contextlib.suppress(FetchError):
                response = fetch(url)
        finally:
            if not answer.cancelled():
                answer.set_result(response)

    def end(self) -> None:
        self._is_over = True
        while not self._requests.empty():
            self._requests.get()[1].cancel()


class Renderer:
    """One browser, started on first use, for any number of threads.

    `timeout` is for one page. It leaves out the time spent in `fetch` or waiting for a tab.
    """

    def __init__(self, browser: Path | None = None, *, timeout: float = 20) -> None:
        require_extra("render", "playwright", "Rendering needs Playwright")
        self._program = find_browser(browser)
        self._timeout = timeout
        self._lock = threading.Lock()
        self._is_closed = False
        self._loop: asyncio.AbstractEventLoop | None = None
        # Playwright isn't thread-safe: these belong to the loop's thread.
        self._playwright: Playwright | None = None
        self._browser: Browser | None = None
        self._launching = asyncio.Lock()
        self._tabs = asyncio.Semaphore(MAX_TABS)

    def render(self, response: Response, fetch: Fetch) -> Response:
        """The page as its scripts leave it. A script's redirect becomes a meta refresh.

        `fetch` is called on this thread, one URL at a time, and returns None to refuse.
        Raises FetchError for this page, or SetupError if the browser can't be started.
        """
        from semcrawl.web.browser.tab import HTML_TYPE

        job = _Job()
        with self._lock:
            self._refuse_if_closed()
            work = asyncio.run_coroutine_threadsafe(self._render(response, job), self._started())
        try:
            while not work.done():
                self._refuse_if_closed()
                if job.seconds_used > self._timeout:
                    raise FetchError(Reason.TIMEOUT, f"not rendered in {self._timeout:g} s")
                job.serve_one(fetch)
        finally:
            work.cancel()
            job.end()
        self._refuse_if_closed()
        body = work.result()
        others = [pair for pair in response.headers if pair[0].lower() != "content-type"]
        headers = headers_for(body, [("Content-Type", HTML_TYPE), *others])
        return replace(response, headers=headers, body=body)

    def close(self) -> None:
        with self._lock:
            loop, self._loop, self._is_closed = self._loop, None, True
        if loop is not None:
            stopping = asyncio.run_coroutine_threadsafe(self._stop(), loop)
            stopping.add_done_callback(lambda _: loop.call_soon_threadsafe(loop.stop))
            with contextlib.suppress(TimeoutError):
                stopping.result(_CLOSE_SECONDS)

    def _refuse_if_closed(self) -> None:
        if self._is_closed:
            raise FetchError(Reason.CONNECTION, "rendering was cancelled", transient=True)

    def _started(self) -> asyncio.AbstractEventLoop:
        if self._loop is None:
            self._loop = asyncio.new_event_loop()
            threading.Thread(target=_run, args=(self._loop,), name="browser", daemon=True).start()
        return self._loop

    async def _render(self, response: Response, job: _Job) -> bytes:
        from playwright.async_api import Error

        from semcrawl.web.browser.tab import Tab

        async with self._tabs:
            browser = await asyncio.shield(self._running_browser())
            job.has_started = True
            tab = Tab(
                response, job.fetch, lambda: job.seconds_used, self._timeout * _SETTLING_SHARE
            )
            try:
                context = await browser.new_context(
                    user_agent=user_agent(), service_workers="block", accept_downloads=False
                )
                try:
                    return await tab.rendered(context)
                finally:
                    with contextlib.suppress(Error):
                        await context.close()
            except Error as error:
                detail = f"the browser failed: {_first_line(error.message)}"
                raise FetchError(Reason.UNREADABLE, detail, not browser.is_connected()) from None

    async def _running_browser(self) -> "Browser":
        from playwright.async_api import Error, async_playwright

        async with self._launching:
            if self._browser is None or not self._browser.is_connected():
                self._playwright = self._playwright or await async_playwright().start()
                try:
                    options = launch_options(self._program)
                    self._browser = await self._playwright.chromium.launch(**options)
                except Error as error:
                    no_sandbox = "sandboxing failed" in error.message
                    cause = "its sandbox can't start" if no_sandbox else _first_line(error.message)
                    raise SetupError(f"{self._program} can't be used to render: {cause}") from None
            return self._browser

    async def _stop(self) -> None:
        # After Ctrl-C the browser or its driver may be gone, and Playwright raises Exception.
        async with self._launching:
            with contextlib.suppress(Exception):
                if self._browser is not None:
                    await self._browser.close()
            with contextlib.suppress(Exception):
                if self._playwright is not None:
                    await self._playwright.stop()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)


def _run(loop: asyncio.AbstractEventLoop) -> None:
    with contextlib.closing(loop):
        loop.run_forever()


def _first_line(message: str) -> str:
    return message.partition("\n")[0][:200]
