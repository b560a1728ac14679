"""The two-class text classifiers that `--classifier` names, all over TF-IDF."""

import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from semcrawl.strategies.choices import chosen_name, chosen_options
from semcrawl.strategies.terms import Bag

NAMES = (
    "linear-svm",
    "kernel-svm",
    "bernoulli-nb",
    "multinomial-nb",
    "gaussian-nb",
    "knn",
    "decision-tree",
    "subspace",
    "neural-network",
    "cosine",
)
_MAX_CHARACTERS_FOR_NER = 3000


def make_classifier(choice: str) -> "Classifier":
    name = chosen_name(choice, "classifier", NAMES, f"Choose from: {', '.join(NAMES)}.")
    maker = partial(Classifier, name)
    return maker(**chosen_options(choice, maker))


class Classifier:
    def __init__(
        self,
        name: str,
        lsi: int = 0,
        select: int = 0,
        entities: bool = False,
        concepts: bool = False,
    ) -> None:
        """`lsi` is a number of dimensions, and `select` one of features to keep by χ²."""
        self.name, self._lsi, self._select = name, lsi, select
        self._with_entities, self._with_concepts = entities, concepts
        self._model: Any = None

    def features(self, words: Bag, text: str, concepts: Sequence[str]) -> Bag:
        """A page's words, with its entities and concepts if those were asked for."""
        extra = Counter(f"concept:{concept}" for concept in concepts if self._with_concepts)
        if self._with_entities:
            from semcrawl.language.entities import recognize

            for start, end, label in recognize(text[:_MAX_CHARACTERS_FOR_NER]):
                extra.update([f"type:{label}", f"{label}:{text[start:end].lower()}"])
        return words + extra if extra else words

    def fit(self, samples: Sequence[Mapping[str, float]], labels: Sequence[bool]) -> None:
        """Both classes must occur. They count equally, whatever their sizes."""
        from semcrawl.strategies.classifiers.estimators import TextModel

        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # small training sets draw many
            self._model = TextModel(self.name, samples, labels, self._lsi, self._select)

    def probabilities(self, samples: Sequence[Mapping[str, float]]) -> list[float]:
        """That each is of the class True; just under a half for one with no known feature.

        Ask for many at once: a call has a fixed cost.
        """
        return self._model.probabilities(samples) if samples else []
