"""The search index: each page's words, and its mentions by wording."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from semcrawl.language.sentences import Sentences
from semcrawl.language.words import ACRONYM, PUNCTUATION, UNSPACED, fold, is_acronym, tokenize
from semcrawl.storage.indexes.follower import Follower
from semcrawl.storage.readers.pages import PageReader

SENTENCE_END = "\ue000"  # a word of its own, so that no phrase runs over it
MAX_PHRASES = 32  # in which pages have one term
# Around the matches in a snippet, and between the characters of scripts that have no spaces.
_MATCH_START, _MATCH_END, _WORD_BREAK = "\x02", "\x03", "\u200b"
_UNSPACED = re.compile(f"[{UNSPACED}]")
# FTS5 folds case, so an acronym is told from a word by a mark that FTS5 takes for a letter.
_CAPITALS = "\ue001"
_ACRONYM = re.compile(rf"{ACRONYM.pattern}(?:\b|(?<=\w\w)(?=s\b))")
_RESERVED = re.compile(f"[\x00{_MATCH_START}{_MATCH_END}{SENTENCE_END}{_CAPITALS}]")
_MARKS = re.compile(f"[{_WORD_BREAK}{SENTENCE_END}{_CAPITALS}]")
_PLURAL = re.compile(r"(?<=\w{3})(?:(?<=[sxzh])es|(?<![su])s|(?<=[sxzh])e)$")
# "Poodle" is evidence for the concept of a dog, but a search for it isn't one for dogs.
_NAMING_METHODS = ("label", "synonym", "wordnet-synonym", "abbreviation")
_ANY = "IN (SELECT value FROM json_each(?))"
_SCHEMA = """
CREATE VIRTUAL TABLE words
    USING fts5 (title, body, tokenize = 'unicode61 remove_diacritics 2');
CREATE TABLE wording (
    page INTEGER, concept TEXT, key TEXT, acronyms TEXT, sense TEXT, is_name INTEGER,
    negated INTEGER, mentions INTEGER, start INTEGER, end INTEGER, in_title INTEGER
);
CREATE INDEX wording_page ON wording (page);
CREATE INDEX wording_concept ON wording (concept);
CREATE INDEX wording_key ON wording (key);
"""


class PageWording(NamedTuple):
    """A page's mentions of one concept in the same words."""

    page: int
    concept: str
    mentions: int
    start: int  # of the first in the body, else in the title
    end: int
    in_title: bool


