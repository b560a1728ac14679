"""How likely a passage is to state a fact: a logistic regression on its signs.

`python benchmarks/facts.py --fit` gives the weights.
"""

import math
from collections.abc import Mapping

MIN_CONFIDENCE = 0.44

WEIGHTS = {
    "row": 1.98,
    "state": 1.69,
    "stated_apart": 1.65,
    "under_heading": 1.40,
    "stated": 1.09,
    "prominence": 1.05,
    "keyword_between": 1.04,
    "from_title": 0.45,
    "in_title": 0.36,
    "preposition": 0.33,
    "adjacent": 0.32,
    "sentence_before": -0.11,
    "keyword_in_sentence": -0.20,
    "distance": -0.31,
    "other_stated": -0.31,
    "from_heading": -0.37,
    "modifier": -0.40,
    "contrary": -0.41,
    "many_pairs": -0.50,
    "outdone": -0.55,
    "clause_between": -0.59,
    "hedge": -0.64,
    "rival_between": -0.80,
    "together": -0.97,
    "negation": -0.98,
    "stray_item": -1.14,
    "apart": -1.72,
}


def confidence(signs: Mapping[str, float], weights: Mapping[str, float] = WEIGHTS) -> float:
    odds = sum(weights.get(name, 0) * value for name, value in signs.items() if value)
    return 1 / (1 + math.exp(-odds))
