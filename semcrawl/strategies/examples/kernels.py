"""Rows of named features as TF-IDF vectors, and ridge regression over a few hundred of them."""

import zlib
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from semcrawl.language.embeddings import unit

Floats = NDArray[Any]
Part = bytes  # 32-bit columns, one for each time that a feature occurs

NOTHING: Part = b""

_COLUMNS = 1 << 17
_BIAS = 0.3  # added to the kernel, so that a model needs no separate intercept


def part(kind: str, names: Iterable[str]) -> Part:
    """Names are hashed, so that a long crawl's vocabulary takes no memory."""
    return b"".join([_column(kind, name) for name in names])


@lru_cache(1 << 16)
def _column(kind: str, name: str) -> bytes:
    column = zlib.crc32(f"{kind} {name}".encode("utf-8", "replace")) % _COLUMNS
    return column.to_bytes(4, "little")


class Row(NamedTuple):
    parts: Sequence[Part]
    vectors: Floats  # embeddings, a row each


class Weights(NamedTuple):
    """A linear model of rows."""

    named: Floats
    embedded: Floats
    bias: float


class Ridge:
    """Each part of a row, and each embedding, is scaled to its share of the kernel."""

    def __init__(
        self,
        rows: Sequence[Row],
        noise: Floats,
        part_shares: Sequence[float],
        vector_shares: Sequence[float],
    ) -> None:
        """A row's noise says how little its target is trusted."""
        total = sum(part_shares) + sum(vector_shares)
        self._part_lengths = np.sqrt(np.array(part_shares) / total)
        self._vector_lengths = np.sqrt(np.array(vector_shares, np.float32) / total)[:, None]
        groups, columns, amounts = _entries(rows)
        self._size, self._holders = len(rows), np.bincount(columns, minlength=_COLUMNS)
        self._mean = np.mean([row.vectors for row in rows], axis=0)
        values, self._embedded = self._scaled(groups, columns, amounts), self._centred(rows)
        ends = np.searchsorted(groups, np.arange(len(rows) + 1) * len(part_shares))
        self._named = csr_array((values, columns, ends), shape=(len(rows), _COLUMNS))
        kernel = (self._named @ self._named.T).toarray() + self._embedded @ self._embedded.T
        self._inverse = np.linalg.inv(kernel + _BIAS + np.diag(noise))

    def left_out(self, targets: Floats) -> Floats:
        """What each row is predicted to be by all the others."""
        predicted: Floats = targets - self._inverse @ targets / self._inverse.diagonal()
        return predicted

    def fit(self, targets: Floats) -> Weights:
        amounts = (self._inverse @ targets).astype(np.float32)
        return Weights(amounts @ self._named, amounts @ self._embedded, _BIAS * amounts.sum())

    def predict(self, rows: Sequence[Row], models: Sequence[Weights]) -> list[Floats]:
        groups, columns, amounts = _entries(rows)
        values, embedded = self._scaled(groups, columns, amounts), self._centred(rows)
        owners = groups // len(self._part_lengths)
        return [
            np.bincount(owners, values * model.named[columns], len(rows))
            + embedded @ model.embedded
            + model.bias
            for model in models
        ]

    def _scaled(self, groups: Floats, columns: Floats, amounts: Floats) -> Floats:
        values: Floats = amounts * np.log1p(self._size / (1 + self._holders[columns]))
        lengths = np.sqrt(np.bincount(groups, values**2))
        values *= self._part_lengths[groups % len(self._part_lengths)] / lengths[groups]
        return values

    def _centred(self, rows: Sequence[Row]) -> Floats:
        vectors = np.array([row.vectors for row in rows]) - self._mean
        return (unit(vectors) * self._vector_lengths).reshape(len(rows), -1)


def _entries(rows: Sequence[Row]) -> tuple[Floats, Floats, Floats]:
    """For each distinct feature of each part: the part's number, the column, and its amount."""
    parts = [each for row in rows for each in row.parts]
    groups = np.repeat(np.arange(len(parts), dtype=np.int64), [len(each) // 4 for each in parts])
    keys = groups * _COLUMNS + np.frombuffer(b"".join(parts), "<i4")
    distinct, counts = np.unique(keys, return_counts=True)
    return distinct // _COLUMNS, distinct % _COLUMNS, 1 + np.log(counts)
