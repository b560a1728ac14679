"""Reads typed text as search terms, and finds the concepts that they name."""

import json
import re
import sqlite3
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from semcrawl.language.words import FUNCTION_WORDS, PUNCTUATION, tokenize
from semcrawl.search.index import name_key, searchable

MAX_WORDS = 40

_MAX_NAME_LENGTH = 12  # words
_QUOTED = re.compile(r'["“”„]([^"“”„]*)["“”]')


class Term(NamedTuple):
    """A word, a concept's name, or a phrase in quotes. A result matches every term."""

    words: tuple[str, ...]
    concepts: tuple[str, ...] = ()
    is_exact: bool = False

    @property
    def key(self) -> str:
        return name_key(" ".join(self.words))

    @property
    def expression(self) -> str:
        """For FTS5. Words hold no quotes, so nothing typed becomes an operator."""
        words = (searchable(re.sub(r"['’][sS]$", "", word)) for word in self.words)
        return f'"{" ".join(words)}"'


def read_terms(index: sqlite3.Connection, text: str) -> list[Term]:
    terms: list[Term] = []
    room = MAX_WORDS
    for number, part in enumerate(_QUOTED.split(text)):
        words = [word for word in tokenize(part).texts if word not in PUNCTUATION][:room]
        room -= len(words)
        if number % 2 == 0:
            terms += _longest_names(index, words)
        elif words:
            terms.append(Term(tuple(words), is_exact=True))
    telling = [term for term in terms if not _is_filler(term)]
    return list(dict.fromkeys(telling or terms))


def branch(db: sqlite3.Connection, concepts: Iterable[str]) -> set[str]:
    """The concepts and all that are under them, but for an excluded branch of a wanted one."""
    rows = db.execute(
        """WITH RECURSIVE below (iri) AS (
               SELECT value FROM json_each(?1)
               UNION SELECT concept FROM below JOIN edge ON parent = iri
           ), edge AS MATERIALIZED (SELECT * FROM parent)
           SELECT iri FROM below JOIN concept USING (iri) WHERE role != 'excluded' OR role IN
               (SELECT role FROM concept WHERE iri IN (SELECT value FROM json_each(?1)))""",
        (json.dumps(list(concepts)),),
    )
    return {iri for (iri,) in rows}


def _longest_names(index: sqlite3.Connection, words: list[str]) -> Iterator[Term]:
    start = 0
    while start < len(words):
        for end in range(min(len(words), start + _MAX_NAME_LENGTH), start, -1):
            term = Term(tuple(words[start:end]))
            if concepts := _named(index, term):
                break
        yield term._replace(concepts=concepts)
        start = end


def _named(index: sqlite3.Connection, term: Term) -> tuple[str, ...]:
    if _is_filler(term):
        return ()
    rows = index.execute(
        "SELECT concept FROM name WHERE key = ?1 "
        "UNION SELECT concept FROM naming WHERE key = ?1 AND is_name",
        (term.key,),
    )
    return tuple(iri for (iri,) in rows)


def _is_filler(term: Term) -> bool:
    """Words like "as" and "who" are, but not the acronyms "AS" and "WHO"."""
    is_acronym = len(term.words[0]) > 1 and term.words[0].isupper()
    is_common = len(term.words) == 1 and term.words[0].lower() in FUNCTION_WORDS
    return is_common and not (is_acronym or term.is_exact)
