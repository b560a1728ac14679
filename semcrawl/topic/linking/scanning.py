"""Finds every stretch of a text that could name a concept. Context is weighed later."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from semcrawl.language.words import ARTICLES, FUNCTION_WORDS, PUNCTUATION, Tokens, plain
from semcrawl.topic.lexicon import (
    LINKING_WORDS,
    MAX_VARIANT_LENGTH,
    Case,
    Lexicon,
    Method,
    Term,
    variant_key,
)

_CONJUNCTIONS = frozenset({"and", "or"})
_NEVER_FIRST = FUNCTION_WORDS - {"under", "over", "few", "down", "up", "one", "no"}
_LIST_MARKS = _CONJUNCTIONS | {","}
_MAX_COORDINATION_LENGTH = 8
_DEFINITION = re.compile(r" \(([A-Za-z][A-Za-z0-9-]{1,8}?)s?[);,]")


class TermMatch(NamedTuple):
    first: int  # token
    last: int  # token, inclusive
    terms: tuple[Term, ...]  # several when concepts share a label
    method: Method
    compound: str = ""  # the gloss of a longer phrase, such as "computer virus", that holds it


def scan(text: str, tokens: Tokens, lexicon: Lexicon, *, variants: bool = True) -> list[TermMatch]:
    """Candidates in order of position, the longest first; they may nest and overlap."""
    distinct = {word: lexicon.lemma(word) for word in set(tokens.texts)}
    lemmas = list(map(distinct.__getitem__, tokens.texts))
    found = _phrases(tokens.texts, lemmas, lexicon)
    found += lexicon.more_matches(text, tokens, found)
    if variants:
        found += _new_matches(found, _variants(lemmas, lexicon))
        found = _with_abbreviations(text, tokens, found)
    return sorted(found, key=lambda match: (match.first, -match.last))


def _phrases(words: list[str], lemmas: list[str], lexicon: Lexicon) -> list[TermMatch]:
    phrases, prefixes, compounds = lexicon.phrases, lexicon.prefixes, lexicon.foreign_compounds
    found: list[TermMatch] = []
    covered: dict[int, str] = {}
    for first in [i for i, key in enumerate(lemmas) if key in phrases or key in prefixes]:
        key = lemmas[first]
        for last in range(first, len(lemmas)):
            if last > first:
                key = f"{key} {lemmas[last]}"
            if key in phrases:
                terms = [term for term in phrases[key] if _case_fits(term, words, first, last)]
                if terms:
                    best = tuple(term for term in terms if term.method is terms[0].method)
                    compound = covered.get(first, "") if first == last else ""
                    found.append(TermMatch(first, last, best, terms[0].method, compound))
            elif key in compounds:
                covered.update(dict.fromkeys(range(first, last + 1), compounds[key]))
                if found and found[-1].first == found[-1].last == first:
                    found[-1] = found[-1]._replace(compound=compounds[key])
            if key not in prefixes:
                break
    return found


def _case_fits(term: Term, words: list[str], first: int, last: int) -> bool:
    if term.case is Case.ANY:
        return True
    if term.case is Case.CAPITAL:
        return words[first][0].isupper()
    if term.case is Case.PLURAL:
        return plain(words[last]).endswith("s")
    written = "".join(words[first : last + 1])
    letters = "".join(filter(str.isalnum, term.spelling))
    if written.replace(".", "") not in (letters, letters + "s", letters + "'s", letters + "’s"):
        return False
    # Where everything is in capitals, "AS" is only a word.
    around = [word for word in words[max(0, first - 2) : last + 3] if word.isalpha()]
    return not (plain(written) in FUNCTION_WORDS and len(around) > 1 and "".join(around).isupper())


def _variants(lemmas: list[str], lexicon: Lexicon) -> Iterator[TermMatch]:
    """The words of a name in another order or derivation, or shared across "and" or "or"."""
    known = lexicon.variant_stems
    stems = {lemma: lexicon.root(lemma) for lemma in set(lemmas)}
    roots = [root if root in known else "" for root in map(stems.__getitem__, lemmas)]
    for first, root in enumerate(roots):
        if root and lemmas[first] not in _NEVER_FIRST:
            for last, run in _runs(first, lemmas, roots):
                term = lexicon.variants.get(variant_key(run)) if len(run) > 1 else None
                is_cut_off = len(run) <= last - first and not _ends_phrase(last, lemmas, roots)
                if term and not is_cut_off and not _is_verb(last, lemmas):
                    yield TermMatch(first, last, (term,), Method.VARIANT)
                for resume in _after_other_conjuncts(last, lemmas):
                    for end, rest in _runs(resume, lemmas, roots):
                        term = lexicon.variants.get(variant_key(run + rest))
                        if term and _ends_phrase(end, lemmas, roots):
                            yield TermMatch(first, end, (term,), Method.COORDINATION)


def _ends_phrase(index: int, lemmas: list[str], roots: list[str]) -> bool:
    return not any(roots[index + 1 : index + 2]) or lemmas[index + 1] in FUNCTION_WORDS


def _is_verb(index: int, lemmas: list[str]) -> bool:
    """As in "the virus infected the host", which is not "virus infection"."""
    return lemmas[index].endswith("ed") and not ARTICLES.isdisjoint(lemmas[index + 1 : index + 2])


def _runs(first: int, lemmas: list[str], roots: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Each stretch from `first` of words that names use, as its last token and its stems."""
    run: list[str] = []
    for last in range(first, min(len(lemmas), first + MAX_VARIANT_LENGTH + 3)):
        if lemmas[last] in LINKING_WORDS:
            continue
        if not roots[last] or len(run) == MAX_VARIANT_LENGTH:
            return
        run = [*run, roots[last]]
        yield last, run


