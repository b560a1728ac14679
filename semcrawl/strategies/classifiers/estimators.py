"""The scikit-learn models behind the classifiers. Importing this takes a second."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from scipy.special import expit
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.feature_selection import chi2
from sklearn.naive_bayes import BernoulliNB, GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import normalize
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.extmath import randomized_svd

Samples = Sequence[Mapping[str, float]]

NO_EVIDENCE = 0.49  # for a sample with no feature that the model knows: neutral, yet not a yes

_MAX_DENSE_FEATURES = 2000
_SUBSPACE_DIMENSIONS = 20
_NEIGHBOURS = 7
_MARGIN_SCALE = 4  # a sample on an SVM's margin gets 0.98


class TextModel:
    def __init__(
        self, name: str, samples: Samples, labels: Sequence[bool], lsi: int, select: int
    ) -> None:
        self._name, classes = name, np.array(labels, bool)
        if name in ("gaussian-nb", "neural-network") and not (lsi or select):
            select = _MAX_DENSE_FEATURES
        self._space = _TermSpace(samples, classes, select)
        if not self._space.columns:
            return
        rows = self._space.rows(samples)
        self._latent = None
        if lsi and rows.shape[1] > 1:
            size = min(lsi, rows.shape[1] - 1, len(classes))
            self._latent = TruncatedSVD(size, n_iter=2, random_state=0).fit(rows).components_.T
            self._medians = np.median(rows @ self._latent, axis=0)
        self._estimator = _fitted(name, self._inputs(rows), classes)

    def probabilities(self, samples: Samples) -> list[float]:
        chances = np.full(len(samples), NO_EVIDENCE)
        if self._space.columns:
            rows = self._space.rows(samples)
            if (known := np.diff(rows.indptr) > 0).any():
                chances[known] = self._predict(self._inputs(rows if known.all() else rows[known]))
        return list(map(float, chances))

    def _predict(self, inputs: Any) -> Any:
        with np.errstate(all="ignore"):
            if hasattr(self._estimator, "predict_proba"):
                chances = self._estimator.predict_proba(inputs)[:, 1]
            else:
                chances = expit(_MARGIN_SCALE * self._estimator.decision_function(inputs))
        return np.where(np.isnan(chances), NO_EVIDENCE, chances)

    def _inputs(self, rows: Any) -> Any:
        if self._latent is None:
            return rows.toarray() if self._name == "gaussian-nb" else rows
        # Not scaled to unit length: a new sample has less of its length in these dimensions than
        # those they were drawn from, and stretching it would carry it far from its class.
        places = rows @ self._latent
        if self._name == "bernoulli-nb":  # it takes yes or no, and every page has every dimension
            return places > self._medians
        if self._name == "multinomial-nb":  # it takes amounts, so each direction is a feature
            return np.maximum(0, np.hstack([places, -places]))
        return places


class _TermSpace:
    """TF-IDF of unit length. A scikit-learn pipeline would add a millisecond to every call."""

    def __init__(self, samples: Samples, classes: Any, select: int) -> None:
        terms = sorted({term for sample in samples for term, count in sample.items() if count > 0})
        self.columns = {term: column for column, term in enumerate(terms)}
        if not terms:
            return
        counts, weighting = self._counts(samples), TfidfTransformer()
        weighted, self._idf = weighting.fit_transform(counts), weighting.idf_
        if 0 < select < len(terms):
            kept = np.sort(np.argsort(-chi2(weighted, classes)[0], kind="stable")[:select])
            self.columns = {terms[old]: column for column, old in enumerate(kept)}
            self._idf = self._idf[kept]

    def rows(self, samples: Samples) -> Any:
        rows = self._counts(samples)
        rows.data *= self._idf[rows.indices]
        owners = np.repeat(np.arange(len(samples)), np.diff(rows.indptr))
        rows.data /= np.sqrt(np.bincount(owners, rows.data**2))[owners]
        return rows

    def _counts(self, samples: Samples) -> Any:
        columns, counts, ends = [], [], [0]
        for sample in samples:
            for term, count in sample.items():
                if count > 0 and (column := self.columns.get(term)) is not None:
                    columns.append(column)
                    counts.append(count)
            ends.append(len(columns))
        parts = np.log1p(counts), np.array(columns, np.int32), np.array(ends, np.int32)
        rows = csr_matrix(parts, shape=(len(samples), len(self.columns)))
        rows.sort_indices()
        return rows


def _fitted(name: str, rows: Any, classes: Any) -> Any:
    if name == "neural-network":  # it has no class weights, so the smaller class is repeated
        members = [np.flatnonzero(classes == label) for label in (0, 1)]
        chosen = np.concatenate([np.resize(each, max(map(len, members))) for each in members])
        rows, classes = rows[chosen], classes[chosen]
    estimator = {
        "linear-svm": LinearSVC(class_weight="balanced", random_state=0),
        "kernel-svm": SVC(C=10, class_weight="balanced"),
        "bernoulli-nb": BernoulliNB(alpha=0.1),
        "multinomial-nb": MultinomialNB(alpha=0.1),
        "gaussian-nb": GaussianNB(var_smoothing=0.01),
        "knn": _Neighbours(),
        "decision-tree": DecisionTreeClassifier(
            criterion="entropy", min_samples_leaf=2, class_weight="balanced", random_state=0
        ),
        "subspace": _Subspaces(),
        "neural-network": MLPClassifier((16,), solver="lbfgs", max_iter=60, random_state=0),
        "cosine": _Centroids(),
    }[name]
    if name.endswith("-nb"):  # equal priors aren't enough: smoothing favours the larger class
        return estimator.fit(rows, classes, compute_sample_weight("balanced", classes))
    return estimator.fit(rows, classes)


class _Neighbours:
    """The nearest samples vote by their cosine, and the votes of a smaller class count more."""

    def fit(self, rows: Any, classes: Any) -> "_Neighbours":
        self._sizes = np.bincount(classes)
        count = int(min(_NEIGHBOURS, *self._sizes))
        self._model = KNeighborsClassifier(count, weights=_vote, metric="cosine")
        self._model.fit(rows, classes)
        return self

    def predict_proba(self, rows: Any) -> Any:
        votes = self._model.predict_proba(rows) / self._sizes
        return votes / votes.sum(axis=1, keepdims=True)


def _vote(distances: Any) -> Any:
    return np.maximum(1 - distances, 1e-9)


class _Centroids:
    """The class whose centroid is nearer by cosine."""

    def fit(self, rows: Any, classes: Any) -> "_Centroids":
        means = [np.asarray(rows[classes == label].mean(axis=0)).ravel() for label in (0, 1)]
        self._centroids = normalize(np.array(means)).T
        return self

    def predict_proba(self, rows: Any) -> Any:
        cosines = np.maximum(0, rows @ self._centroids)  # LSI gives negative ones
        return cosines / cosines.sum(axis=1, keepdims=True)


class _Subspaces:
    """The class whose principal subspace holds more of a vector's length."""

    def fit(self, rows: Any, classes: Any) -> "_Subspaces":
        # Subspaces that filled most of the space would each hold every vector.
        size = int(min(_SUBSPACE_DIMENSIONS, *np.bincount(classes), max(1, rows.shape[1] // 4)))
        self._bases = []
        for label in (0, 1):
            _, spreads, axes = randomized_svd(rows[classes == label], size, random_state=0)
            self._bases.append(axes[spreads > 1e-9].T)  # past the rank, axes are arbitrary
        return self

    def predict_proba(self, rows: Any) -> Any:
        lengths = np.array([np.linalg.norm(rows @ basis, axis=1) for basis in self._bases]).T
        return lengths / lengths.sum(axis=1, keepdims=True)
