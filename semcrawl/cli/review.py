"""Go through the pages whose marks would teach most, and mark them."""

import argparse
import json
import re
import sys
from typing import TYPE_CHECKING

from semcrawl.api.formats import printable
from semcrawl.cli.corrected import correct_and_tell
from semcrawl.cli.flags import add_crawl_flag, given_folder

if TYPE_CHECKING:
    from rich.text import Text

    from semcrawl.api.crawling import CrawlFolder
    from semcrawl.api.reviewing import CorpusPage

_ANSWERS = {"y": True, "n": False, "s": None}
_OPENING_LENGTH, _CONTEXT_LENGTH, _EXCERPT_LENGTH = 300, 50, 700


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_crawl_flag(parser)
    add = parser.add_argument
    add("--limit", type=int, default=20, metavar="N", help="offer N pages (default: 20)")
    add("--json", action="store_true", help="print them as JSON, and ask nothing")


def execute(args: argparse.Namespace) -> int:
    from semcrawl.api.reviewing import review

    folder = given_folder(args)
    pages = review(folder, args.limit)
    if args.json:
        print(json.dumps(list(map(_record, pages)), indent=2))
    elif not pages:
        print("No page is left to review.")
    elif _is_interactive():
        return _ask(folder, pages)
    else:
        for page in pages:
            print(f"{_verdict(page)}\n{printable(page.url)}\n{_excerpt(page, '[]')}\n")
    return 0


def _is_interactive() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def _ask(folder: "CrawlFolder", pages: list["CorpusPage"]) -> int:
    """Each answer is saved as it is given, and all are learned from at the end."""
    from rich.console import Console

    from semcrawl.api.correcting import marking, save

    console, answers = Console(highlight=False, markup=False, emoji=False), list[bool | None]()
    while len(answers) < len(pages):
        page = pages[len(answers)]
        console.rule(f"{len(answers) + 1} of {len(pages)}: {_verdict(page)}")
        console.print(printable(page.url), style="dim", soft_wrap=True)
        console.print(_excerpt(page))
        if (key := _read_key()) == "q":
            break
        if key != "b":
            answers.append(_ANSWERS[key])
            if key != "s":
                save(folder, marking(folder, [(page.url, _ANSWERS[key])]))
        elif answers and answers.pop() is not None:
            save(folder, marking(folder, [(pages[len(answers)].url, None)]))
    marks = [
        (page.url, mark) for page, mark in zip(pages, answers, strict=False) if mark is not None
    ]
    return correct_and_tell(folder, marking(folder, marks)) if marks else 0


def _read_key() -> str:
    while True:
        try:
            key = input("Relevant? [y]es, [n]o, [s]kip, [b]ack, [q]uit: ").strip().lower()[:1]
        except (EOFError, KeyboardInterrupt):
            print()
            return "q"
        if key in (*_ANSWERS, "b", "q"):
            return key


def _verdict(page: "CorpusPage") -> str:
    return f"judged {'relevant' if page.relevant else 'off the topic'} ({page.score:.2f})"


def _excerpt(page: "CorpusPage", brackets: str = "") -> "Text":
    """The title, the opening, and the words around the next mentions."""
    from rich.text import Text

    opening = re.match(rf".{{0,{_OPENING_LENGTH}}}\S{{0,30}}", page.text, re.DOTALL)
    spans = [(0, opening.end() if opening else 0)]
    for mention in page.mentions:
        if mention.end > spans[-1][1]:
            first = page.text.rfind(" ", 0, max(0, mention.start - _CONTEXT_LENGTH)) + 1
            last = page.text.find(" ", mention.end + _CONTEXT_LENGTH)
            last = min(last if last > 0 else len(page.text), mention.end + 2 * _CONTEXT_LENGTH)
            first = max(first, mention.start - 2 * _CONTEXT_LENGTH)
            spans.append((spans.pop()[0] if first <= spans[-1][1] else first, last))
        if sum(last - first for first, last in spans) > _EXCERPT_LENGTH:
            break
    parts = [(page.title, page.title_mentions, 0, len(page.title))]
    parts += [(page.text, page.mentions, *span) for span in spans]
    shown = Text()
    for number, (text, mentions, at, last) in enumerate(parts):
        shown.append("\n… " if number > 1 else "\n" * number)
        for mention in (each for each in mentions if each.end <= last):
            if mention.start >= at:
                shown.append(printable(text[at : mention.start]))
                shown.append(f"{brackets[:1]}{printable(mention.text)}{brackets[1:]}", "reverse")
                at = mention.end
        shown.append(printable(text[at:last]))
    return shown


def _record(page: "CorpusPage") -> dict[str, object]:
    fields = {name: getattr(page, name) for name in ("url", "title", "score", "relevant")}
    return fields | {"excerpt": _excerpt(page, "[]").plain}
