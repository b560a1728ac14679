"""The strategies, by the names that `--strategy` takes."""

from collections.abc import Callable

from semcrawl.errors import InputError
from semcrawl.strategies.base import Strategy
from semcrawl.strategies.baselines import BreadthFirst
from semcrawl.strategies.semantic import SemanticScorer

LONGEST_TUNNEL = 4

_STRATEGIES: dict[str, Callable[[], Strategy]] = {
    "semantic": lambda: Strategy(SemanticScorer(), LONGEST_TUNNEL),
    "breadth-first": lambda: Strategy(BreadthFirst()),
}


def make_strategy(name: str) -> Strategy:
    if name not in _STRATEGIES:
        raise InputError(f'There is no strategy "{name}". Choose from: {", ".join(_STRATEGIES)}.')
    return _STRATEGIES[name]()
