"""Cuts labels short, yet so that they can be told apart."""

from collections import defaultdict
from collections.abc import Mapping
from os.path import commonprefix
from typing import TypeVar

Key = TypeVar("Key")

MAX_LENGTH = 24
_CONTEXT = 14  # characters that may stay before the first that differs


def short_labels(labels: Mapping[Key, str], start: int = 0) -> dict[Key, str]:
    """Those that begin alike lose their beginning instead of their end."""
    alike = defaultdict[str, dict[Key, str]](dict)
    for key, label in labels.items():
        text = "…" + label[start:] if start else label
        alike[text if len(text) <= MAX_LENGTH else text[: MAX_LENGTH - 1] + "…"][key] = label
    short: dict[Key, str] = {}
    for text, group in alike.items():
        shared = commonprefix(list(group.values()))
        if len(set(group.values())) == 1:
            short |= dict.fromkeys(group, text.replace(" …", "…"))
        else:
            earliest = len(shared) - _CONTEXT
            short |= short_labels(group, shared.find(" ", earliest) + 1 or earliest)
    return short
