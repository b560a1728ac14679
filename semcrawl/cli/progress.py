"""A running crawl's progress: live in a terminal, plain lines in a pipe. Both on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from semcrawl.api.crawling import Status
from semcrawl.api.formats import printable
from semcrawl.cli.summary import concept_list, totals, trouble_list

_SECONDS_BETWEEN_LINES = 5


@contextmanager
def progress_display(title: str, budget: int | None) -> Iterator[Callable[[Status], None]]:
    display = _live if sys.stderr.isatty() else _plain
    with display(printable(title), budget) as show:
        yield show


@contextmanager
def _plain(title: str, budget: int | None) -> Iterator[Callable[[Status], None]]:
    due = 0.0

    def show(status: Status) -> None:
        nonlocal due
        if time.monotonic() >= due and (status.pages or status.hosts_in_trouble):
            due = time.monotonic() + _SECONDS_BETWEEN_LINES
            print("; ".join(_lines(status)), file=sys.stderr, flush=True)

    sys.stdout.flush()
    print(f"Topic: {title}", file=sys.stderr, flush=True)
    yield show


@contextmanager
def _live(title: str, budget: int | None) -> Iterator[Callable[[Status], None]]:
    from rich.console import Console, Group
    from rich.live import Live
    from rich.progress_bar import ProgressBar
    from rich.text import Text

    def picture(status: Status) -> Group:
        return Group(
            Text.assemble((title, "bold"), ("  Ctrl-C stops; nothing is lost", "dim")),
            ProgressBar(total=budget, completed=status.pages, width=60),
            Text(),
            *map(Text, _lines(status)),
        )

    with Live(picture(Status(0, 0, 0, ())), console=Console(stderr=True), transient=True) as live:
        yield lambda status: live.update(picture(status))


def _lines(status: Status) -> list[str]:
    lines = [totals(status)]
    if status.top_concepts:
        lines.append(f"top concepts: {concept_list(status.top_concepts[:5])}")
    if status.hosts_in_trouble:
        lines.append(f"waiting for {trouble_list(status, 3)}")
    return lines
