"""What each of WordNet's nouns is about, so that a link called "Fibonacci" says mathematics."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path

import numpy as np

from semcrawl.garbage import collector_paused
from semcrawl.language.data import provide
from semcrawl.language.embeddings import DIMENSIONS, Vectors, load_word_vectors

_SCALE = 400
_SHRINKAGE = 0.003
_SLICE = 500  # rows that stay in the processor's cache as they turn into floats


class NounRatings(Mapping[str, float]):
    """How many standard deviations each noun's glosses lie towards a topic's word vector."""

    def __init__(self, centre: Vectors) -> None:
        folder = glossary_folder()
        vectors = np.load(folder / "vectors.npy", mmap_mode="r")
        mean, precision = np.load(folder / "mean.npy"), np.load(folder / "precision.npy")
        direction = (precision @ (centre - mean)).astype(np.float32)
        slices = np.array_split(np.asarray(vectors), len(vectors) // _SLICE)
        ratings = np.concatenate([rows.astype(np.float32) @ direction for rows in slices])
        self._deviations = (ratings - ratings.mean()) / (ratings.std() + np.float32(1e-9))
        self._nouns = (folder / "nouns.txt").read_text(encoding="utf-8")

    @cached_property
    def _in_order(self) -> list[str]:
        """As WordNet spells and sorts them. A dict would take longer to make than it saves."""
        return self._nouns.replace(" ", "_").split("\n")

    def __getitem__(self, noun: str) -> float:
        row = bisect_left(self._in_order, spelled := noun.replace(" ", "_"))
        if self._in_order[row : row + 1] != [spelled]:
            raise KeyError(noun)
        return float(self._deviations[row])

    def __iter__(self) -> Iterator[str]:
        return iter(self._nouns.split("\n"))

    def __len__(self) -> int:
        return len(self._deviations)


def glossary_folder() -> Path:
    return provide("glossary-3", "WordNet's glossary", _embed_nouns, "free some disk")


@collector_paused()
def _embed_nouns(scratch: Path) -> Path:
    """A noun's vector is the mean of its senses', weighted by how often it has each."""
    from scipy.sparse import coo_array

    from semcrawl.language.wordnet import WordNet, signature

    wordnet = WordNet()  # its own, so that all its nouns don't stay in memory
    synsets = list(map(wordnet.synset_at, wordnet.noun_rows()))
    signatures, encode = (
        np.empty((len(synsets), DIMENSIONS), np.float32),
        load_word_vectors().encode,
    )
    for vector, synset in zip(signatures, synsets, strict=True):
        vector[:] = encode(signature(synset))
    rows = {name: row for row, name in enumerate(wordnet.nouns)}
    nouns, senses, counts = zip(
        *(
            (rows[lemma.name().lower()], column, lemma.count() + 1)
            for column, synset in enumerate(synsets)
            for lemma in synset.lemmas()
        ),
        strict=True,
    )
    weights = coo_array((counts, (nouns, senses)), dtype=np.float32).tocsr()
    sums = weights @ signatures
    sums *= _SCALE / weights.sum(axis=1)[:, None]
    vectors = sums.round(out=sums).clip(-127, 127, out=sums).astype(np.int8)
    sample = vectors[::10] / np.float32(_SCALE)
    folder = scratch / "glossary"
    folder.mkdir()
    np.save(folder / "vectors.npy", vectors)
    np.save(folder / "mean.npy", sample.mean(axis=0))
    covariance = np.cov(sample.T) + _SHRINKAGE * np.eye(DIMENSIONS)
    np.save(folder / "precision.npy", np.linalg.inv(covariance))
    (folder / "nouns.txt").write_text("\n".join(rows).replace("_", " "), encoding="utf-8")
    return folder
