"""Carries the multilingual model's vectors into the English model's space.

So a topic is described once, English pages need no other model, and the pages and links of all
languages can be compared. Both models read the same English texts, and a regression maps one
answer to the other.
"""

import json
import random
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from semcrawl.language.data import embedding_model_path
from semcrawl.language.embeddings import Encoder, Vectors, unit
from semcrawl.language.multilingual.data import model_path
from semcrawl.language.multilingual.model import MultilingualModel
from semcrawl.language.multilingual.neighbours import VectorIndex

WORD_PIECES = 16

_GLOSSES, _GLOSS_PIECES, _COMMON_WORDS = 2000, 32, 5000
_RIDGE = 0.3
_AXES = 96  # along which words differ most


class Bridge:
    """`words` are the English model's whole words, and `word_vectors` has a row for each."""

    def __init__(self) -> None:
        folder = model_path()
        self.model = MultilingualModel(folder)
        self._map, self._word_mean, self.word_vectors = (
            np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))
            for name in ("map", "word-mean", "words")
        )
        self._axes = np.load(folder / "axes.npy")
        self.word_index = self.index(self.word_vectors)
        self.words = (folder / "words.txt").read_text(encoding="utf-8").splitlines()
        self.vocabulary = frozenset(self.words)

    def encode(self, texts: Sequence[str], most_pieces: int = 48) -> Vectors:
        """What the English Encoder would give for their translations."""
        vectors = self.model.encode(texts, most_pieces)
        mapped = [row @ self._map[:-1] for row in vectors]  # one by one, to round alike each time
        return unit(np.reshape(mapped, vectors.shape) + self._map[-1])

    def encode_names(self, names: Sequence[str]) -> Vectors:
        """For comparing words and phrases across languages, and with `word_vectors`."""
        return unit(self.model.encode(names, WORD_PIECES) - self._word_mean)

    def index(self, names: Vectors) -> VectorIndex:
        """Of vectors from `encode_names`."""
        return VectorIndex(names, self._axes)


@cache
def load_bridge() -> Bridge:
    return Bridge()


def build_bridge(folder: Path) -> None:
    from semcrawl.language.wordnet import gloss, load_wordnet

    english, multilingual = Encoder(threads=0), MultilingualModel(folder, threads=0)
    tokenizer = json.loads((embedding_model_path() / "tokenizer.json").read_bytes())
    ranks = tokenizer["model"]["vocab"]
    words = [word for word in sorted(ranks, key=ranks.get) if word[1:] and word.isalpha()]
    vectors = multilingual.encode(words, WORD_PIECES)
    wordnet = load_wordnet()
    rows = random.Random(0).sample(list(wordnet.noun_rows()), _GLOSSES)
    glosses = [gloss(wordnet.synset_at(row)) for row in rows]
    given = np.vstack([vectors[:_COMMON_WORDS], multilingual.encode(glosses, _GLOSS_PIECES)])
    given = np.hstack([given, np.ones((len(given), 1))])
    wanted = english.encode(words[:_COMMON_WORDS] + glosses, _GLOSS_PIECES)
    fitted = np.linalg.solve(given.T @ given + _RIDGE * np.eye(given.shape[1]), given.T @ wanted)
    np.save(folder / "map.npy", fitted.astype(np.float32))
    np.save(folder / "word-mean.npy", vectors.mean(axis=0))
    centred = unit(vectors - vectors.mean(axis=0))
    np.save(folder / "words.npy", centred)
    np.save(folder / "axes.npy", np.linalg.eigh(centred.T @ centred)[1][:, -_AXES:])
    (folder / "words.txt").write_text("\n".join(words), encoding="utf-8")
