"""Log-odds and scores."""

import math

RELEVANT = 0.5

_SURE = 4.0  # log-odds; higher ones are eased, so that the best pages' scores still differ


def to_score(odds: float) -> float:
    eased = odds if odds < _SURE else _SURE + math.log1p(odds - _SURE)
    return round((1 + math.tanh(eased / 2)) / 2, 4)


def below(ceiling: float, odds: float) -> float:
    """The log-odds of a chance that is scaled down to `ceiling` at the most."""
    if ceiling >= 1:
        return odds
    chance = max(1e-9, ceiling * (1 + math.tanh(odds / 2)) / 2)
    return math.log(chance / (1 - chance))
