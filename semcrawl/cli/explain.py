"""Show why a page got its score, or why a URL wasn't fetched."""

import argparse
import json
from dataclasses import asdict
from typing import TYPE_CHECKING

from semcrawl.api.formats import printable
from semcrawl.cli.flags import add_crawl_flag, given_folder

if TYPE_CHECKING:
    from semcrawl.api.explaining import Explanation, Judgement, Quote, Step

MAX_CONCEPTS = 12
MAX_SENTENCES = 2  # for each concept

_CONTEXT = 70  # characters on each side of a mention
_ROLES = {"context": "context only, so it doesn't count", "excluded": "excluded: counts against"}
_METHODS = {
    "label": "its label",
    "synonym": "a synonym",
    "wordnet-synonym": "a synonym from WordNet",
    "wordnet-hyponym": "a kind of it, says WordNet",
    "variant": "its words in another form",
    "paraphrase": "nearly its words",
    "coordination": 'its words around "and" or "or"',
    "abbreviation": "an abbreviation that the page defines",
    "entity": "a name that spaCy found",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("url", metavar="URL", help="a page, or a link that was not followed")
    add_crawl_flag(parser)
    parser.add_argument("--json", action="store_true", help="print everything as one JSON object")


def execute(args: argparse.Namespace) -> int:
    from semcrawl.api.explaining import explain_url

    explanation = explain_url(given_folder(args), args.url)
    if args.json:
        print(json.dumps(asdict(explanation)))
    else:
        print(*map(printable, _lines(explanation)), sep="\n")
    return 0


def _lines(found: "Explanation") -> list[str]:
    lines = [found.url]
    for step in found.leads_to:
        lines.append(f"{'redirects to' if step.how == 'redirect' else 'repeats'} {step.url}")
    if found.title:
        lines.append(f'"{found.title}"')
    if found.score is not None:
        from semcrawl.api.explaining import min_relevant_score

        verdict = "Relevant" if found.state == "relevant" else "Not relevant"
        score = int(found.score * 100 + 1e-6) / 100  # 0.499 must not show as 0.50
        needed = min_relevant_score()
        lines.append(f"{verdict}: its score is {score:.2f}, and a page needs {needed:.2f}.")
    lines += found.notes
    if found.analysis:
        lines += _score_lines(found.analysis) + _crawl_lines(found.analysis)
        if found.analysis.nearest_examples:
            lines += _example_lines(found.analysis)
        else:
            lines += _mention_lines(found.analysis) + _rejection_lines(found.analysis.rejected)
    if found.path:
        lines += ["", "Path from a seed", *map(_step_line, found.path)]
    if found.near_matches:
        lines += ["", "Similar URLs that it knows", *(f"  {url}" for url in found.near_matches)]
    return lines


def _score_lines(analysis: "Judgement") -> list[str]:
    lines = [f"Whatever its parts add up to, it can't be relevant: {analysis.veto}."]
    lines = lines if analysis.veto else []
    lines += ["", "Parts of the score (a sum above 0 makes a page relevant)"]
    parts = sorted(analysis.parts, key=lambda part: -part.contribution)
    lines += [f"  {part.contribution:+6.2f}  {part.meaning}" for part in parts]
    return [*lines, f"  {sum(part.contribution for part in parts):+6.2f}  in all"]


def _crawl_lines(analysis: "Judgement") -> list[str]:
    lines = [f'  "{page.title}"  (score {page.score:.2f})' for page in analysis.similar_pages]
    lines = ["", "Most like it in this crawl", *lines] if lines else []
    if analysis.signs:
        lines += ["", "Learned from the crawl's other pages"]
    return lines + [f"  {'for' if s.is_for else 'against'}: {s.meaning}" for s in analysis.signs]


def _example_lines(analysis: "Judgement") -> list[str]:
    lines = ["", "Most like", *(f'  "{title}"' for title in analysis.nearest_examples)]
    if analysis.concepts:
        lines += ["", f"Filed under: {', '.join(each.label for each in analysis.concepts)}"]
    return lines


def _mention_lines(analysis: "Judgement") -> list[str]:
    shares = {evidence.concept: evidence.share for evidence in analysis.concepts}
    groups: dict[str, list[Quote]] = {}
    for quote in analysis.mentions:
        groups.setdefault(quote.concept, []).append(quote)
    ranked = sorted(
        groups.values(), key=lambda own: (own[0].role != "excluded", -shares.get(own[0].concept, 0))
    )
    lines = ["", f"Mentions ({len(analysis.mentions):,})"]
    for quotes in ranked[:MAX_CONCEPTS]:
        first = quotes[0]
        worth = _ROLES.get(first.role) or f"{shares.get(first.concept, 0):.0%} of the evidence"
        lines.append(f"  {first.label} ({len(quotes):,}; {worth})")
        for quote in _varied(quotes):
            how = _METHODS.get(quote.method, quote.method) + ", negated" * quote.negated
            lines.append(f"    {_in_sentence(quote)}  ({how})")
    return lines + _rest(len(ranked))


def _rejection_lines(rejected: list["Quote"]) -> list[str]:
    groups: dict[tuple[str, str], list[Quote]] = {}
    for quote in rejected:
        groups.setdefault((quote.label, quote.objection), []).append(quote)
    lines = ["", f"Rejected readings ({len(rejected):,})"]
    for (label, objection), quotes in list(groups.items())[:MAX_CONCEPTS]:
        lines.append(f'  not "{label}" ({len(quotes):,}): {objection}')
        lines += [f"    {_in_sentence(quote)}" for quote in _varied(quotes)]
    return lines + _rest(len(groups))


def _varied(quotes: list["Quote"]) -> list["Quote"]:
    """Different wordings before repeats of one."""
    firsts = {quote.text.lower(): quote for quote in reversed(quotes)}
    ranked = sorted(quotes, key=lambda quote: firsts[quote.text.lower()] is not quote)
    return ranked[:MAX_SENTENCES]


def _rest(groups: int) -> list[str]:
    more = groups - MAX_CONCEPTS
    return [f"  and {more:,} more, which --json lists"] if more > 0 else []


def _in_sentence(quote: "Quote") -> str:
    start = quote.start - quote.sentence_start
    before, after = quote.sentence[:start], quote.sentence[start + len(quote.text) :]
    if len(before) > _CONTEXT:
        before = "…" + before[-_CONTEXT:].split(" ", 1)[-1]
    if len(after) > _CONTEXT:
        after = after[:_CONTEXT].rsplit(" ", 1)[0] + "…"
    return f"{before}[{quote.text}]{after}"


def _step_line(step: "Step") -> str:
    how = {
        "seed": "seed:",
        "added": "added by you:",
        "link": f'link "{step.anchor}" to' if step.anchor else "link to",
        "listing": "sitemap or feed, to",
        "redirect": "redirect to",
        "duplicate": "same text as",
    }[step.how]
    return f"  {how} {step.url}" + ("" if step.score is None else f"  (score {step.score:.2f})")
