"""Search the pages by words and concepts, subclasses and synonyms included."""

import argparse
import json
from dataclasses import asdict
from typing import TYPE_CHECKING

from semcrawl.api.formats import printable
from semcrawl.cli.flags import add_crawl_flag, add_since_flag, given_folder
from semcrawl.errors import InputError
from semcrawl.wording import counted

if TYPE_CHECKING:
    from semcrawl.api.searching import Results


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("words", nargs="+", metavar="WORDS", help="words, names of concepts, or a quoted phrase")
    add_crawl_flag(parser)
    add("--sense", default="", help='keep one meaning: a concept, a WordNet sense, or "other"')
    add_since_flag(parser)
    add("--limit", type=int, default=10, metavar="N", help="pages to show (default: %(default)s)")
    add("--json", action="store_true", help="print one JSON object")


def execute(args: argparse.Namespace) -> int:
    from semcrawl.api.searching import search

    if args.limit < 1:
        raise InputError(f"--limit must be 1 or more, not {args.limit}.")
    text = " ".join(args.words)
    results = search(given_folder(args), text, sense=args.sense, limit=args.limit, since=args.since)
    if args.json:
        print(_as_json(results))
    else:
        print("\n".join(map(printable, _as_lines(results))))
    return 0


def _as_json(results: "Results") -> str:
    from semcrawl.api.searching import hits_of

    pages = [asdict(hit) for hit in hits_of(results)]
    senses = [asdict(sense) for sense in results.senses]
    return json.dumps({"total": results.total, "pages": pages, "senses": senses})


def _as_lines(results: "Results") -> list[str]:
    lines = []
    for number, hit in enumerate(results.hits, 1):
        concepts = f"  [{', '.join(hit.concepts)}]" if hit.concepts else ""
        lines += [f"{number}. {hit.title or hit.url}{concepts}", f"   {hit.url}"]
        lines += [f"   {''.join(hit.snippet)}", ""]
    if len(results.hits) < results.total:
        lines.append(f"{len(results.hits)} of {results.total:,} pages. See more with --limit N.")
    else:
        lines.append(f"{counted(results.total, 'page')} found.")
    if results.senses:
        lines += ["", "Narrow the search with --sense:"]
    for sense in results.senses:
        name = sense.label if _is_unique(sense.label, results) else sense.id
        gloss = f": {sense.gloss}" if sense.gloss else ""
        lines.append(f'  "{name}" ({counted(sense.pages, "page")}){gloss}')
    return lines


def _is_unique(label: str, results: "Results") -> bool:
    return sum(sense.label.casefold() == label.casefold() for sense in results.senses) == 1
