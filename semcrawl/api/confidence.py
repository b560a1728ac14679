"""Keeping only the mentions and facts that are sure enough."""

from collections.abc import Iterable
from typing import TypeVar

from semcrawl.errors import InputError
from semcrawl.records import Annotation, Claim, Mention

Found = TypeVar("Found", Annotation, Claim, Mention)


def checked_confidence(least: object) -> float:
    if isinstance(least, bool) or not isinstance(least, int | float) or not 0 <= least <= 1:
        raise InputError(f"A confidence is a number from 0 to 1, such as 0.8, not {least!r}.")
    return least


def at_least(least: float, found: Iterable[Found]) -> list[Found]:
    """One of unknown confidence is kept."""
    return [each for each in found if each.confidence is None or each.confidence >= least]
