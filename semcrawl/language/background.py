"""Things in general, as embeddings of WordNet's glosses: what a topic is told apart from."""

import random
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from semcrawl.language.data import provide
from semcrawl.language.embeddings import DIMENSIONS, Encoder, Vectors, unit

GLOSS_PIECES = 32
_SAMPLE = 4000
_SHRINKAGE = 0.005


class Background:
    """`passages` are glosses and `names` are their headwords, each less its own mean."""

    def __init__(self, passages: Vectors, names: Vectors) -> None:
        self.passage_mean, self.name_mean = passages.mean(axis=0), names.mean(axis=0)
        self.passages, self._names = unit(passages - self.passage_mean), names

    @cached_property
    def names(self) -> Vectors:
        return unit(self._names - self.name_mean)

    def discriminant(self, centre: Vectors, *, of_names: bool) -> Vectors:
        """Fisher's direction towards `centre`, scaled so that the background's spread is 1."""
        sample = self.names if of_names else self.passages
        covariance = sample.T @ sample / len(sample) + _SHRINKAGE * np.eye(DIMENSIONS)
        direction = np.linalg.solve(covariance, centre)
        return (direction / (np.std(sample @ direction) + 1e-9)).astype(np.float32)


@cache
def load_background() -> Background:
    folder = provide("background-2", "background vectors", _embed_glosses, "free some disk")
    files = (folder / "passages.npy", folder / "names.npy")
    return Background(*(np.asarray(np.load(file, mmap_mode="r")) for file in files))


def _embed_glosses(scratch: Path) -> Path:
    from semcrawl.language.wordnet import gloss, load_wordnet, words_of

    wordnet = load_wordnet()
    synsets = list(map(wordnet.synset_at, random.Random(0).sample(wordnet.noun_rows(), _SAMPLE)))
    encoder = Encoder(threads=0)
    folder = scratch / "background"
    folder.mkdir()
    np.save(folder / "passages.npy", encoder.encode([gloss(s) for s in synsets], GLOSS_PIECES))
    np.save(folder / "names.npy", encoder.encode([words_of(s.lemmas()[0]) for s in synsets]))
    return folder
