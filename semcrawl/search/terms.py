"""Reads typed text as search terms, and finds the concepts that they name."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from semcrawl.language.words import FUNCTION_WORDS, PUNCTUATION, tokenize

MAX_WORDS = 40

_MAX_NAME_WORDS = 12
_QUOTED = re.compile(r'["“”„]([^"“”„]*)["“”]')

ConceptsNamed = Callable[[str], list[str]]  # from a name to IRIs


class SearchTerm(NamedTuple):
    """A word, a concept's name, or a phrase in quotes. A result matches every term."""

    words: tuple[str, ...]
    concepts: tuple[str, ...] = ()
    is_quoted: bool = False

    @property
    def text(self) -> str:
        return " ".join(self.words)

    @property
    def is_stop_word(self) -> bool:
        """Words like "as" and "who" are, but not the acronyms "AS" and "WHO"."""
        is_acronym = len(self.text) > 1 and self.text.isupper()
        return self.text.lower() in FUNCTION_WORDS and not (is_acronym or self.is_quoted)


def read_terms(text: str, named: ConceptsNamed) -> list[SearchTerm]:
    terms: list[SearchTerm] = []
    room = MAX_WORDS
    for number, part in enumerate(_QUOTED.split(text)):
        words = [word for word in tokenize(part).texts if word not in PUNCTUATION][:room]
        room -= len(words)
        if number % 2 == 0:
            terms += _longest_names(words, named)
        elif words:
            terms.append(SearchTerm(tuple(words), is_quoted=True))
    telling = [term for term in terms if not term.is_stop_word]
    return list(dict.fromkeys(telling or terms))


def _longest_names(words: list[str], named: ConceptsNamed) -> Iterator[SearchTerm]:
    start = 0
    while start < len(words):
        for end in range(min(len(words), start + _MAX_NAME_WORDS), start, -1):
            term = SearchTerm(tuple(words[start:end]))
            if concepts := [] if term.is_stop_word else named(term.text):
                break
        yield term._replace(concepts=tuple(concepts))
        start = end
