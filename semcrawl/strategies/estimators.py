"""The scikit-learn models behind the classifiers. Importing this takes a second."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.naive_bayes import BernoulliNB, GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import MinMaxScaler, Normalizer, normalize
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.extmath import randomized_svd

_EQUAL = [0.5, 0.5]
_MOST_DENSE_FEATURES = 2000
_SUBSPACE_DIMENSIONS = 20
_MARGIN_SCALE = 4  # a sample on an SVM's margin gets 0.98


class TextModel:
    def __init__(
        self,
        name: str,
        samples: Sequence[Mapping[str, float]],
        labels: Sequence[bool],
        lsi: int,
        select: int,
    ) -> None:
        self._vectorizer = DictVectorizer(sort=True).fit([{"": 1}, *samples])
        rows, classes = self._counts(samples), np.array(labels, bool)
        self._is_dense = name == "gaussian-nb"
        if name in ("gaussian-nb", "neural-network") and not (lsi or select):
            select = _MOST_DENSE_FEATURES
        self._steps: list[Any] = [TfidfTransformer()]
        features = min(select or rows.shape[1], rows.shape[1])
        if features < rows.shape[1]:
            self._steps += [SelectKBest(chi2, k=features), Normalizer()]
        if lsi and features > 1:
            size = max(1, min(lsi, features - 1, len(classes)))
            self._steps += [TruncatedSVD(size, random_state=0), Normalizer()]
            if name == "multinomial-nb":  # it takes no negative value
                self._steps.append(MinMaxScaler(clip=True))
        for step in self._steps:
            rows = step.fit_transform(rows, classes)
        self._estimator = _estimator(name, classes).fit(self._dense(rows), classes)

    def probabilities(self, samples: Sequence[Mapping[str, float]]) -> list[float]:
        rows = self._counts(samples)
        for step in self._steps:
            rows = step.transform(rows)
        rows = self._dense(rows)
        with np.errstate(all="ignore"):
            if hasattr(self._estimator, "predict_proba"):
                chances = self._estimator.predict_proba(rows)[:, 1]
            else:
                chances = expit(_MARGIN_SCALE * self._estimator.decision_function(rows))
        return list(map(float, np.nan_to_num(chances, nan=0.5)))

    def _counts(self, samples: Sequence[Mapping[str, float]]) -> Any:
        rows = self._vectorizer.transform(samples)
        rows.data = np.log1p(rows.data)
        rows.indices, rows.indptr = rows.indices.astype(np.int32), rows.indptr.astype(np.int32)
        return rows

    def _dense(self, rows: Any) -> Any:
        return rows.toarray() if self._is_dense and hasattr(rows, "toarray") else rows


def _estimator(name: str, classes: Any) -> Any:
    fewest = int(min(classes.sum(), (~classes).sum()))
    return {
        "linear-svm": LinearSVC(class_weight="balanced", random_state=0),
        "kernel-svm": SVC(C=10, class_weight="balanced"),
        "bernoulli-nb": BernoulliNB(alpha=0.1, class_prior=_EQUAL),
        "multinomial-nb": MultinomialNB(alpha=0.1, class_prior=_EQUAL),
        "gaussian-nb": GaussianNB(priors=_EQUAL, var_smoothing=0.01),
        "knn": KNeighborsClassifier(min(7, fewest), weights="distance", metric="cosine"),
        "decision-tree": DecisionTreeClassifier(
            criterion="entropy", min_samples_leaf=2, class_weight="balanced", random_state=0
        ),
        "subspace": _Subspaces(),
        "neural-network": MLPClassifier((16,), solver="lbfgs", max_iter=60, random_state=0),
        "cosine": _Centroids(),
    }[name]


class _Centroids:
    """The class whose centroid is nearer by cosine."""

    def fit(self, rows: Any, classes: Any) -> "_Centroids":
        means = [np.asarray(rows[classes == label].mean(axis=0)).ravel() for label in (0, 1)]
        self._bases = [mean[:, None] for mean in normalize(np.array(means))]
        return self

    def predict_proba(self, rows: Any) -> Any:
        lengths = np.array([np.linalg.norm(rows @ basis, axis=1) for basis in self._bases]).T
        return lengths / lengths.sum(axis=1, keepdims=True)


class _Subspaces(_Centroids):
    """The class whose principal subspace holds more of a vector's length."""

    def fit(self, rows: Any, classes: Any) -> "_Subspaces":
        size = min(_SUBSPACE_DIMENSIONS, classes.sum(), (~classes).sum(), rows.shape[1])
        self._bases = [
            randomized_svd(rows[classes == label], int(size), random_state=0)[2].T
            for label in (0, 1)
        ]
        return self
