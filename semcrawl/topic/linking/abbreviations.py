"""Short forms mean what the text defines them as, whatever the ontology has under their letters."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from semcrawl.language.words import Tokens
from semcrawl.topic.lexicon import Method
from semcrawl.topic.linking.matches import TermMatch

MAX_DEFINITIONS = 200  # in one text

_SHORT = r"[A-Za-z][A-Za-z0-9-]{1,8}?"
_DEFINITION = re.compile(rf" \(({_SHORT})s?[);,]")
_SPELLED_OUT = re.compile(r" \((?<=[A-Z\d] \()([a-zA-Z][\w' -]{8,80})\)")
_SHORT_BEFORE = re.compile(rf"(?<![\w-]){_SHORT}$")


class Abbreviation(NamedTuple):
    long_form: str
    meaning: TermMatch | None
    uses: list[tuple[int, int]]  # the first and last token of each


def abbreviations(text: str, tokens: Tokens, found: list[TermMatch]) -> list[Abbreviation]:
    """The first definition of each short form holds."""
    ending: dict[int, TermMatch] = {}  # the longest match that ends at an offset
    for match in sorted(found, key=lambda each: (each.method is Method.COORDINATION, each.first)):
        ending.setdefault(tokens.ends[match.last], match)
    defined: dict[str, Abbreviation] = {}
    for short, end in _definitions(text):
        if short in defined or sum(map(str.isupper, short)) < 2:
            continue
        meaning, start = ending.get(end), _long_form_start(short, text, end)
        named = text[tokens.starts[meaning.first] : end] if meaning else ""
        if start is None and not _has_initials(short, named):
            continue
        long_form = named if start is None else text[start:end]
        defined[short] = Abbreviation(
            long_form, meaning if len(long_form) <= len(named) else None, []
        )
        if len(defined) == MAX_DEFINITIONS:
            break
    if defined:
        shorts = "|".join(sorted(defined, key=len, reverse=True))
        for use in re.finditer(rf"(?<!\w)({shorts})s?(?!\w)", text):
            first = bisect_left(tokens.ends, use.start() + 1)
            defined[use[1]].uses.append((first, bisect_left(tokens.ends, use.end())))
    return list(defined.values())


def with_abbreviations(found: list[TermMatch], defined: list[Abbreviation]) -> list[TermMatch]:
    taken = {i for each in defined for first, last in each.uses for i in range(first, last + 1)}
    kept = [match for match in found if not taken.issuperset(range(match.first, match.last + 1))]
    for _, meaning, uses in defined:
        if meaning:
            terms = (meaning.terms[0]._replace(ambiguity=None, needs=None),)
            kept += [TermMatch(*use, terms, Method.ABBREVIATION) for use in uses]
    return kept


def _definitions(text: str) -> Iterator[tuple[str, int]]:
    """Each short form of "long form (LF)" and "LF (long form)", with where the long one ends."""
    for found in _DEFINITION.finditer(text):
        yield found[1], found.start()
    for found in _SPELLED_OUT.finditer(text):
        short = _SHORT_BEFORE.search(text, max(0, found.start() - 10), found.start())
        if short and _long_form_start(short[0], text, found.end(1)) == found.start(1):
            yield short[0], found.end(1)


def _has_initials(short: str, name: str) -> bool:
    """In any order, as in "myotonic dystrophy (DM)"."""
    return sorted(short.lower()) == sorted(word[0] for word in name.lower().split())


def _long_form_start(short: str, text: str, end: int) -> int | None:
    """Schwartz and Hearst's rule: the letters occur in order, the first at the start of a word."""
    letters = [letter for letter in short.lower() if letter.isalpha()]
    earliest = max(0, end - 20 * len(letters))
    at = end
    while letters:
        at -= 1
        if at < earliest or text[at] in "\n;(":
            return None
        starts_word = at == 0 or not text[at - 1].isalnum()
        if text[at].lower() == letters[-1] and (len(letters) > 1 or starts_word):
            letters.pop()
    return at if len(text[at:end].split()) <= len(short) + 2 else None
