"""What a command says once a crawl has stopped."""

import os
import textwrap
from collections.abc import Iterable, Mapping

from semcrawl.api.crawling import Rescored, RunStats, Status, Stop
from semcrawl.api.formats import printable
from semcrawl.cli import INTERRUPTED
from semcrawl.language_codes import ENGLISH, language_name
from semcrawl.records import Reason
from semcrawl.settings import DEFAULT_FOLDER, Settings
from semcrawl.wording import counted

_WHY = {
    Stop.BUDGET: "the budget of {budget} is used up",
    Stop.TIME_LIMIT: "the time limit was reached",
    Stop.NO_LINKS: "no links are left to follow",
    Stop.HOSTS_UNAVAILABLE: "the links that are left are on hosts that are resting or unreachable",
    Stop.INTERRUPTED: "it was interrupted",
}


def totals(status: Status) -> str:
    own = f" and {status.documents:,} of your documents" if status.documents else ""
    return (
        f"{counted(status.pages, 'page')}{own}, {status.relevant:,} relevant "
        f"(harvest {status.harvest:.0%}), {counted(status.queued, 'link')} queued"
    )


def concept_list(concepts: Iterable[tuple[str, int]]) -> str:
    return printable(", ".join(f"{label} ({pages:,})" for label, pages in concepts))


def language_list(pages: Mapping[str, int]) -> str:
    return concept_list((language_name(code), count) for code, count in pages.items())


def trouble_list(status: Status, most: int) -> str:
    hosts = [f"{host} ({reason})" for host, reason in status.hosts_in_trouble.items()]
    more = f" and {len(hosts) - most:,} more" if len(hosts) > most else ""
    return printable(", ".join(hosts[:most]) + more)


def crawl_flag(folder: str) -> str:
    """Double quotes work in every shell, cmd.exe included."""
    if folder == DEFAULT_FOLDER:
        return ""
    is_plain = all(character.isalnum() or character in "/\\._-:~" for character in folder)
    return f" --crawl {folder}" if is_plain else f' --crawl "{folder}"'


def print_status(status: Status) -> None:
    print(f"{totals(status)}.")
    if status.top_concepts:
        print(f"Top concepts: {concept_list(status.top_concepts)}.")
    if status.passed_over or status.languages.keys() - {"", ENGLISH}:
        print(f"Pages by language: {language_list(status.languages) or 'none was read'}.")
    if status.passed_over:
        print(f"Passed over for their language: {language_list(status.passed_over)}.")
    if more := status.often_passed_over:
        flags = "".join(f" --language {code}" for code in [*status.languages, *more] if code)
        print(f"That is many. To read them too, add{printable(flags)} to `semcrawl run`.")
    if status.listings:
        print(f"Listings among the pages: {status.listings:,}. They only lead to other pages.")
    if status.top_sections:
        print("Sections that yield most (relevant pages, of those fetched from each):")
        for one in status.top_sections:
            print(f"{one.relevant:>9,} of {one.fetched:<6,} {printable(f'{one.title}  {one.url}')}")
    if status.reasons:
        print("URLs that gave no result:")
        for reason, count in status.reasons.items():
            print(f"{count:>9,}  {reason}")
    if status.hosts_in_trouble:
        print(f"Hosts that are resting or unreachable: {trouble_list(status, 10)}.")


def print_summary(status: Status, settings: Settings, folder: str) -> None:
    assert status.stopped
    print(f"Stopped: {_WHY[status.stopped].format(budget=counted(settings.max_pages, 'page'))}.")
    print_status(status)
    where = crawl_flag(folder)
    go_on = {
        Stop.BUDGET: (f" --max-pages {2 * max(settings.max_pages, status.pages)}", "crawl further"),
        Stop.NO_LINKS: (" --seed URL", "go on from another page"),
    }.get(status.stopped, ("", "go on"))
    steps = [
        (f"semcrawl query top-pages{where}", "the most relevant pages"),
        ("semcrawl query", "the other saved queries"),
        (f"semcrawl export --output pages.csv{where}", "the pages, for a spreadsheet"),
        (f"semcrawl run{go_on[0]}{where}", go_on[1]),
    ]
    steps = steps if status.relevant else steps[-1:]
    if Reason.NEEDS_JAVASCRIPT in status.reasons and not settings.render:
        steps.append((f"semcrawl run --render{where}", "read the pages that need JavaScript"))
    print_next(steps)


def print_stats(stats: RunStats | None) -> None:
    if stats is None:
        print("No run has been timed yet.")
        return
    rate = f"{stats.pages / stats.seconds:,.1f} a second"
    print(f"Where the time went: {counted(stats.pages, 'page')} in {stats.seconds:,.1f} s, {rate}.")
    for seconds, what in (
        (stats.starting, "starting: the topic, and any edits"),
        (stats.hosts, "waiting for hosts: delays and rests"),
        (stats.network, "network: waiting for answers"),
        (stats.analysis, "analysis: waiting for workers"),
        (stats.bookkeeping, "bookkeeping: ranking links and storing pages"),
    ):
        print(f"{seconds:>9,.1f} s {seconds / stats.seconds:>4.0%}  {what}")
    print(textwrap.fill(printable(stats.advice), 100, break_on_hyphens=False))


def print_next(steps: list[tuple[str, str]]) -> None:
    """Commands, each with what it is for. start.py says what its user types for `semcrawl`."""
    launcher = os.environ.get("SEMCRAWL_LAUNCHER", "semcrawl")
    steps = [(command.replace("semcrawl", launcher, 1), what) for command, what in steps]
    width = max(len(command) for command, _ in steps)
    print("\nNext:", *(f"  {command:{width}}   # {what}" for command, what in steps), sep="\n")


def print_rescored(rescored: Rescored, most: int | None = 10) -> None:
    print(
        f"Analysed {counted(rescored.pages, 'stored page')} again: {len(rescored.joined):,} "
        f"entered the harvest and {len(rescored.left):,} left it."
    )
    for word, urls in (("entered", rescored.joined), ("left", rescored.left)):
        for url in urls[:most]:
            print(f"  {word:7}  {printable(url)}")
        if most and len(urls) > most:
            print(f"  and {len(urls) - most:,} more")


def exit_status(status: Status) -> int:
    return INTERRUPTED if status.stopped is Stop.INTERRUPTED else 0
