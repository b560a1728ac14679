"""How like the topic a link's few words are. Word vectors settle most, and the model the rest."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from semcrawl.language.background import load_background
from semcrawl.language.embeddings import PassageEncoder, TextVectors, Vectors, unit
from semcrawl.records import LINK_VECTOR_SCALE
from semcrawl.topic.scoring.embedding_similarity import EmbeddingSimilarity, mean_of_nearest

MAX_REMEMBERED = 100_000

_MAX_PIECES = 16
_ROUGH_SCALE = 0.85  # the slope of the model's similarities on those of word vectors
_COMMON_NOUNS = 800  # of the background's
_ON_TOPIC = 3.0  # standard deviations


class LinkEmbedding(NamedTuple):
    similarity: float = 0.0  # these are as in Link
    nearness: float = 0.0
    vector: bytes = b""
    commonness: float = 0.0


class FirstLook(NamedTuple):
    similarity: float = 0.0  # an estimate of LinkEmbedding's
    to_centre: float = 0.0  # the cosine with the topic's words


class LinkEmbedder:
    """What is remembered only saves time: a page's links never depend on earlier pages."""

    def __init__(
        self, topic: EmbeddingSimilarity, vectors: TextVectors, encoder: PassageEncoder
    ) -> None:
        self._topic, self._encoder = topic, encoder
        self._word_vector = lru_cache(1 << 10)(vectors.encode)
        self._names = _packed(topic.names).T.astype(np.float32)
        self._rough: dict[str, LinkEmbedding] = {}
        self._exact: dict[str, LinkEmbedding] = {}

    def first_look(self, phrase: str) -> FirstLook:
        vector, topic = self._word_vector(phrase), self._topic
        similarity = _ROUGH_SCALE * float(vector @ topic.name_direction)
        return FirstLook(similarity, float(vector @ topic.word_centre))

    def embed(self, roughly: Iterable[str], exactly: Iterable[str]) -> dict[str, LinkEmbedding]:
        if len(self._rough) + len(self._exact) > MAX_REMEMBERED:
            self._rough, self._exact = {}, {}
        exact = set(exactly)
        rough = set(roughly) - exact
        if new := sorted(exact.difference(self._exact)):
            centred = self._encoder.encode(new, _MAX_PIECES) - load_background().name_mean
            self._exact.update(zip(new, self._measured(unit(centred)), strict=True))
        if new := sorted(rough.difference(self._rough)):
            scaled = _ROUGH_SCALE * np.array(list(map(self._word_vector, new)))
            self._rough.update(zip(new, self._measured(scaled), strict=True))
        return {p: self._rough[p] for p in rough} | {p: self._exact[p] for p in exact}

    @cached_property
    def _common_nouns(self) -> Vectors:
        names = load_background().names
        names = names[:: len(names) // _COMMON_NOUNS]
        return _packed(names[names @ self._topic.name_direction < _ON_TOPIC]).T.astype(np.float32)

    def _measured(self, vectors: Vectors) -> Sequence[LinkEmbedding]:
        """Products of whole numbers are exact, so a row's measures don't depend on its batch."""
        packed = _packed(vectors)
        nearness, commonness = (
            (mean_of_nearest(packed.astype(np.float32) @ names) / LINK_VECTOR_SCALE**2).tolist()
            for names in (self._names, self._common_nouns)
        )
        similarities = (vectors * self._topic.name_direction).sum(axis=1)
        columns = (similarities.tolist(), nearness, map(bytes, packed), commonness)
        return list(map(LinkEmbedding, *columns))


def _packed(vectors: Vectors) -> np.ndarray:
    return np.clip(np.rint(vectors * LINK_VECTOR_SCALE), -127, 127).astype(np.int8)
