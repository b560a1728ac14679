"""Texts as bags of stemmed words, and their TF-IDF vectors."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache

from semcrawl.language.words import bag_words
from semcrawl.web.urls import url_words

Bag = Counter[str]
Phrase = tuple[str, ...]
Vector = Mapping[str, float]

_MAX_CHARACTERS = 20_000


@cache
def _stemmer() -> Callable[[str], str]:
    """Gives "" for a stop word."""
    from nltk.stem.snowball import EnglishStemmer
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    stem = EnglishStemmer().stem
    return lru_cache(1 << 17)(lambda word: "" if word in ENGLISH_STOP_WORDS else stem(word))


def terms(text: str) -> list[str]:
    """In order, stemmed, without stop words."""
    return list(filter(None, map(_stemmer(), bag_words(text[:_MAX_CHARACTERS]))))


def bag(text: str) -> Bag:
    return Counter(terms(text))


def url_terms(url: str) -> list[str]:
    return terms(url_words(url))


def unit(vector: Vector) -> dict[str, float]:
    length = math.hypot(*vector.values())
    return {term: weight / length for term, weight in vector.items()} if length else {}


def dot(one: Vector, other: Vector) -> float:
    """The cosine, if both are unit vectors."""
    if len(one) > len(other):
        one, other = other, one
    return sum(weight * other[term] for term, weight in one.items() if term in other)


def centroid(vectors: Iterable[Vector]) -> dict[str, float]:
    total: dict[str, float] = {}
    for vector in vectors:
        for term, weight in vector.items():
            total[term] = total.get(term, 0.0) + weight
    return unit(total)


class Corpus:
    """Document frequencies of the pages read so far."""

    def __init__(self) -> None:
        self.size = 0
        self.frequencies: Bag = Counter()

    def add(self, words: Bag) -> None:
        self.size += 1
        self.frequencies.update(words.keys())

    def idf(self, term: str) -> float:
        return math.log((self.size + 2) / (self.frequencies[term] + 1))

    def vector(self, words: Mapping[str, float]) -> dict[str, float]:
        """TF-IDF, of unit length."""
        return unit({term: math.log1p(count) * self.idf(term) for term, count in words.items()})
