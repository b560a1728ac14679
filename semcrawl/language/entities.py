"""Named entities in English, by spaCy's model."""

import json
import re
import threading
from collections.abc import Iterator
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from semcrawl.language.embeddings import open_session
from semcrawl.language.ner.excerpt import Excerpt
from semcrawl.language.ner.export import recognizer_path
from semcrawl.language.ner.network import WIDTH, EntityNetwork
from semcrawl.language.ner.tokens import SpacyTokenizer, Token

MAX_REMEMBERED_WORDS = 100_000

_CHUNK = 5000  # characters; the network's rows for so many stay in the processor's cache
# A word with its space. Any other white space is a token to spaCy.
_WORD = re.compile(r"\S+ ?|\s+")
_SPACE = 0  # the row that stands for a word's space
_IN_USE = threading.Lock()


class NamedSpan(NamedTuple):
    start: int
    end: int
    label: str  # such as PERSON, ORG or GPE


class Recognizer:
    """Remembers the words that it has split and embedded, which only saves time."""

    def __init__(self) -> None:
        folder = recognizer_path()
        rules = json.loads((folder / "rules.json").read_bytes())
        convolutions = open_session(folder / "convolutions.onnx", threads=1)
        with np.load(folder / "weights.npz") as weights:
            self._network = EntityNetwork(weights, rules["moves"], convolutions)
        self._tokenizer = SpacyTokenizer(rules)
        self._words: dict[str, list[int]] = {}  # to the rows of their tokens
        self._rows: dict[Token, int] = {}
        self._embedded = np.zeros((MAX_REMEMBERED_WORDS + _CHUNK, WIDTH), np.float32)
        self._lengths = np.zeros(len(self._embedded), np.int64)
        self._is_space, self._is_break = np.zeros((2, len(self._embedded)), np.bool_)

    def read(self, text: str) -> Iterator[NamedSpan]:
        """Of a text of at most `_CHUNK` characters."""
        words = _WORD.findall(text)
        self._remember(words)
        rows = np.fromiter(chain.from_iterable(map(self._words.__getitem__, words)), np.int64)
        ends = np.cumsum(self._lengths[rows])[rows != _SPACE]
        rows = rows[rows != _SPACE]
        starts, ends_line = ends - self._lengths[rows], self._is_break[rows]
        ends_line[-1:] = True
        found = self._network.entities(self._embedded[rows], self._is_space[rows], ends_line)
        for first, last, label in found:
            start = int(starts[first])
            yield NamedSpan(start, start + len(text[start : ends[last]].rstrip()), label)

    def _remember(self, words: list[str]) -> None:
        if not self._rows or max(len(self._words), len(self._rows)) > MAX_REMEMBERED_WORDS:
            self._words, self._rows, self._lengths[_SPACE] = {}, {("", ""): _SPACE}, 1
        rows, new = self._rows, []
        for word in set(words).difference(self._words):
            has_space = word[-1] == " " and not word.isspace()
            tokens = self._tokenizer.split(word[:-1] if has_space else word)
            for token in tokens:
                if token not in rows:
                    rows[token] = len(rows)
                    new.append(token)
            self._words[word] = [rows[token] for token in tokens] + [_SPACE] * has_space
        if new:
            added = slice(len(rows) - len(new), len(rows))
            traits = np.array([self._tokenizer.traits(token) for token in new], np.uint64)
            self._embedded[added] = self._network.embed(traits)
            self._lengths[added] = [len(text) for text, _ in new]
            self._is_space[added] = [text.isspace() for text, _ in new]
            self._is_break[added] = ["\n" in text for text, _ in new]


@cache
def load_recognizer() -> Recognizer:
    return Recognizer()


def recognize(text: str) -> list[NamedSpan]:
    """The entities of a text of any length, in order. None runs over a line break."""
    with _IN_USE:
        return [
            NamedSpan(offset + start, offset + end, label)
            for offset, chunk in chunks(text, _CHUNK)
            for start, end, label in load_recognizer().read(chunk)
        ]


def recognize_names(text: str) -> list[NamedSpan]:
    """Quicker, but it misses most of what has neither a capital nor a year, as "two weeks"."""
    excerpt = Excerpt(text)
    return [
        NamedSpan(*span, label)
        for start, end, label in recognize(excerpt.text)
        if (span := excerpt.in_source(start, end))
    ]


def chunks(text: str, size: int) -> Iterator[tuple[int, str]]:
    """With their offsets. They end with a line, else with a sentence or a word."""
    start = 0
    while start < len(text):
        end = start + size
        if end < len(text):
            breaks = (text.rfind(mark, start + size // 4, end) for mark in ("\n", ". ", " "))
            end = next((found + 1 for found in breaks if found > 0), end)
        yield start, text[start:end]
        start = end
