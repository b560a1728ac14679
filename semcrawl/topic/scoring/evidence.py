"""What is kept of a page, so that it can be judged again beside the others with no analysis."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from semcrawl.language.embeddings import Vectors
from semcrawl.records import EVIDENCE_VECTOR_SCALE, EVIDENCE_VECTOR_SIZE, EntityKind, PageEvidence
from semcrawl.topic.linking.entities import Named
from semcrawl.topic.scoring.relevance import Relevance
from semcrawl.topic.topic import Topic

NAME, FILING, BRANCH = "name:", "filed:", "branch:"

MAX_SIGNS = 16  # of a kind
_LEAD_WEIGHT = 0.7  # beside the whole text's words, as are the next
_SIGN_WEIGHTS = {NAME: 0.4, FILING: 0.5, BRANCH: 0.42}


def page_evidence(
    topic: Topic,
    relevance: Relevance,
    site: str,
    words: bytes,
    vectors: tuple[Vectors, Vectors | None],
    named: Sequence[Named],
    filed: Iterable[str],
    has_embedding: bool,
) -> PageEvidence:
    """`vectors` are of the text's words and, if it was embedded, of its title and lead.

    Without an embedding, pages all look so alike that they would only pull each other to the mean.
    """
    whole, lead = vectors
    vector = np.zeros(EVIDENCE_VECTOR_SIZE)
    vector[: len(whole)] = whole
    if lead is not None:
        vector[len(whole) :] = _LEAD_WEIGHT * lead
    kinds = (EntityKind.PERSON, EntityKind.ORGANIZATION)
    branches, total = defaultdict[str, float](float), sum(relevance.evidence.values())
    for node, amount in relevance.evidence.items():
        for branch in map(topic.nodes.__getitem__, topic.nodes[node].lineage):
            branches[branch.label] += amount * branch.specificity
    return PageEvidence(
        *relevance.genre_odds,
        relevance.is_entry,
        bool(relevance.veto),
        not has_embedding,
        site,
        np.clip(np.rint(vector * EVIDENCE_VECTOR_SCALE), -127, 127).astype(np.int8).tobytes(),
        _signs(NAME, Counter(each.name for each in named if each.kind in kinds))
        | _signs(FILING, dict.fromkeys(filed, 1))
        | _signs(BRANCH, branches, total / (total + 1)),  # a stray word tells little
        words,
    )


def _signs(kind: str, amounts: Mapping[str, float], strength: float = 1) -> dict[str, float]:
    """The greatest, as a vector whose length is the kind's weight times `strength`."""
    kept = sorted(amounts.items(), key=lambda item: (-item[1], item[0]))[:MAX_SIGNS]
    total = sum(amount for _, amount in kept)
    return {
        kind + name: round(strength * _SIGN_WEIGHTS[kind] * math.sqrt(amount / total), 3)
        for name, amount in kept
        if amount
    }
