"""Finds the words and phrases of a page that mean what a name in another language means."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from semcrawl.language.embeddings import Vectors, load_word_vectors, unit
from semcrawl.language.multilingual.bridge import load_bridge
from semcrawl.language.multilingual.cognates import skeleton
from semcrawl.language.multilingual.data import MODEL_FOLDER
from semcrawl.language.multilingual.dictionary import (
    CAPITALISES_NOUNS,
    MAX_REMEMBERED_WORDS,
    KeyedWord,
    Meaning,
    TranslatedVectors,
    load_dictionary,
)
from semcrawl.language.multilingual.neighbours import VectorIndex
from semcrawl.language.vector_cache import remembered_vectors
from semcrawl.language.words import Tokens, plain
from semcrawl.topic.lexicon import Ambiguity, Case, Method, Term
from semcrawl.topic.linking.matches import TermMatch

MAX_NAMES = 15_000  # each takes the model two milliseconds, once
MAX_WORDS = 20_000  # of a text

_MAX_NAME_WORDS = 4
_MAX_PHRASE_WORDS, _MAX_TELLING_WORDS = 5, 3
_CANDIDATES = 8  # names, for each word
# Cosines in the multilingual model's space: docs/development/languages.md.
_SAME_MEANING, _NO_DOUBT = 0.8, 0.87
_ONE_CHARACTER = 0.92  # which is mostly a part of some other word
_MARGIN = 0.05  # by which an everyday English word may be nearer than the name
_SUGGESTIVE = 0.6  # a word so near a name may be a part of its translation
_WORTH_EMBEDDING = 0.72  # of the sum of a phrase's words
_GAIN_OVER_PARTS = 0.03
_AGREEMENT = 0.4
_MIN_COGNATE = 5  # letters of its skeleton
_JOINS_WORDS = re.compile(r"[ '’-]?(?:\w[ '’])?")


class _Reading(NamedTuple):
    """A word or phrase, beside the names."""

    meant: int | None  # the row of the name that it means
    suggested: list[int]  # those of which it may be a part


class _Found(NamedTuple):
    start: int
    end: int
    row: int


class TranslatedNames:
    """Shared by all languages, since the model puts a name and its translations in one place."""

    def __init__(self, terms: Iterable[Term]) -> None:
        short = (term for term in terms if term.spelling.count(" ") < _MAX_NAME_WORDS)
        ranked = sorted(short, key=lambda t: (not t.is_listed, -t.weight, t.spelling.count(" ")))
        best = {plain(term.spelling): term for term in reversed(ranked[:MAX_NAMES])}
        self._terms, self.spellings = list(best.values()), best.keys()
        self._readings: dict[str, _Reading] = {}  # these two only save time
        self._promises: dict[tuple[str, ...], bool] = {}

    def find(
        self, text: str, tokens: Tokens, vectors: TranslatedVectors, named: Sequence[TermMatch]
    ) -> list[TermMatch]:
        """Those that add to the matches in `named`: they lie apart from each, or hold it."""
        if not self._terms:
            return []
        if len(self._readings) + len(self._promises) > 3 * MAX_REMEMBERED_WORDS:
            self._readings, self._promises = {}, {}
        words = vectors.words(text)[:MAX_WORDS]
        meanings = self._look_up(word.key for word in words)
        found = [
            _Found(word.start, word.end, row)
            for word in words
            if (row := self._readings[word.key].meant) is not None
        ]
        found += self._phrases(text, words, meanings, vectors)
        holders = {i: match for match in named for i in range(match.first, match.last + 1)}
        taken: set[int] = set()
        matches = []
        for start, end, row in sorted(found, key=lambda each: each.start - each.end):
            span = range(bisect_right(tokens.ends, start), bisect_left(tokens.starts, end))
            term = self._terms[row]
            rivals = (holders[index] for index in span if index in holders)
            if span and taken.isdisjoint(span) and all(_holds(span, term, r) for r in rivals):
                taken.update(span)
                term = _without_names(term) if vectors.language in CAPITALISES_NOUNS else term
                matches.append(TermMatch(span[0], span[-1], (term,), Method.TRANSLATION))
        return matches

    def _phrases(
        self,
        text: str,
        words: list[KeyedWord],
        meanings: dict[str, Meaning],
        vectors: TranslatedVectors,
    ) -> Iterator[_Found]:
        """Those that mean a name better than any of their parts does."""
        phrases = {
            KeyedWord(run[0].start, run[-1].end, vectors.key(text[run[0].start : run[-1].end])): run
            for run in _runs(text, words, meanings)
            if _may_be_one_word(run) or self._has_promise(tuple(w.key for w in run), meanings)
        }
        whole = self._look_up(phrase.key for phrase in phrases)
        rated = []
        for phrase, run in phrases.items():
            if (row := self._readings[phrase.key].meant) is not None:
                nearness = float(self._vectors[row] @ whole[phrase.key].vector)
                parts = (self._vectors[row] @ meanings[word.key].vector for word in run)
                if nearness >= max(parts) + _GAIN_OVER_PARTS * (not _may_be_one_word(run)):
                    rated.append((nearness, _Found(phrase.start, phrase.end, row)))
        taken: set[int] = set()
        for _, each in sorted(rated, reverse=True):
            if taken.isdisjoint(range(each.start, each.end)):
                taken.update(range(each.start, each.end))
                yield each

    def _has_promise(self, keys: tuple[str, ...], meanings: dict[str, Meaning]) -> bool:
        """A phrase is embedded only if each of its words brings their sum nearer to some name."""
        if not (rows := [row for key in keys for row in self._readings[key].suggested]):
            return False
        if keys not in self._promises:
            parts = np.array([meanings[key].vector for key in keys], np.float32)
            total = parts.sum(axis=0)
            nearness = self._vectors[rows] @ unit(np.vstack([total, total - parts])).T
            enough = np.maximum(_WORTH_EMBEDDING, nearness[:, 1:].max(axis=1))
            self._promises[keys] = bool((nearness[:, 0] > enough).any())
        return self._promises[keys]

    def _look_up(self, keys: Iterable[str]) -> dict[str, Meaning]:
        meanings = load_dictionary().look_up(keys)
        if new := [key for key in meanings if key not in self._readings]:
            vectors = np.array([meanings[key].vector for key in new], np.float32)
            for key, near in zip(new, self._index.nearest(vectors, _CANDIDATES), strict=True):
                self._readings[key] = self._reading(key, meanings[key], *near)
        return meanings

    def _reading(self, key: str, meaning: Meaning, rows: list[int], cosines: Vectors) -> _Reading:
        """The model lumps together the words that it hardly knows, so it needs a second sign."""
        is_everyday = meaning.nearness >= _SAME_MEANING
        meant, suggested = [], []
        for row, cosine in zip(rows, cosines.tolist(), strict=True):
            term = self._terms[row]
            if cosine < _SUGGESTIVE or not meaning.is_telling:
                break
            if term.case is Case.EXACT:  # all acronyms look much alike to it
                if cosine >= _SAME_MEANING and sorted(key) == sorted(term.spelling):
                    return _Reading(row, [])
                continue
            agreement = _agreement(term, meaning)
            if agreement >= _AGREEMENT / 2 or not is_everyday:
                suggested.append(row)
            margin = _MARGIN if term.spelling.lower() in load_bridge().vocabulary else 0
            enough = max(_SAME_MEANING, meaning.nearness - margin, cosines[0] - _MARGIN)
            enough = enough if key[1:] else max(enough, _ONE_CHARACTER)
            is_backed = agreement >= _AGREEMENT or (cosine >= _NO_DOUBT and not is_everyday)
            if cosine >= enough and is_backed:
                meant.append((cosine + agreement / 4 + term.weight / 10, row))
        if (cognate := self._cognates.get(skeleton(key))) is not None:
            is_false_friend = (
                meaning.is_telling
                and meaning.nearness >= _NO_DOUBT
                and not (
                    cognate in rows or _agreement(self._terms[cognate], meaning) >= _AGREEMENT / 2
                )
            )
            if not is_false_friend:
                return _Reading(cognate, suggested)
        return _Reading(max(meant)[1] if meant else None, suggested)

    @cached_property
    def _cognates(self) -> dict[str, int]:
        """Learned words are spelled much alike in many languages, and the model knows few."""
        keys = ((skeleton(term.spelling), row) for row, term in enumerate(self._terms))
        return {
            key: row
            for key, row in keys
            if len(key) >= _MIN_COGNATE and self._terms[row].case is not Case.EXACT
        }

    @cached_property
    def _vectors(self) -> Vectors:
        names = [t.spelling if t.case is Case.EXACT else t.spelling.lower() for t in self._terms]
        return remembered_vectors(f"{MODEL_FOLDER} names", names, load_bridge().encode_names)

    @cached_property
    def _index(self) -> VectorIndex:
        return load_bridge().index(self._vectors)


def _runs(
    text: str, words: list[KeyedWord], meanings: dict[str, Meaning]
) -> Iterator[list[KeyedWord]]:
    """The telling words of each unbroken stretch that begins and ends with one."""
    is_telling = [meanings[word.key].is_telling for word in words]
    for first in (index for index, tells in enumerate(is_telling) if tells):
        run = [words[first]]
        for last in range(first + 1, min(len(words), first + _MAX_PHRASE_WORDS)):
            is_joined = _JOINS_WORDS.fullmatch(text, words[last - 1].end, words[last].start)
            if not is_joined or len(run) == _MAX_TELLING_WORDS:
                break
            if (
                last == first + 1
                and not is_telling[last]
                and _may_be_one_word(words[first : last + 1])
            ):
                yield words[first : last + 1]
            if is_telling[last]:
                run = [*run, words[last]]
                yield run


def _may_be_one_word(run: list[KeyedWord]) -> bool:
    """Where a script has no spaces, the model splits a word that it seldom sees into characters."""
    return len(run) == 2 and run[0].end == run[1].start and min(len(w.key) for w in run) == 1


def _agreement(term: Term, meaning: Meaning) -> float:
    """Among English word vectors, which know nothing of the multilingual model's confusions."""
    return float(load_word_vectors().encode(term.spelling) @ unit(meaning.static.astype("f")))


def _holds(span: range, term: Term, inner: TermMatch) -> bool:
    is_longer = len(span) > inner.last - inner.first + 1 or inner.method is Method.COMPOUND
    is_around = inner.first in span and inner.last in span
    return is_longer and is_around and term.node != inner.terms[0].node


def _without_names(term: Term) -> Term:
    """Where every noun has a capital, that is no sign of a name."""
    if not term.ambiguity:
        return term
    senses, vectors = term.ambiguity
    kept = [row for row, sense in enumerate(senses) if not (row and sense.is_name)]
    return term._replace(ambiguity=Ambiguity(tuple(senses[row] for row in kept), vectors[kept]))
