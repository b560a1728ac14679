"""Check an ontology before a crawl, and say what to change in Protégé."""

import argparse
import json
import shutil
import textwrap
from dataclasses import asdict
from typing import TYPE_CHECKING

from semcrawl.api.formats import printable
from semcrawl.bundled import bundled_folder
from semcrawl.cli.flags import add_setting_flags, given_settings
from semcrawl.settings import Settings
from semcrawl.wording import counted

if TYPE_CHECKING:
    from semcrawl.api.checking import Checkup, Finding, SenseReport

MAX_OF_A_KIND = 8
MAX_SENSES = 15
MAX_CHOICES = 6


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="an ontology, or a bundled one's name")
    add_setting_flags(parser, only=("roots", "reason"))
    parser.add_argument("--json", action="store_true", help="print everything as one JSON object")


def execute(args: argparse.Namespace) -> int:
    from semcrawl.api.checking import check_ontology, find_ontology

    settings = Settings(**given_settings(args))
    checkup = check_ontology(find_ontology(args.file), settings.roots, reason=settings.reason)
    if args.json:
        print(json.dumps(asdict(checkup)))
    else:
        _print_checkup(checkup)
    return int(any(finding.kind == "bad-seed" for finding in checkup.findings))


def _print_checkup(checkup: "Checkup") -> None:
    print(printable(f"{checkup.title} ({checkup.file})"))
    print(
        f"{counted(checkup.classes, 'class')}, {counted(checkup.concepts, 'concept')}, "
        f"{checkup.topic_concepts:,} of them in the topic. Findings: {len(checkup.findings):,}."
    )
    for heading, items in (
        ("Seeds", checkup.seeds),
        ("Links to pages, which stand in for seeds", checkup.page_links),
        ("Searches for seeds", checkup.searches),
    ):
        if items:
            print(f"\n{heading} ({len(items):,})")
            print(*(f"  {printable(item)}" for item in items[:MAX_OF_A_KIND]), sep="\n")
            _print_rest(len(items) - MAX_OF_A_KIND)
    for heading, findings in checkup.by_heading().items():
        _print_findings(heading, findings)
    if checkup.senses:
        _print_senses(checkup.senses)
    if not checkup.has_vocabulary and (checkup.senses or not checkup.seeds):
        print('\nFor Protégé to offer "seed URL" and "WordNet sense", import this file under')
        print(f"Active ontology > Direct Imports: {bundled_folder('ontologies') / 'semcrawl.owl'}")


def _print_findings(heading: str, findings: list["Finding"]) -> None:
    print(f"\n{heading} ({len(findings):,})")
    shown = findings[:MAX_OF_A_KIND]
    for finding in shown:
        _print_wrapped(finding.problem, "  - ")
        for choice in finding.choices[:MAX_CHOICES]:
            gloss = textwrap.shorten(choice.gloss, 90 - min(50, len(choice.sense)), placeholder="…")
            print(f"      {choice.sense}  {gloss}")
        _print_rest(len(finding.choices) - MAX_CHOICES, "      ")
    _print_rest(len(findings) - len(shown))
    for advice in dict.fromkeys(finding.advice for finding in shown):
        _print_wrapped(advice, "  To do: ")


def _print_senses(senses: list["SenseReport"]) -> None:
    print(f"\nWordNet senses of ambiguous names, the most doubtful first ({len(senses):,})")
    for report in senses[:MAX_SENSES]:
        whose = "" if report.name == report.label else f" ({report.label})"
        meaning = f"{report.sense}  {report.gloss}" if report.sense else "no WordNet sense"
        adds = f". Also finds: {', '.join(report.adds)}" if report.adds else ""
        settled = " [set by you]" if report.settled else ""
        _print_wrapped(f"{report.name}{whose}{settled}: {meaning}{adds}", "  - ")
    _print_rest(len(senses) - MAX_SENSES)
    _print_wrapped(
        'where one is wrong, give the concept the annotation "WordNet sense" with the right key, '
        "or none. --json lists the keys of every name.",
        "  To do: ",
    )


def _print_rest(count: int, indent: str = "  ") -> None:
    if count > 0:
        print(f"{indent}and {count:,} more, which --json lists")


def _print_wrapped(text: str, lead: str) -> None:
    """Keys, IRIs and paths stay whole, so that they can be copied."""
    wrapper = textwrap.TextWrapper(
        max(60, min(shutil.get_terminal_size((100, 24)).columns - 1, 110)),
        lead,
        " " * len(lead),
        break_long_words=False,
        break_on_hyphens=False,
    )
    print(wrapper.fill(printable(text)))
