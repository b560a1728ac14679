"""The verdict's second step: what the crawl's other pages, and the user's marks, say of a page.

A page is pulled towards the verdicts of the pages like it, by two ridge regressions that leave the
page itself out. One, on its embeddings and signs, gathers the topic's pages. The other, on the
crawl's themes, then parts them from their neighbours. Its own evidence always stays in the sum,
and the pull is bounded, so the topic can't drift. No page is assumed irrelevant, so a crawl may be
all relevant or hardly at all.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import repeat
from operator import mul
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semcrawl.records import EVIDENCE_VECTOR_SCALE, EVIDENCE_VECTOR_SIZE, PageEvidence
from semcrawl.topic.scoring.themes import MAX_THEMES, Themes

MAX_TRAINING_PAGES = 2000  # the cost of training grows as the cube of this
MAX_TRAINING_MARKS = 1000

Numbers = NDArray[np.float64]
Level = Numbers | float  # of each page, or of one

# Chosen as docs/development/verdict.md tells. Gains, bounds and pulls are in log-odds.
_RIDGE, _THEME_RIDGE = 1.0, 2.0
_ROUNDS = 14
_ROUNDS_WITHOUT_THEMES = 7  # themes side with the majority, so the topic must be gathered first
_HALF_TRUST = 50  # pages
_HALF_THEME_TRUST = 28  # about the number of pages of the rarer verdict
# The chance that the pages like a page must have to pull it up, as the crawl's relevant share
# goes from none to all.
_LOW_BAR, _HIGH_BAR = 0.335, 0.55
# As the relevant share goes from one of these to the other, prose's greatest pull falls by the
# caution times what the page's familiarity lacks. That of a typical page is 1.
_CAUTIOUS_SHARES = 0.4, 0.65
_CAUTION, _FULL_FAMILIARITY = 14.0, 1.15
_LONE_MARK_GAIN, _AGREEING_MARK_GAIN = 3.0, 40.0
_MARK_RIDGE = 1.0
_MARK_THEME_SHARE = 0.5  # of how alike a page is to a marked one
_MOSTLY = 0.75  # of a site's pages
_MIN_SITE_PAGES = 8
_RARE_SIGN = 24  # pages
_WORTH_SCIPY = 500  # pages


class _Pulling(NamedTuple):
    """How the pages of a genre are pulled."""

    gain: float
    offset: float
    bounds: tuple[float, float]  # without themes
    theme_gain: float
    theme_bar: float
    theme_bounds: tuple[float, float]  # of the whole pull


_PROSE = _Pulling(20.0, 0.0, (-2.0, 5.0), 45.0, 0.45, (-5.0, 6.0))
_ENTRY = _Pulling(4.8, -0.5, (-2.3, 1.7), 3.3, 0.34, (-2.3, 3.0))  # it leaves less in doubt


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
        self._themes = Themes([each.words for each in evidence])
        self._trust = _trust(len(pages), _HALF_TRUST)
        marked = [row for page, row in self._rows.items() if page in marks]
        answers = np.array([marks[page] for page in pages if page in marks], float)

        kernel, themes = self._features.kernel(), self._themes.of_pages
        of_marked = (1 - _MARK_THEME_SHARE) * kernel[:, marked]
        of_marked += _MARK_THEME_SHARE * themes @ themes[marked].T
        kernel[np.diag_indices_from(kernel)] += _RIDGE
        self._inverse = _inverse(kernel)
        constant, self._familiarities = self._regress(np.ones(len(pages)))
        duals = np.zeros(len(pages))
        duals[marked] = self._settle(marked, answers, of_marked)
        self._familiarity, self._peers = map(self._features.combined, (constant, self._duals))
        self._marks = self._features.combined((1 - _MARK_THEME_SHARE) * duals) if marked else None
        self._marked_themes = _MARK_THEME_SHARE * duals @ themes

    def odds(self, page: int, evidence: PageEvidence) -> float:
        """The log-odds that a page is relevant, whether or not it was trained on."""
        return evidence.odds + sum(self.shifts(page, evidence))

    def shifts(self, page: int, evidence: PageEvidence) -> Shifts:
        if evidence.veto:
            return Shifts()
        vector, signs = _unpacked(evidence.vector), evidence.signs
        if self._pages.get(page) == evidence:
            themes, pull = self._themes.of_pages[self._rows[page]], self._pulls[self._rows[page]]
        else:
            themes, pull = self._themes.of(evidence.words), 0
            if not evidence.is_final:
                pull = self._pull(
                    _ENTRY if self._is_entry(evidence) else _PROSE,
                    self._peers.predict(vector, signs),
                    self._familiarity.predict(vector, signs),
                    float(themes @ self._theme_weights),
                )
        taught = self._marks and self._marks.predict(vector, signs) + themes @ self._marked_themes
        return Shifts(self._own_odds(evidence) - evidence.odds, float(pull), float(taught or 0))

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

    def _settle(self, marked: list[int], answers: Numbers, of_marked: NDArray[Any]) -> Numbers:
        """Some rounds of self-training, from the pages' own log-odds. Gives the marks' duals.

        `of_marked` has each page's likeness to each marked one. Marks teach what the verdict gets
        wrong without them, so those that agree with it change little.
        """
        evidence = self._pages.values()
        own = np.array([self._own_odds(each) for each in evidence])
        is_entry = np.array([self._is_entry(each) for each in evidence], bool)
        is_open = np.array([not each.veto for each in evidence], bool)
        is_free = is_open & np.array([not each.is_final for each in evidence], bool)
        theme_bars = np.where(is_entry, _ENTRY.theme_bar, _PROSE.theme_bar)
        themes = _ThemeRegression(self._themes.of_pages)
        has_themes = self._themes.of_pages.any(axis=1)
        among_marked = np.linalg.inv(of_marked[marked] + _MARK_RIDGE * np.eye(len(marked)))
        self._pulls, mark_duals = np.zeros(len(own)), np.zeros(len(marked))
        for done in range(_ROUNDS):
            chances = _chance(own + self._pulls + is_open * (of_marked @ mark_duals))
            chances[marked] = answers
            self._share = float(chances.sum()) / max(1, len(chances))
            bar = _LOW_BAR + (_HIGH_BAR - _LOW_BAR) * self._share**3
            self._duals, levels = self._regress(chances - bar)
            # Themes can part only a crawl that has enough pages of either kind in their language.
            wanted, count = float(chances[has_themes].sum()), int(has_themes.sum())
            trust = _trust(wanted * (1 - wanted / max(1, count)), _HALF_THEME_TRUST)
            trust *= done >= _ROUNDS_WITHOUT_THEMES
            self._theme_weights, by_themes = themes.fit(trust * (chances - theme_bars))
            as_entry, as_prose = (
                self._pull(genre, levels, self._familiarities, by_themes)
                for genre in (_ENTRY, _PROSE)
            )
            self._pulls = is_free * np.where(is_entry, as_entry, as_prose)
            errors = answers - _chance(own + self._pulls)[marked]
            mark_duals = (mark_duals + _lessons(among_marked, errors)) / 2  # lest they swing
        return mark_duals

    def _regress(self, targets: Numbers) -> tuple[Numbers, Numbers]:
        """The dual weights, and what the other pages predict for each page."""
        duals = self._inverse @ targets.astype(np.float32)
        return duals, targets - duals / self._inverse.diagonal()

    def _is_entry(self, evidence: PageEvidence) -> bool:
        return self._genres.get(evidence.site, evidence.is_entry)

    def _own_odds(self, evidence: PageEvidence) -> float:
        return evidence.entry_odds if self._is_entry(evidence) else evidence.prose_odds

    def _pull(self, genre: _Pulling, level: Level, familiarity: Level, by_themes: Level) -> Any:
        """A mostly relevant crawl has not seen what else its sites hold, and would pass it all.

        So there prose gains less, and least if it is unlike the other pages.
        """
        least, most = genre.theme_bounds
        ceiling: Level = most
        if genre is _PROSE:
            low, high = _CAUTIOUS_SHARES
            caution = _CAUTION * _clip((self._share - low) / (high - low), 0, 1)
            ceiling = _clip(most - caution * (_FULL_FAMILIARITY - familiarity), 0, most)
        pull = self._trust * _clip(genre.gain * level + genre.offset, *genre.bounds)
        return _clip(pull + genre.theme_gain * by_themes, least, ceiling)


class _ThemeRegression:
    def __init__(self, themes: NDArray[np.float32]) -> None:
        self._themes = themes.astype(float)
        ridge = _THEME_RIDGE * np.eye(MAX_THEMES)
        self._solver = np.linalg.inv(self._themes.T @ self._themes + ridge) @ self._themes.T
        self._leverages = (self._themes * self._solver.T).sum(axis=1)

    def fit(self, targets: Numbers) -> tuple[Numbers, Numbers]:
        """The themes' weights, and what the other pages predict for each page."""
        weights = self._solver @ targets
        return weights, (self._themes @ weights - self._leverages * targets) / (1 - self._leverages)


