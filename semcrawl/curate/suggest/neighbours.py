"""The concepts whose labels are nearest in meaning to a new term."""

from collections.abc import Sequence

import numpy as np

from semcrawl.curate.suggest.terminology import Terminology
from semcrawl.language.embeddings import Vectors, load_encoder, unit
from semcrawl.language.vector_cache import remembered_vectors

MAX_LABELS = 20_000  # of a larger ontology, an even sample

_NEIGHBOURS = 10
_PIECES = 24
_GLOSS_WEIGHT = 0.5


class LikeLabels:
    def __init__(self, known: Terminology) -> None:
        iris = [iri for iri in known.concepts if known.can_grow(iri)]
        self._iris = iris[:: len(iris) // MAX_LABELS + 1]
        self._labels = _encoded([known.concepts[iri].label for iri in self._iris])

    def of(self, terms: Sequence[tuple[str, str]]) -> list[dict[str, float]]:
        """For each term and its gloss, if any: concepts with their likeness, the nearest first."""
        words, glosses = (_encoded([each[part] for each in terms]) for part in (0, 1))
        has_gloss = np.array([bool(gloss) for _, gloss in terms], np.float32)[:, None]
        return list(map(self._nearest, unit(words + _GLOSS_WEIGHT * has_gloss * glosses)))

    def _nearest(self, vector: Vectors) -> dict[str, float]:
        likeness = self._labels @ vector
        rows = np.argsort(-likeness, kind="stable")[:_NEIGHBOURS]
        return {self._iris[row]: float(likeness[row]) for row in rows}


def _encoded(texts: list[str]) -> Vectors:
    return remembered_vectors("terms-1", texts, lambda new: load_encoder().encode(new, _PIECES))
