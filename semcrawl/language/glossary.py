"""What each of WordNet's nouns is about, so that a link called "Fibonacci" says mathematics."""

from pathlib import Path

import numpy as np

from semcrawl.language.data import provide
from semcrawl.language.embeddings import DIMENSIONS, Vectors, WordVectors

_SCALE = 400
_SHRINKAGE = 0.003
_SLICE = 10_000


def glossary_folder() -> Path:
    return provide("glossary-2", "WordNet's glossary", _embed_nouns, "free some disk")


def rate_nouns(centre: Vectors) -> dict[str, float]:
    """How many standard deviations each noun's glosses lie towards a topic's word vector."""
    folder = glossary_folder()
    nouns = (folder / "nouns.txt").read_text(encoding="utf-8").splitlines()
    vectors = np.load(folder / "vectors.npy")
    sample = vectors[::10] / np.float32(_SCALE)
    covariance = np.cov(sample.T) + _SHRINKAGE * np.eye(DIMENSIONS)
    direction = np.linalg.solve(covariance, centre - sample.mean(axis=0)).astype(np.float32)
    slices = range(0, len(vectors), _SLICE)
    ratings = np.concatenate([vectors[first : first + _SLICE] @ direction for first in slices])
    deviations = (ratings - ratings.mean()) / (ratings.std() + 1e-9)
    return dict(zip(nouns, deviations.tolist(), strict=True))


def _embed_nouns(scratch: Path) -> Path:
    """A noun's vector is the mean of its senses', weighted by how often it has each."""
    from semcrawl.language.wordnet import load_wordnet, signature

    wordnet, encoder = load_wordnet(), WordVectors()
    rows = {name: row for row, name in enumerate(sorted(wordnet.nouns))}
    sums, counts = np.zeros((len(rows), DIMENSIONS), np.float32), np.zeros(len(rows), np.float32)
    for synset in wordnet.reader.all_synsets("n"):
        vector = encoder.encode(signature(synset))
        for lemma in synset.lemmas():
            row, count = rows[lemma.name().lower()], wordnet.count(lemma) + 1
            sums[row] += count * vector
            counts[row] += count
    sums *= _SCALE / counts[:, None]
    folder = scratch / "glossary"
    folder.mkdir()
    np.save(folder / "vectors.npy", sums.round(out=sums).clip(-127, 127, out=sums).astype(np.int8))
    (folder / "nouns.txt").write_text("\n".join(rows).replace("_", " "), encoding="utf-8")
    return folder