class _LinearModel(NamedTuple):
    vector: NDArray[np.float32]
    signs: dict[str, float]

    def predict(self, vector: NDArray[np.float32], signs: Mapping[str, float]) -> float:
        by_signs: float = sum(map(mul, signs.values(), map(self.signs.get, signs, repeat(0))))
        return float(self.vector @ vector) + by_signs


class _Features:
    """Pages as rows: their vectors, and a sparse column for each sign."""

    def __init__(self, pages: Sequence[PageEvidence]) -> None:
        vectors = _unpacked(b"".join(page.vector for page in pages))
        self._vectors = vectors.reshape(len(pages), EVIDENCE_VECTOR_SIZE)
        self._signs: dict[str, int] = {}
        columns = [self._signs.setdefault(s, len(self._signs)) for p in pages for s in p.signs]
        self._columns = np.array(columns, int)
        self._rows = np.repeat(np.arange(len(pages)), [len(page.signs) for page in pages])
        self._values = np.array([v for page in pages for v in page.signs.values()], np.float32)

    def kernel(self) -> NDArray[np.float32]:
        """The pairs of pages that share a rare sign are listed. A common sign joins the vectors."""
        counts = np.bincount(self._columns)
        is_common = counts[self._columns] > _RARE_SIGN
        common, places = np.unique(self._columns[is_common], return_inverse=True)
        dense = np.pad(self._vectors, ((0, 0), (len(common), 0)))
        dense[self._rows[is_common], places] = self._values[is_common]
        kernel = dense @ dense.T
        by_sign = np.argsort(self._columns, kind="stable")
        for count in range(1, _RARE_SIGN + 1):
            cells = by_sign[counts[self._columns[by_sign]] == count].reshape(-1, count, 1)
            rows, values = self._rows[cells], self._values[cells]
            np.add.at(kernel, (rows, rows.swapaxes(1, 2)), values * values.swapaxes(1, 2))
        return kernel

    def likeness(self, page: PageEvidence) -> NDArray[np.float32]:
        return self._vectors @ _unpacked(page.vector)

    def combined(self, duals: Numbers) -> _LinearModel:
        weights = np.bincount(self._columns, duals[self._rows] * self._values).tolist()
        vector = duals.astype(np.float32) @ self._vectors
        return _LinearModel(vector, dict(zip(self._signs, weights, strict=True)))


