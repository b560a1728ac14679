"""The verdict's second step: what the crawl's other pages, and the user's marks, say of a page.

A page is pulled towards the verdicts of the pages like it, by a ridge regression that leaves the
page itself out. Its own evidence always stays in the sum, and the pull is bounded, so the topic
can't drift. No page is assumed irrelevant, so a crawl may be all relevant or hardly at all.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semcrawl.records import EVIDENCE_VECTOR_SCALE, EVIDENCE_VECTOR_SIZE, PageEvidence

MAX_TRAINING_PAGES = 2000  # the cost of training grows as the cube of this
MAX_TRAINING_MARKS = 1000

Numbers = NDArray[np.float64]

# Chosen as docs/development/verdict.md tells. Gains, bounds and pulls are in log-odds.
_RIDGE = 1.0
_ROUNDS = 15
_GAIN = 24.0
_HALF_TRUST = 50  # pages
# The chance that the pages like a page must have to pull it up, as the crawl's relevant share
# goes from none to all.
_LOW_BAR, _HIGH_BAR = 0.335, 0.55
_CAUTION = 2.0
_PROSE_BOUNDS, _ENTRY_BOUNDS = (-2.0, 5.0), (-2.3, 1.7)
_ENTRY_GAIN, _ENTRY_OFFSET = 0.2, -0.5  # an entry's title and definition leave less in doubt
_MARK_GAIN = 10.0
_MARK_RIDGE = 1.0
_MOSTLY = 0.75  # of a site's pages
_MIN_SITE_PAGES = 8
_WORTH_SCIPY = 1200  # pages


class Shifts(NamedTuple):
    """What the crawl adds to a page's own log-odds."""

    genre: float = 0.0  # from weighing it as an entry or as prose, like most pages of its site
    peers: float = 0.0
    marks: float = 0.0


class CrawlModel:
    """Pages are known by their ids. Give them in an order that doesn't depend on the crawl's."""

    def __init__(self, pages: Mapping[int, PageEvidence], marks: Mapping[int, bool]) -> None:
        self._pages, self._rows = pages, {page: row for row, page in enumerate(pages)}
        evidence = list(pages.values())
        self._genres = _site_genres(evidence)
        self._features = _Features(evidence)
        self._trust = len(pages) ** 2 / (len(pages) ** 2 + _HALF_TRUST**2)
        marked = [row for page, row in self._rows.items() if page in marks]
        answers = np.array([marks[page] for page in pages if page in marks], float)

        kernel = self._features.kernel()
        self._inverse = _inverse(kernel + _RIDGE * np.eye(len(pages), dtype=np.float32))
        own = np.array([self._own_odds(each) for each in evidence])
        constant, self._familiarities = self._regress(np.ones(len(pages)))
        self._familiarity, duals = self._features.combined(constant), np.zeros(len(pages))
        self._settle(own, marked, answers)
        if marked:  # they teach what the verdict got wrong, so those that agree change little
            errors = answers - _chance(own + self._pulls)[marked]
            among_marked = kernel[np.ix_(marked, marked)] + _MARK_RIDGE * np.eye(len(marked))
            duals[marked] = _MARK_GAIN * np.linalg.solve(among_marked, errors)
            taught = kernel[:, marked] @ duals[marked] * [not each.veto for each in evidence]
            self._settle(own + taught, marked, answers)
        self._peers, self._marks = map(self._features.combined, (self._duals, duals))

    def odds(self, page: int, evidence: PageEvidence) -> float:
        """The log-odds that a page is relevant, whether or not it was trained on."""
        return evidence.odds + sum(self.shifts(page, evidence))

    def shifts(self, page: int, evidence: PageEvidence) -> Shifts:
        if evidence.veto:
            return Shifts()
        vector = _vector(evidence)
        if self._pages.get(page) == evidence:
            pull = self._pulls[self._rows[page]]
        else:
            level, known = (
                each.predict(vector, evidence.signs) for each in (self._peers, self._familiarity)
            )
            pull = 0 if evidence.is_final else self._pull(level, known, self._is_entry(evidence))
        genre = self._own_odds(evidence) - evidence.odds
        return Shifts(genre, float(pull), self._marks.predict(vector, evidence.signs))

    def influences(
        self, page: int, evidence: PageEvidence, most: int
    ) -> tuple[list[int], list[tuple[str, float]]]:
        """The other pages most like it, and its signs that weigh most, for it or against."""
        duals, likeness = self._duals, self._features.likeness(evidence)
        if (row := self._rows.get(page)) is not None:
            duals = duals - self._inverse[row] * duals[row] / self._inverse[row, row]
        weights, ids = self._features.combined(duals).signs, list(self._pages)
        nearest = [ids[near] for near in np.argsort(-likeness)[: most + 1] if near != row]
        signs = [(sign, value * weights.get(sign, 0)) for sign, value in evidence.signs.items()]
        return nearest[:most], sorted(signs, key=lambda sign: -abs(sign[1]))[:most]

    def most_instructive(self, doubts: Mapping[int, float], count: int) -> list[int]:
        """Of the training pages in `doubts`: those that are like much doubt, and unlike each other.

        Each is chosen as if the earlier ones had been marked.
        """
        ids = [page for page in self._pages if page in doubts]
        rows, doubt = [self._rows[page] for page in ids], np.array([doubts[page] for page in ids])
        kernel = self._features.kernel()[np.ix_(rows, rows)]
        chosen: list[int] = []
        for _ in range(min(count, len(ids))):
            spread = kernel.diagonal() + _MARK_RIDGE
            worth = doubt * ((kernel * kernel) @ doubt) / spread
            worth[chosen] = -1
            chosen.append(best := int(worth.argmax()))
            kernel = kernel - np.outer(kernel[best], kernel[best] / spread[best])
        return [ids[row] for row in chosen]

    def _settle(self, own: Numbers, marked: list[int], answers: Numbers) -> None:
        """Some rounds of self-training, from the pages' own log-odds."""
        evidence = self._pages.values()
        is_entry = np.array([self._is_entry(each) for each in evidence], bool)
        is_free = np.array([not (each.is_final or each.veto) for each in evidence], bool)
        self._pulls = np.zeros(len(own))
        for _ in range(_ROUNDS):
            chances = _chance(own + self._pulls)
            chances[marked] = answers
            self._share = chances.sum() / max(1, len(chances))
            bar = _LOW_BAR + (_HIGH_BAR - _LOW_BAR) * self._share**3
            self._duals, levels = self._regress(chances - bar)
            self._pulls = is_free * self._pull(levels, self._familiarities, is_entry)

    def _regress(self, targets: Numbers) -> tuple[Numbers, Numbers]:
        """The dual weights, and what the other pages predict for each page."""
        duals = self._inverse @ targets.astype(np.float32)
        return duals, targets - duals / self._inverse.diagonal()

    def _is_entry(self, evidence: PageEvidence) -> bool:
        return self._genres.get(evidence.site, evidence.is_entry)

    def _own_odds(self, evidence: PageEvidence) -> float:
        return evidence.entry_odds if self._is_entry(evidence) else evidence.prose_odds

    def _pull(
        self,
        level: Numbers | float,
        familiarity: Numbers | float,
        is_entry: NDArray[np.bool_] | bool,
    ) -> Numbers:
        """A crawl that is nearly all relevant hasn't seen what else its sites hold.

        So there a page must be much like the others to gain from them.
        """
        doubt = _CAUTION * self._share**2 * np.maximum(0, 1 - familiarity)
        as_prose = np.clip(_GAIN * (level - np.clip(level, 0, doubt)), *_PROSE_BOUNDS)
        as_entry = np.clip(_ENTRY_GAIN * _GAIN * level + _ENTRY_OFFSET, *_ENTRY_BOUNDS)
        return self._trust * np.where(is_entry, as_entry, as_prose)


