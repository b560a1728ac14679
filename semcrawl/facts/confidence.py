"""How likely a passage is to state a fact: a logistic regression on its signs.

`python benchmarks/facts.py --fit` gives the weights.
"""

import math
from collections.abc import Mapping

MIN_CONFIDENCE = 0.4

WEIGHTS = {
    "state": 2.09,
    "row": 2.01,
    "stated_apart": 1.81,
    "under_heading": 1.54,
    "prominence": 1.39,
    "stated": 1.16,
    "keyword_between": 1.15,
    "from_title": 0.38,
    "preposition": 0.38,
    "adjacent": 0.31,
    "in_title": 0.20,
    "sentence_before": -0.09,
    "keyword_in_sentence": -0.22,
    "distance": -0.33,
    "from_heading": -0.33,
    "modifier": -0.40,
    "other_stated": -0.41,
    "contrary": -0.50,
    "clause_between": -0.58,
    "hedge": -0.66,
    "rival_between": -0.85,
    "negation": -1.01,
    "stray_item": -1.01,
    "together": -1.53,
    "apart": -2.13,
}


def confidence(signs: Mapping[str, float], weights: Mapping[str, float] = WEIGHTS) -> float:
    odds = sum(weights.get(name, 0) * value for name, value in signs.items() if value)
    return 1 / (1 + math.exp(-odds))
