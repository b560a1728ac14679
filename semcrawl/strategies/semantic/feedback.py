"""Pseudo-relevance feedback: the links on relevant pages show the topic in a site's own words.

Those that look like the topic pull towards their neighbours in meaning, which the ontology may
lack. All of them together show what any page links to, such as countries and years. The links
that were followed and rewarded show which of the topic's parts the site covers.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from semcrawl.records import LINK_VECTOR_SCALE, LINK_VECTOR_SIZE, Link
from semcrawl.strategies.semantic.online import Array, decode, encode

_TOPICAL = 3  # standard deviations
# For topical, all and rewarded links: how many blank ones are imagined, and the feature's scale.
_IMAGINED_LINKS = np.array([[10], [50], [3]], np.float32)
_SCALES = np.array([[10], [20], [8]], np.float32)
CENTRES = len(_SCALES)


class LinkFeedback:
    def __init__(self) -> None:
        self._sums = np.zeros((CENTRES, LINK_VECTOR_SIZE + 1), np.float32)  # the last one counts
        self._followed: set[int] = set()  # hashes of links' vectors

    def add(self, links: Sequence[Link], score: float) -> None:
        if own := [link for link in links if link.in_main_text and link.vector]:
            similarities = np.array([link.topic_similarity for link in own], np.float32)
            weights = np.full((2, len(own)), score, np.float32)
            weights[0] /= 1 + np.exp(_TOPICAL - similarities)
            self._sums[:2, :-1] += weights @ unpack([link.vector for link in own])
            self._sums[:2, -1] += weights.sum(axis=1)

    def follow(self, vector: bytes) -> bool:
        """True if no link with these words was followed before. Only then does a reward count.

        Else "read more" would become the centre, be followed for that, and draw it further.
        """
        count = len(self._followed)
        self._followed.add(hash(vector))
        return len(self._followed) > count

    def reward(self, vector: bytes, reward: float, times: int = 1) -> None:
        self._sums[2, :-1] += times * reward * unpack([vector])[0]
        self._sums[2, -1] += times * reward

    def forget_rewards(self) -> None:
        self._sums[2] = 0
        self._followed.clear()

    def centres(self) -> Array:
        return self._sums[:, :-1] * (_SCALES / (self._sums[:, -1:] + _IMAGINED_LINKS))

    def state(self) -> dict[str, Any]:
        return {"feedback": encode(self._sums)}

    def restore(self, state: dict[str, Any]) -> None:
        saved = decode(state.get("feedback", ""))  # format 1 has none
        self._sums.flat[: len(saved)] = saved


def unpack(vectors: Sequence[bytes]) -> Array:
    """A row for each, of zeros for one that is empty."""
    packed = b"".join([vector or bytes(LINK_VECTOR_SIZE) for vector in vectors])
    rows = np.frombuffer(packed, np.int8).reshape(-1, LINK_VECTOR_SIZE)
    return np.multiply(rows, 1 / LINK_VECTOR_SCALE, dtype=np.float32)