class SearchIndex(Follower):
    name, schema, version, purpose = "search", _SCHEMA, 4, "searched"

    def phrases(self, forms: Sequence[Sequence[str]]) -> list[str]:
        """Those that pages have, of all that can be made by choosing a form of each word."""
        found = [""]
        for choices in forms:
            longer = dict.fromkeys(f"{start} {form}" for start in found for form in choices)
            found = list(filter(self.has, longer))[:MAX_PHRASES]
        return found

    def has(self, phrase: str) -> bool:
        query = "SELECT 1 FROM words WHERE words MATCH ? LIMIT 1"
        return self.index.row(query, _expression(phrase)) is not None

    def bm25(self, phrase: str, title_weight: float) -> dict[int, float]:
        """For each page that has the phrase. The greater, the better."""
        query = "SELECT rowid, -bm25(words, ?, 1) FROM words WHERE words MATCH ?"
        return dict(self.index.rows(query, title_weight, _expression(phrase)))

    def snippet(self, page: int, phrases: Sequence[str], words: int) -> list[str]:
        """Plain text and matches in turn."""
        marked = phrases and self.index.value(
            "SELECT snippet(words, 1, ?, ?, '…', ?) FROM words WHERE words MATCH ? AND rowid = ?",
            *(_MATCH_START, _MATCH_END, words, " OR ".join(map(_expression, phrases)), page),
        )
        return re.split(f"[{_MATCH_START}{_MATCH_END}]", _MARKS.sub("", marked or ""))

    def wordings(self, concepts: Iterable[str]) -> list[PageWording]:
        """Not those that the page denies."""
        columns = ", ".join(PageWording._fields)
        query = f"SELECT {columns} FROM wording WHERE concept {_ANY} AND NOT negated"
        return list(map(PageWording._make, self.index.rows(query, json.dumps(list(concepts)))))

    def concepts_called(self, text: str) -> list[str]:
        """Those that pages name in these words."""
        query = "SELECT DISTINCT concept, acronyms FROM wording WHERE key = ? AND is_name"
        rows = self.index.rows(query, name_key(text))
        return [concept for concept, acronyms in rows if fits_acronyms(text, acronyms)]

    def senses_of(self, text: str) -> list[str]:
        """The keys of the WordNet senses in which pages use these words."""
        query = "SELECT DISTINCT sense FROM wording WHERE key = ? AND sense != ''"
        return self.index.column(query, name_key(text))

    def pages_with_concepts(self, iris: Iterable[str]) -> set[int]:
        return self._pages_with("concept", iris)

    def pages_with_senses(self, keys: Iterable[str]) -> set[int]:
        return self._pages_with("sense", keys)

    def pages_with_wording(self, text: str) -> set[int]:
        """Those on which these words mention some concept."""
        return self._pages_with("key", [name_key(text)])

    def _pages_with(self, column: str, values: Iterable[str]) -> set[int]:
        query = f"SELECT DISTINCT page FROM wording WHERE {column} {_ANY}"
        return set(self.index.column(query, json.dumps(list(values))))

    def add_topic(self) -> None:
        """The concepts' own names are in the `ConceptIndex`."""

    def replace(self, url_ids: Sequence[int]) -> None:
        if not self.is_new:
            self.index.write_each("DELETE FROM words WHERE rowid = ?", zip(url_ids))
            self.index.write_each("DELETE FROM wording WHERE page = ?", zip(url_ids))
        pages = PageReader(self.db)
        for page in pages.by_ids(url_ids):
            if page.reason is None:
                self._add(page.id, pages.text(page.id))

    def _add(self, page: int, text: str) -> None:
        title, _, body = text.partition("\n")
        self.index.write(
            "INSERT INTO words (rowid, title, body) VALUES (?, ?, ?)",
            page,
            _indexed(title),
            _indexed(body),
        )
        title_end = len(title)
        places = defaultdict(list)
        for start, end, concept, sense, method, negated in self.db.rows(
            "SELECT start, end, concept, sense, method, negated FROM mention WHERE page = ? "
            "ORDER BY start < ?, start",  # a snippet is better taken from the body than the title
            page,
            title_end,
        ):
            is_name = method in _NAMING_METHODS
            wording = concept, *_name_columns(text[start:end]), sense, is_name, negated
            places[wording].append((start, end))
        self.index.write_each(
            "INSERT INTO wording VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                (page, *wording, len(spans), *spans[0], spans[-1][0] < title_end)
                for wording, spans in places.items()
            ),
        )


def name_key(text: str) -> str:
    """The same for a name's spellings, singular or plural. It need not be a real word."""
    words = (fold(word) for word in tokenize(text).texts if word not in PUNCTUATION)
    return " ".join(_PLURAL.sub("", re.sub(r"(?<=\w\w)ies$", "y", word)) for word in words)


def fits_acronyms(typed: str, name: str) -> bool:
    """Of two with one key: "aids" may mean "AIDS", but "aid" doesn't, nor does "AID" mean "aid"."""
    acronyms = _ACRONYM.findall(name)
    if is_acronym(typed):
        return typed in acronyms
    words = {fold(word) for word in tokenize(typed).texts}
    return all({fold(each), fold(each) + "s"} & words for each in acronyms if each.endswith("S"))


@lru_cache(maxsize=1 << 14)
def _name_columns(words: str) -> tuple[str, str]:
    return name_key(words), " ".join(_ACRONYM.findall(words))


def _expression(phrase: str) -> str:
    """For FTS5. Words hold no quotes, so nothing typed becomes an operator."""
    return f'"{_marked(phrase)}"'


def _indexed(text: str) -> str:
    text = _RESERVED.sub(" ", text)
    sentences = (text[start:end] for start, end in pairwise(Sentences(text).starts))
    return _marked(f"{_WORD_BREAK}{SENTENCE_END}{_WORD_BREAK}".join(sentences))


def _marked(text: str) -> str:
    text = _UNSPACED.sub(rf"{_WORD_BREAK}\g<0>{_WORD_BREAK}", text)
    return _ACRONYM.sub(rf"\g<0>{_CAPITALS}", text)
