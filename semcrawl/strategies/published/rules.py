"""Subgroup discovery: conjunctions of facts that hold unusually often for relevant links."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np

_MAX_FACTS = 300
_MAX_ROUNDS = 20
_MAX_RULE_LENGTH = 3
_BEAM = 3
_MIN_SUPPORT = 2.5  # relevant pages, of which one reached by several links may count in part
_MIN_CONFIDENCE = 0.5
_COVERED = 0.3  # what is left of a relevant link's weight each time that a rule covers it


class Rule(NamedTuple):
    confidence: float
    body: frozenset[str]


def discover_rules(
    facts: Sequence[Collection[str]], labels: Sequence[bool], weights: Sequence[float]
) -> list[Rule]:
    """Those with enough support and confidence, the most confident first."""
    counts = Counter(fact for own, good in zip(facts, labels, strict=True) if good for fact in own)
    common = sorted(counts, key=lambda fact: (-counts[fact], fact))[:_MAX_FACTS]
    holds = np.array([[fact in own for own in facts] for fact in common], np.float32)
    holds = holds.reshape(len(common), len(facts))
    classes, shares = np.array(labels), np.array(weights, np.float32)
    least = min(_MIN_CONFIDENCE, np.average(classes, weights=shares))
    left, rules = shares.copy(), {}
    for _ in range(_MAX_ROUNDS):
        if not (found := _search(holds, classes, left, shares * classes)):
            break
        for body in found:
            covered = holds[list(body)].prod(axis=0) * shares
            confidence = float((covered @ classes + 1) / (covered.sum() + 2))  # Laplace's
            if confidence > least:
                rules[body] = Rule(confidence, frozenset(common[fact] for fact in body))
        left[holds[list(found[0])].all(axis=0) & classes] *= _COVERED
    return sorted(rules.values(), key=lambda rule: -rule.confidence)


def _search(holds: Any, classes: Any, weights: Any, support: Any) -> list[tuple[int, ...]]:
    """A beam search by weighted relative accuracy. Gives all that entered the beam, best first."""
    surplus = (weights * (classes - np.average(classes, weights=weights))).astype(np.float32)
    qualities: dict[tuple[int, ...], float] = {}
    beam: list[tuple[int, ...]] = [()]
    for _ in range(_MAX_RULE_LENGTH):
        longer = {}
        for body in beam:
            covered = holds[list(body)].prod(axis=0)
            quality = holds @ (covered * surplus)
            # A fact that excludes no irrelevant link can only make the rule worse.
            is_narrower = holds @ (covered * ~classes) < covered @ ~classes
            quality[(holds @ (covered * support) < _MIN_SUPPORT) | ~is_narrower] = 0
            for fact in np.argsort(-quality, kind="stable")[:_BEAM]:
                if quality[fact] > 1e-4:
                    longer[tuple(sorted((*body, int(fact))))] = float(quality[fact])
        beam = sorted(longer, key=lambda body: -longer[body])[:_BEAM]
        qualities |= {body: longer[body] for body in beam}
    return sorted(qualities, key=lambda body: -qualities[body])
