"""Translates a short name into English, by choosing among WordNet's nouns."""

from functools import cached_property

import numpy as np

from semcrawl.language.embeddings import Vectors, load_word_vectors
from semcrawl.language.multilingual.data import MODEL_FOLDER
from semcrawl.language.multilingual.dictionary import (
    TranslatedVectors,
    load_dictionary,
)
from semcrawl.language.vector_cache import remembered_vectors
from semcrawl.language.wordnet import load_wordnet
from semcrawl.language.words import is_acronym

MAX_LOOKED_UP = 2000  # names; any more are translated word by word, which is thirty times quicker

_CANDIDATES = 5  # from each source
_SAME_MEANING = 0.78
_NOUN_BONUS = 0.03  # a name that WordNet has brings its senses along
_MAX_NOUN_WORDS = 3


class NameTranslator:
    """Embedding all the nouns would take minutes, so cheap measures pick a few for each name."""

    def __init__(self) -> None:
        self._bridge, self._wordnet = load_dictionary().bridge, load_wordnet()
        self._looked_up = 0

    def gloss(self, text: str, language: str) -> str:
        return TranslatedVectors(language).in_english(text)

    def name(self, text: str, language: str) -> str:
        """Empty if nothing is near enough."""
        if is_acronym(text):
            return text
        vectors = TranslatedVectors(language)
        key, gloss = vectors.key(text), vectors.in_english(text)
        (vector,) = self._encode([key])
        ((rows, _),) = self._bridge.word_index.nearest(vector[None], _CANDIDATES)
        words = gloss.split()
        candidates = [self._bridge.words[row] for row in rows]
        candidates += [gloss, " ".join(reversed(words))] * (len(words) > 1)
        self._looked_up += 1
        if self._looked_up <= MAX_LOOKED_UP:
            queries = self._bridge.model.add_pieces([key])[0], vectors.encode(text)
            for query, table in zip(queries, self._tables, strict=True):
                nearest = np.argpartition(table @ query, -_CANDIDATES)[-_CANDIDATES:]
                candidates += [self._nouns[row] for row in sorted(nearest)]
        nearness = self._encode(candidates) @ vector
        are_nouns = np.array([bool(self._wordnet.noun_senses(each)) for each in candidates])
        best = int((nearness + _NOUN_BONUS * are_nouns).argmax())
        return candidates[best] if nearness[best] >= _SAME_MEANING else ""

    def _encode(self, names: list[str]) -> Vectors:
        return remembered_vectors(f"{MODEL_FOLDER} names", names, self._bridge.encode_names)

    @cached_property
    def _nouns(self) -> list[str]:
        nouns = (noun for noun in self._wordnet.words("n") if noun.count("_") < _MAX_NOUN_WORDS)
        return sorted(noun.replace("_", " ") for noun in nouns)

    @cached_property
    def _tables(self) -> tuple[Vectors, Vectors]:
        """The first finds words that are spelled alike, and the second those of a like meaning."""
        by_meaning = np.array(list(map(load_word_vectors().encode, self._nouns)))
        return self._bridge.model.add_pieces(self._nouns), by_meaning