def _after_other_conjuncts(last: int, lemmas: list[str]) -> Iterator[int]:
    """Where a name that stops at `last` may go on.

    That is "nails" in "aplastic or hypoplastic nails", and "feet" in "small hands and feet".
    """
    ahead = lemmas[last + 1 : last + 1 + _MAX_COORDINATION_LENGTH]
    if _CONJUNCTIONS.isdisjoint(ahead):
        return
    conjunction = next(i for i, lemma in enumerate(ahead) if lemma in _CONJUNCTIONS)
    listed = ahead[:conjunction]
    items = " ".join(word for word in listed if word not in LINKING_WORDS).split(",")
    if any(len(item.split()) > 1 for item in items) or any(
        word in PUNCTUATION and word != "," for word in listed
    ):
        return
    following = last + conjunction + 2
    if ahead[0] in _LIST_MARKS:
        if following < len(lemmas) and lemmas[following] not in PUNCTUATION | FUNCTION_WORDS:
            yield following + 1
    else:
        yield from (last + i + 2 for i, word in enumerate(listed) if word == ",")
        yield following


def _new_matches(literal: list[TermMatch], variants: Iterator[TermMatch]) -> list[TermMatch]:
    """The variants that add to what the literal phrases already say."""
    spans = {(match.first, match.last) for match in literal}
    taken = {(i, c.terms[0].node) for c in literal for i in range(c.first, c.last + 1)}
    joints = {i for c in literal for i in range(c.first, c.last)}  # between token i and the next
    new = []
    for variant in sorted(
        variants, key=lambda v: (v.method is Method.COORDINATION, v.last - v.first)
    ):
        claims = {(i, variant.terms[0].node) for i in range(variant.first, variant.last + 1)}
        # "small" and "head" are no variant in "a small head circumference".
        cuts_a_name = variant.last in joints and variant.method is Method.VARIANT
        cuts_a_name |= variant.first - 1 in joints
        if (
            (variant.first, variant.last) not in spans
            and not cuts_a_name
            and taken.isdisjoint(claims)
        ):
            taken |= claims
            new.append(variant)
    return new


def _with_abbreviations(text: str, tokens: Tokens, found: list[TermMatch]) -> list[TermMatch]:
    """After "long form (LF)", LF means the long form's concept, or none if that has none."""
    meanings: dict[str, tuple[Term, ...]] = {}
    for definition in _DEFINITION.finditer(text):
        short, end = definition[1], definition.start()
        if short in meanings or sum(map(str.isupper, short)) < 2:
            continue
        start = _long_form_start(short, text, end)
        if start is not None:
            named = [
                c for c in found if tokens.ends[c.last] == end and tokens.starts[c.first] <= start
            ]
            longest = min(named, key=lambda match: match.first, default=None)
            meanings[short] = longest.terms[:1] if longest else ()
    if not meanings:
        return found
    uses = {
        index: meanings[short]
        for index, word in enumerate(tokens.texts)
        if (short := word) in meanings or (short := word.removesuffix("s")) in meanings
    }
    kept = [c for c in found if not (c.first == c.last and c.first in uses)]
    return kept + [
        TermMatch(index, index, (terms[0]._replace(ambiguity=None),), Method.ABBREVIATION)
        for index, terms in uses.items()
        if terms
    ]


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
