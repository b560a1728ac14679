"""What the words of any language mean in English, as the multilingual model has it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from semcrawl.language.embeddings import DIMENSIONS, TextVectors, Vectors, load_word_vectors, unit
from semcrawl.language.multilingual.bridge import load_bridge
from semcrawl.language.words import FUNCTION_WORDS, UNSPACED, WORD, is_acronym

MAX_REMEMBERED_WORDS = 40_000  # 80 MB
MAX_WORD_LENGTH = 40
CAPITALISES_NOUNS = ("de", "lb")

_KATAKANA = "\u30a1-\u30fa\u30fc"  # a run of it is one word
_WORD_OR_RUN = re.compile(rf"[{_KATAKANA}]+|((?:(?![{_KATAKANA}])[{UNSPACED}])+)|{WORD}")
_SYNONYMS = 8
_SHARPNESS = 30.0
_UNDERSTOOD = (0.5, 0.8)  # nearness to an English word, from which a word counts, and in full
# A word that says nothing by itself lies near the empty text: from here, and wholly so from here.
_BLANK, _TELLING = (0.25, 0.45), 0.25


class KeyedWord(NamedTuple):
    start: int
    end: int
    key: str  # as the model should read it


class Meaning(NamedTuple):
    vector: Vectors  # in the multilingual model's space
    static: Vectors  # among English word vectors: a blend of its translations'
    english: str  # the nearest of the English model's words
    nearness: float  # to that
    is_telling: bool  # no article, preposition or the like


class Dictionary:
    """Remembers the words that it has looked up, which only saves time."""

    def __init__(self) -> None:
        self.bridge = load_bridge()
        (self._blank,) = self.bridge.encode_names([""])
        self._known: dict[str, Meaning] = {}

    def look_up(self, keys: Iterable[str]) -> dict[str, Meaning]:
        wanted = dict.fromkeys(keys)
        if len(self._known) > MAX_REMEMBERED_WORDS:
            self._known = dict(islice(self._known.items(), MAX_REMEMBERED_WORDS // 2))
        known = self._known
        if new := [key for key in wanted if key not in known]:
            vectors = self.bridge.encode_names(new)
            nearest = self.bridge.word_index.nearest(vectors, _SYNONYMS)
            for key, vector, (rows, nearness) in zip(new, vectors, nearest, strict=True):
                known[key] = self._meaning(key, vector, rows, nearness)
        return {key: known[key] for key in wanted}

    def _meaning(self, key: str, vector: Vectors, rows: list[int], nearness: Vectors) -> Meaning:
        words = [self.bridge.words[row] for row in rows]
        shares = np.exp(_SHARPNESS * (nearness - nearness[0]))
        statics = np.array(list(map(_static_vector, words)))
        length = shares @ np.linalg.norm(statics, axis=1) / shares.sum()
        length *= np.interp(nearness[0], _UNDERSTOOD, (0, 1))
        substance = np.interp(vector @ self._blank, _BLANK, (1, 0))
        static = unit(shares @ statics) * length * substance
        is_tiny = len(key) <= 2 and key.isascii() and not key.isupper()
        is_telling = (
            bool(substance > _TELLING) and not is_tiny and FUNCTION_WORDS.isdisjoint(words[:2])
        )
        halves: tuple[Any, Any] = vector.astype(np.float16), static.astype(np.float16)
        return Meaning(*halves, words[0], float(nearness[0]), is_telling)


@cache
def _static_vector(english: str) -> Vectors:
    vector: Vectors = load_word_vectors().counted(english)[0][0]
    return vector


@cache
def load_dictionary() -> Dictionary:
    return Dictionary()


class TranslatedVectors(TextVectors):
    """A language's text among the English word vectors, as if translated word by word."""

    def __init__(self, language: str) -> None:
        self.language, self.dictionary = language, load_dictionary()
        self._keeps_capitals = language in CAPITALISES_NOUNS

    def words(self, text: str) -> list[KeyedWord]:
        found: list[KeyedWord] = []
        for match in _WORD_OR_RUN.finditer(text):
            if match[1]:
                found += self._split(match[1], match.start())
            elif 1 < len(match[0]) <= MAX_WORD_LENGTH and not match[0].isdigit():
                found.append(KeyedWord(*match.span(), self.key(match[0])))
        return found

    def key(self, words: str) -> str:
        """The model takes a word with a capital for a name, unless the language has that habit."""
        if words.islower():
            return words
        if is_acronym(words) or (self._keeps_capitals and not words.isupper()):
            return words
        return words.title() if self._keeps_capitals else words.lower()

    def total(self, text: str) -> Vectors:
        rows, counts = self.counted(text)
        return counts @ rows

    def counted(self, text: str) -> tuple[Vectors, Vectors]:
        """A row for each distinct word, short for a common one, and how often each occurs."""
        counts = Counter(word.key for word in self.words(text))
        rows = [meaning.static for meaning in self.dictionary.look_up(counts).values()]
        times = np.array(list(counts.values()), np.float32)
        return np.array(rows, np.float32).reshape(-1, DIMENSIONS), times

    def in_english(self, text: str) -> str:
        """Its telling words, in their own order."""
        keys = [word.key for word in self.words(text)]
        meanings = map(self.dictionary.look_up(keys).__getitem__, keys)
        return " ".join(m.english for m in meanings if m.is_telling and m.nearness > _UNDERSTOOD[0])

    def _split(self, run: str, offset: int) -> Iterator[KeyedWord]:
        end = 0
        for piece in filter(None, self.dictionary.bridge.model.split(run)):
            if (start := run.find(piece, end)) >= 0:
                end = start + len(piece)
                yield KeyedWord(offset + start, offset + end, piece)
