"""The themes of a crawl: the words that its pages use together, by latent semantic analysis.

An embedding knows what words mean anywhere. Themes know what they go with here, such as the
names of teams with a match report, and so tell a subject from its neighbours.
"""

import zlib
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from semcrawl.language.words import FUNCTION_WORDS, bag_words

MAX_THEMES = 16
MAX_WORDS = 480  # of a page
MIN_PAGES = 50  # fewer have no themes

_SAMPLE_LENGTH = 10_000
_LANGUAGE_BYTES = 4
_HASHES = 1 << 16
_COUNTED_WORD = np.dtype([("hash", "<u2"), ("count", "<u2")])
_ITERATIONS = 8
_FEW_WORDS = 2.0  # the length in themes of a page that shares only a handful with the others


def pack_words(text: str, language: str) -> bytes:
    """The language's code, and then the text's most frequent words as hashes with counts."""
    counts = Counter(bag_words(text[:_SAMPLE_LENGTH], 3))
    for word in FUNCTION_WORDS.intersection(counts):
        del counts[word]
    kept = sorted(counts, key=counts.__getitem__, reverse=True)[:MAX_WORDS]
    words = np.empty(len(kept), _COUNTED_WORD)
    words["hash"] = [zlib.crc32(word.encode()) % _HASHES for word in kept]
    words["count"] = [counts[word] for word in kept]
    return language.encode()[:_LANGUAGE_BYTES].ljust(_LANGUAGE_BYTES) + words.tobytes()


class Themes:
    """Found from pages' packed words. `of_pages` has a row for each of those pages.

    Only the commonest language has themes. Any other would be one theme, whatever its pages say.
    """

    def __init__(self, pages: Sequence[bytes]) -> None:
        languages = Counter(page[:_LANGUAGE_BYTES] for page in pages if page)
        self._language = max(sorted(languages), key=languages.__getitem__, default=b"")
        self._by_hash = np.zeros((_HASHES, MAX_THEMES), np.float32)
        self.of_pages = np.zeros((len(pages), MAX_THEMES), np.float32)
        if languages[self._language] >= MIN_PAGES:
            self._analyse(list(map(self._words, pages)))

    def of(self, page: bytes) -> NDArray[np.float32]:
        """Of about unit length, unless it has few words in common with the crawl."""
        hashes, weights = _unpack(self._words(page))
        return _normalised(weights @ self._by_hash.take(hashes, axis=0))

    def _words(self, page: bytes) -> bytes:
        return page[_LANGUAGE_BYTES:] if page[:_LANGUAGE_BYTES] == self._language else b""

    def _analyse(self, pages: Sequence[bytes]) -> None:
        """A truncated SVD of TF-IDF, by subspace iteration."""
        from scipy.sparse import csr_array

        hashes, weights = _unpack(b"".join(pages))
        frequencies = np.bincount(hashes, minlength=_HASHES)
        shared = np.flatnonzero(frequencies > 1)
        rarity = (1 + np.log((1 + len(pages)) / (1 + frequencies))).astype(np.float32)
        starts = np.cumsum([0, *map(len, pages)]) // _COUNTED_WORD.itemsize
        shape = len(pages), _HASHES
        rows = csr_array((weights * rarity[hashes], hashes, starts), shape)[:, shared]
        scale = 1 / np.sqrt(rows.power(2).sum(axis=1) + _FEW_WORDS**2)[:, None]
        # A word starts the same whatever the others are, or one more page would stir every theme.
        basis = np.random.default_rng(0).standard_normal(self._by_hash.shape, np.float32)[shared]
        for _ in range(_ITERATIONS):
            basis = rows.T @ (scale * np.linalg.qr(scale * (rows @ basis))[0])
        basis = np.linalg.qr(basis)[0]
        self._by_hash[shared, : basis.shape[1]] = rarity[shared, None] * basis
        self.of_pages[:, : basis.shape[1]] = _normalised(rows @ basis)


def _unpack(packed: bytes) -> tuple[NDArray[np.uint16], NDArray[np.float32]]:
    words = np.frombuffer(packed, _COUNTED_WORD)
    return words["hash"], 1 + np.log(words["count"], dtype=np.float32)


def _normalised(points: NDArray[np.float32]) -> NDArray[np.float32]:
    lengths: NDArray[np.float32] = np.sqrt((points**2).sum(axis=-1, keepdims=True) + _FEW_WORDS**2)
    return points / lengths
