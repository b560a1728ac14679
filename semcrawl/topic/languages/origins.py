"""A mention by a name that the ontology doesn't give in the page's language is less sure."""

from collections.abc import Container

from semcrawl.topic.lexicon import Method
from semcrawl.topic.linking.mentions import SenseCandidate

_TRUST = {Method.TRANSLATION: 0.7, Method.COMPOUND: 0.85}


def with_origins(candidates: list[SenseCandidate], guessed: Container[int]) -> list[SenseCandidate]:
    """`guessed` has the concepts whose names in this language are all the model's."""
    return [
        each._replace(method=method, confidence=each.confidence * _TRUST[method])
        if (method := Method.TRANSLATION if each.node in guessed else each.method) in _TRUST
        else each
        for each in candidates
    ]
