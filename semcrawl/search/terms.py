"""Reads typed text as search engines do, and finds the concepts that its words name."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from semcrawl.language.words import FUNCTION_WORDS, PUNCTUATION, is_acronym, tokenize
from semcrawl.search.forms import exact_forms, inflected_forms
from semcrawl.storage.indexes.search import SENTENCE_END

MAX_WORDS = 40
_MAX_NAME_WORDS = 12
_PIECE = re.compile(
    r"""(?P<either> (?:OR|\|)(?!\S) ) | (?P<both> AND(?!\S) )
      | (?P<minus> (?<!\S)(?:[-−–]|NOT\s+) )?
        (?: ["“”„«](?P<phrase>[^"“”„«»]*)["“”»] | (?P<words>[^\s"“”„«»]+) )""",
    re.VERBOSE,
)
_IDENTIFIER = re.compile(r"<?\w*:\S+|[A-Za-z]+_\d+")
_STOPS = frozenset(".!?")

ConceptsNamed = Callable[[str], list[str]]  # from a name to IRIs


class SearchTerm(NamedTuple):
    """A word, a concept's name, or a phrase in quotes."""

    words: tuple[str, ...]
    concepts: tuple[str, ...] = ()
    is_quoted: bool = False

    @property
    def text(self) -> str:
        return " ".join(self.words)

    @property
    def is_stop_word(self) -> bool:
        """Words like "as" and "who" are, but not the acronyms "AS" and "WHO"."""
        is_capitals = len(self.text) > 1 and self.text.isupper()
        return self.text.lower() in FUNCTION_WORDS and not (is_capitals or self.is_quoted)

    def forms(self) -> list[list[str]]:
        """For each word, what a page may have in its place."""
        first, *others = self.words
        words = [first.lower() if len(first) == 1 else first, *others]  # as it opens a sentence
        if self.is_quoted:
            return [["", SENTENCE_END] if word in _STOPS else exact_forms(word) for word in words]
        owners = [[*(forms := inflected_forms(word)), f"{forms[0]}'s"] for word in words[:-1]]
        return [*owners, inflected_forms(words[-1])]


class Query(NamedTuple):
    """A result matches a term of each group, and none of the excluded."""

    groups: list[list[SearchTerm]]
    excluded: list[SearchTerm]

    @property
    def terms(self) -> list[SearchTerm]:
        return [term for group in self.groups for term in group]


def read_query(text: str, named: ConceptsNamed, is_used: Callable[[str], bool]) -> Query:
    """`is_used` says whether any page has a word, in this case if it is an acronym."""
    groups: list[list[SearchTerm]] = []
    excluded: list[SearchTerm] = []
    is_alternative = False
    for operator, terms in _runs(text, named, is_used):
        if operator == "minus":
            excluded += terms
        elif is_alternative and groups and terms:
            groups[-1].append(terms[0])
            groups += [[term] for term in terms[1:]]
        else:
            groups += [[term] for term in terms]
        is_alternative = operator == "either" or (is_alternative and not terms)
    telling = [group for group in groups if not all(term.is_stop_word for term in group)]
    return Query(list({tuple(group): group for group in telling or groups}.values()), excluded)


def _runs(
    text: str, named: ConceptsNamed, is_used: Callable[[str], bool]
) -> Iterator[tuple[str, list[SearchTerm]]]:
    """Each operator with the term that it holds, and "" with the terms between operators."""

    def as_meant(word: str) -> str:
        """Capitals that are no acronym in this crawl are only capitals: "GOUT"."""
        is_word = is_acronym(word) and word[1:] and word.lower() not in FUNCTION_WORDS
        return word.lower() if is_word and not (is_used(word) or named(word)) else word

    run: list[str] = []
    room = MAX_WORDS
    for piece in _PIECE.finditer(text):
        written = piece["words"] or piece["phrase"] or ""
        words = _words(written, keeps_stops=bool(piece["phrase"]))[:room]
        room -= len(words)
        words = words if piece["phrase"] else list(map(as_meant, words))
        is_identifier = bool(words and _IDENTIFIER.fullmatch(written) and named(written))
        if piece["words"] and not piece["minus"] and not is_identifier:
            run += words
            continue
        yield "", _longest_names(run, named)
        run = []
        if piece["either"]:
            yield "either", []
        elif words:
            name = written if is_identifier else " ".join(words)
            concepts = () if piece["phrase"] else tuple(named(name))
            term = SearchTerm(tuple(words), concepts, is_quoted=bool(piece["phrase"]))
            yield "minus" if piece["minus"] else "", [term]
    yield "", _longest_names(run, named)


def _words(text: str, *, keeps_stops: bool) -> list[str]:
    """A stop within a phrase may be the end of a sentence, as in "Yahoo! News"."""
    dropped = PUNCTUATION - _STOPS if keeps_stops else PUNCTUATION
    return [word for word in tokenize(text.strip(".!? ")).texts if word not in dropped]


def _longest_names(words: list[str], named: ConceptsNamed) -> list[SearchTerm]:
    terms, start = [], 0
    while start < len(words):
        least = start + 1 + _has_letter(words, start)
        for end in range(min(len(words), start + _MAX_NAME_WORDS), least - 1, -1):
            term = SearchTerm(tuple(words[start:end]))
            is_cut_short = end > least and _has_letter(words, end - 1)
            if concepts := [] if term.is_stop_word or is_cut_short else named(term.text):
                break
        terms.append(term._replace(concepts=tuple(concepts)))
        start = end
    return [term for term in terms if not term.is_stop_word] or terms


def _has_letter(words: list[str], index: int) -> bool:
    """Whether a letter goes with this word, as in "vitamin A" and not in "is flu a virus"."""
    word, letter = [*words[index : index + 2], ""][:2]
    if len(letter) != 1 or not (letter.isascii() and letter.isalpha()):
        return False
    is_last = index + 2 == len(words)
    return word.lower() not in FUNCTION_WORDS and (letter not in "aiI" or is_last)
