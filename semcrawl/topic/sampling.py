"""Samples that an edit of the ontology seldom changes."""

import hashlib
from collections.abc import Callable, Iterable
from typing import TypeVar

Item = TypeVar("Item")


def stable_sample(items: Iterable[Item], most: int, name: Callable[[Item], str]) -> list[Item]:
    """Those whose names have the least hashes. One more item displaces one at most."""

    def rank(item: Item) -> bytes:
        return hashlib.blake2b(name(item).encode(errors="replace"), digest_size=8).digest()

    return sorted(items, key=rank)[:most]
