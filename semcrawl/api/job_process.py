"""The process of a job. It reads its record from standard input, and keeps that up to date."""

import _thread
import json
import logging
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from filelock import FileLock

from semcrawl.api import crawling, demo
from semcrawl.api.crawling import CrawlFolder, Rescored, Stop
from semcrawl.api.jobs import CrawlJob, JobRecord
from semcrawl.errors import SemcrawlError
from semcrawl.signals import STOP_SIGNALS

MAX_WARNINGS = 10

_SECONDS_BETWEEN_LOOKS = 0.2


class JobRunner(logging.Handler):
    def __init__(self, job: CrawlJob, record: JobRecord) -> None:
        super().__init__()
        self._job, self._record = job, record

    def run(self) -> None:
        job, record = self._job, self._record
        try:
            if record.rescores:
                self._rescored(crawling.rescore(job.folder, record.given).rescored)
            if record.crawls:
                self._crawl()
        except BaseException as error:
            # A library that is being imported may turn an interrupt into an error of its own.
            if isinstance(error, KeyboardInterrupt) or job.pause_request.exists():
                record.stopped = Stop.INTERRUPTED
            elif isinstance(error, SemcrawlError | OSError):
                record.problem = str(error)
            else:
                traceback.print_exc()
                record.problem = f"semcrawl has a fault: {error!r}. {job.log} has the details."

    def end(self) -> None:
        with suppress(SemcrawlError, OSError):
            self._record.pages = crawling.status(self._job.folder).pages
        self._note(rescores=False, crawls=False)

    def emit(self, record: logging.LogRecord) -> None:
        message, warnings = record.getMessage(), self._record.warnings
        if record.levelno >= logging.WARNING and message not in warnings:
            self._record.warnings = [*warnings, message][:MAX_WARNINGS]
        self._note(notice=message)

    def _crawl(self) -> None:
        folder, record = self._job.folder, self._record
        with ExitStack() as resources:
            given = dict(record.given)
            if record.is_example:
                given["seeds"] = [resources.enter_context(demo.serving_for(folder))]
                given["seeds"] += record.given.get("seeds", ())
            done = crawling.run(
                folder,
                given,
                self._fetching,
                retry_failed=record.retries_failed,
                on_rescored=self._rescored,
            )
        record.stopped = done.status.stopped or ""

    @contextmanager
    def _fetching(self, title: str, budget: int | None) -> Iterator[None]:
        self._note(is_fetching=True, notice="")
        yield

    def _rescored(self, rescored: Rescored) -> None:
        self._job.save_rescored(rescored)
        self._note(rescores=False, notice="", moved=[len(rescored.joined), len(rescored.left)])

    def _note(self, **changes: object) -> None:
        vars(self._record).update(changes)
        for _ in range(5):  # Windows can't replace a file while the server reads it
            with suppress(SemcrawlError):
                self._job.save_record(self._record)
                return
            time.sleep(0.05)


def _interrupt_on_request(job: CrawlJob) -> None:
    """By a file, since on Windows no signal reaches a process that has no terminal."""
    while not job.pause_request.exists():
        time.sleep(_SECONDS_BETWEEN_LOOKS)
    _thread.interrupt_main()


def main() -> None:
    job, record = CrawlJob(CrawlFolder(sys.argv[1])), JobRecord(**json.load(sys.stdin.buffer))
    runner, logger = JobRunner(job, record), logging.getLogger("semcrawl")
    logger.setLevel(logging.INFO)
    logger.addHandler(runner)
    for number in STOP_SIGNALS:
        signal.signal(number, signal.default_int_handler)
    with FileLock(job.lock, timeout=2):
        job.save_record(record)
        os.write(1, b"\n")  # the server waits for this
        os.dup2(2, 1)
        threading.Thread(target=_interrupt_on_request, args=[job], daemon=True).start()
        runner.run()
        for number in STOP_SIGNALS:
            signal.signal(number, lambda *_: None)
        runner.end()


if __name__ == "__main__":
    main()