def _inverse(matrix: NDArray[np.float32]) -> NDArray[Any]:
    """Of a symmetric, positive matrix, which it may overwrite. SciPy is quick, but slow to load."""
    if len(matrix) < _WORTH_SCIPY:
        return np.linalg.inv(matrix)
    from scipy.linalg.lapack import spotrf, spotri

    half = spotri(spotrf(matrix.T, overwrite_a=True)[0], overwrite_c=True)[0]
    inverse: NDArray[Any] = half + half.T
    inverse[np.diag_indices_from(inverse)] /= 2
    return inverse


def _lessons(inverse: Numbers, errors: Numbers) -> Numbers:
    """The marks' duals. A lone correction may be an exception, but several alike are a rule."""
    foreseen = errors - inverse @ errors / inverse.diagonal()  # from the other marks
    agreement = np.clip(foreseen * np.sign(errors), 0, 1)
    duals: Numbers = inverse @ (errors * (_LONE_MARK_GAIN + _AGREEING_MARK_GAIN * agreement**3))
    return duals


def _site_genres(pages: Sequence[PageEvidence]) -> dict[str, bool]:
    """Whether a site's pages are entries, for the sites that are mostly of one genre."""
    sites = defaultdict(list)
    for page in pages:
        sites[page.site].append(page.is_entry)
    shares = {site: np.mean(own) for site, own in sites.items() if len(own) >= _MIN_SITE_PAGES}
    return {site: bool(s > 0.5) for site, s in shares.items() if max(s, 1 - s) >= _MOSTLY}


def _unpacked(vector: bytes) -> NDArray[np.float32]:
    return np.divide(np.frombuffer(vector, np.int8), EVIDENCE_VECTOR_SCALE, dtype=np.float32)


def _trust(pages: float, half: float) -> float:
    return pages**2 / (pages**2 + half**2)


def _clip(value: Any, low: Any, high: Any) -> Any:
    """NumPy takes twenty times as long over one number."""
    return min(max(value, low), high) if isinstance(value, float) else np.clip(value, low, high)


def _chance(odds: Numbers) -> Numbers:
    return (1 + np.tanh(odds / 2)) / 2
