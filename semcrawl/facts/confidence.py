"""How likely a passage is to state a fact: a logistic regression on its signs.

`python benchmarks/facts.py --fit` gives the weights.
"""

import math
from collections.abc import Mapping

MIN_CONFIDENCE = 0.4

WEIGHTS = {
    "state": 2.15,
    "row": 2.14,
    "under_heading": 1.84,
    "stated_apart": 1.72,
    "prominence": 1.44,
    "stated": 1.25,
    "keyword_between": 1.11,
    "from_title": 0.91,
    "preposition": 0.42,
    "adjacent": 0.27,
    "in_title": 0.25,
    "sentence_before": 0.14,
    "keyword_in_sentence": -0.06,
    "other_stated": -0.31,
    "distance": -0.34,
    "modifier": -0.36,
    "contrary": -0.43,
    "clause_between": -0.57,
    "hedge": -0.66,
    "negation": -0.78,
    "rival_between": -0.94,
    "together": -1.65,
    "stray_item": -1.65,
    "apart": -2.98,
}


def confidence(signs: Mapping[str, float], weights: Mapping[str, float] = WEIGHTS) -> float:
    odds = sum(weights.get(name, 0) * value for name, value in signs.items() if value)
    return 1 / (1 + math.exp(-odds))