class _LinearModel(NamedTuple):
    vector: Numbers
    signs: dict[str, float]

    def predict(self, vector: NDArray[np.float32], signs: Mapping[str, float]) -> float:
        by_signs = sum(value * self.signs.get(sign, 0) for sign, value in signs.items())
        return float(self.vector @ vector) + by_signs


class _Features:
    """Pages as rows: their vectors, and a sparse column for each sign."""

    def __init__(self, pages: Sequence[PageEvidence]) -> None:
        vectors = np.array(list(map(_vector, pages)), np.float32)
        self._vectors = vectors.reshape(len(pages), EVIDENCE_VECTOR_SIZE)
        columns: dict[str, dict[int, float]] = defaultdict(dict)
        for row, page in enumerate(pages):
            for sign, value in page.signs.items():
                columns[sign][row] = value
        self._columns = {
            sign: (np.array(list(column)), np.array(list(column.values()), np.float32))
            for sign, column in columns.items()
        }

    def kernel(self) -> NDArray[np.float32]:
        kernel = self._vectors @ self._vectors.T
        for rows, values in self._columns.values():
            kernel[rows[:, None], rows] += np.outer(values, values)
        return kernel

    def likeness(self, page: PageEvidence) -> NDArray[np.float32]:
        return self._vectors @ _vector(page)

    def combined(self, duals: Numbers) -> _LinearModel:
        signs = {sign: float(duals[rows] @ each) for sign, (rows, each) in self._columns.items()}
        return _LinearModel(duals @ self._vectors, signs)


def _inverse(matrix: NDArray[np.float32]) -> NDArray[Any]:
    """Of a symmetric, positive matrix. SciPy is four times as quick, but slow to import."""
    if len(matrix) < _WORTH_SCIPY:
        return np.linalg.inv(matrix)
    from scipy.linalg.lapack import spotrf, spotri

    upper = spotri(spotrf(matrix)[0])[0]
    inverse: NDArray[Any] = upper + np.triu(upper, 1).T
    return inverse


def _site_genres(pages: Sequence[PageEvidence]) -> dict[str, bool]:
    """Whether a site's pages are entries, for the sites that are mostly of one genre."""
    sites = defaultdict(list)
    for page in pages:
        sites[page.site].append(page.is_entry)
    shares = {site: np.mean(own) for site, own in sites.items() if len(own) >= _MIN_SITE_PAGES}
    return {site: bool(s > 0.5) for site, s in shares.items() if max(s, 1 - s) >= _MOSTLY}


def _vector(page: PageEvidence) -> NDArray[np.float32]:
    return np.divide(np.frombuffer(page.vector, np.int8), EVIDENCE_VECTOR_SCALE, dtype=np.float32)


def _chance(odds: Numbers) -> Numbers:
    return (1 + np.tanh(odds / 2)) / 2
