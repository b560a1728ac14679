"""The recognizer's network: hashed embeddings, four convolutions, and a classifier of moves."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.float32]

WIDTH = 96
CONVOLUTIONS = 4

_TRAITS = 4


class EntityNetwork:
    def __init__(self, weights: Mapping[str, Any], moves: Sequence[str], convolutions: Any) -> None:
        """`convolutions` is a session of onnxruntime."""
        self._convolutions = convolutions
        self._tables = [weights[f"hashembed{n}.E"] for n in range(_TRAITS)]
        self._seeds = np.array([weights[f"hashembed{n}.seed"] for n in range(_TRAITS)], np.uint64)
        self._maps = weights["maxout0.W"].transpose(1, 2, 0).copy()
        self._biases = weights["maxout0.b"].T[:, None].copy()
        self._gain, self._shift = weights["layernorm0.G"], weights["layernorm0.b"]
        # A move depends on three tokens: the next one, and the first and last of an open entity.
        lower = weights["precomputable_affine0.W"].transpose(0, 3, 2, 1).reshape(3, -1, 128)
        self._lower = weights["linear0.W"].T @ lower
        offsets = weights["linear0.b"] @ lower
        bias = weights["precomputable_affine0.b"].T.ravel()
        absent = weights["precomputable_affine0.pad"][0].transpose(0, 2, 1).reshape(3, -1)
        self._outside_bias = bias + offsets[0] + absent[1] + absent[2]
        self._inside_bias = bias + offsets.sum(axis=0)
        self._upper, self._upper_bias = weights["linear1.W"].T.copy(), weights["linear1.b"]
        self._labels = [move[2:] for move in moves]
        self._kinds = np.array([move[0] for move in moves])  # Begin, In, Last, Unit or Out
        self._barred_outside = np.array([move[0] in "IL" or move == "U-" for move in moves])
        self._go_on, self._end = (
            np.array([moves.index(kind + move[1:]) if move[0] == "B" else 0 for move in moves])
            for kind in "IL"
        )

    def embed(self, traits: NDArray[np.uint64]) -> Rows:
        """A row for each token, whatever is around it."""
        keys = _hash_keys(traits, self._seeds)
        sums = [table[keys[:, n] % len(table)].sum(axis=1) for n, table in enumerate(self._tables)]
        best: Rows = (np.hstack(sums) @ self._maps + self._biases).max(axis=0)
        best -= best.mean(axis=1, keepdims=True)
        best *= (np.vecdot(best, best)[:, None] / WIDTH + 1e-8) ** -0.5
        best *= self._gain
        best += self._shift
        return best

    def entities(
        self, embedded: Rows, is_space: NDArray[np.bool_], ends_line: NDArray[np.bool_]
    ) -> Iterator[tuple[int, int, str]]:
        """The first and last token and the label of each, as spaCy's greedy parser finds them.

        That parser takes a token at a time. But outside an entity a move depends on the next token
        alone, so every possible beginning is found at once, and all are followed side by side.
        """
        rows = self._in_context(embedded)
        as_next = rows @ self._lower[0]
        scores = self._move_scores(as_next + self._outside_bias)
        scores[:, self._barred_outside] = -np.inf
        scores[np.ix_(ends_line, self._kinds == "B")] = -np.inf
        moves = scores.argmax(axis=1)
        firsts = np.flatnonzero((self._kinds[moves] != "O") & ~is_space)
        moves, lasts = moves[firsts], firsts.copy()
        as_first = rows[firsts] @ self._lower[1] + self._inside_bias
        unended = np.flatnonzero(self._kinds[moves] == "B")
        while len(unended):
            latest, each = lasts[unended], np.arange(len(unended))
            state = as_next[latest + 1] + as_first[unended] + rows[latest] @ self._lower[2]
            scores, begun = self._move_scores(state), moves[unended]
            goes_on = scores[each, self._go_on[begun]] >= scores[each, self._end[begun]]
            lasts[unended] += 1
            unended = unended[goes_on & ~ends_line[latest + 1]]
        reached = -1
        for first, last, move in zip(firsts.tolist(), lasts.tolist(), moves.tolist(), strict=True):
            if first > reached:
                reached = last
                yield first, last, self._labels[move]

    def _in_context(self, embedded: Rows) -> Rows:
        rows = np.zeros((len(embedded) + 2 * CONVOLUTIONS, WIDTH), np.float32)
        rows[CONVOLUTIONS:-CONVOLUTIONS] = embedded
        convolved: Rows = self._convolutions.run(None, {"rows0": rows})[0]
        return convolved[CONVOLUTIONS:-CONVOLUTIONS]

    def _move_scores(self, state: Rows) -> Rows:
        half = len(self._upper)
        scores: Rows = np.maximum(state[:, :half], state[:, half:]) @ self._upper
        return scores + self._upper_bias


def _hash_keys(ids: NDArray[np.uint64], seeds: NDArray[np.uint64]) -> NDArray[np.uint32]:
    """Four 32-bit keys for each id, by Thinc's variant of MurmurHash3."""
    low = ids * 0x87C37B91114253D5
    low = (((low << 31 | low >> 33) * 0x4CF5AD432745937F) ^ seeds ^ 8) + (seeds ^ 8)
    halves = np.stack([low, low + (seeds ^ 8)], axis=-1)
    for multiplier in (0xFF51AFD7ED558CCD, 0xC4CEB9FE1A85EC53, 1):
        halves = (halves ^ halves >> 33) * multiplier
    halves[..., 0] += halves[..., 1]
    halves[..., 1] += halves[..., 0]
    return halves.view(np.uint32)
