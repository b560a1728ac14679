"""The part of an ontology that is the topic, with each concept's place in the tree."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from enum import Enum
from typing import TYPE_CHECKING, NamedTuple

from semcrawl.errors import OntologyError

if TYPE_CHECKING:
    from semcrawl.ontology.model import Concept

MAX_ANCESTORS = 300  # of a concept, that count in scoring
_TOP_ANCESTORS = 50


class Role(Enum):
    TOPIC = "topic"
    CONTEXT = "context"  # linked, but never makes a page relevant
    EXCLUDED = "excluded"  # counts against a page


class Node(NamedTuple):
    """A concept of the topic. Other records refer to it by its index in the list of nodes."""

    iri: str
    label: str
    role: Role
    weight: float
    specificity: float  # information content: 1 for a leaf, 0 for the root of everything
    lineage: tuple[int, ...]  # itself and its ancestors, most specific first
    entity_types: frozenset[str]
    required: bool


class _BranchSteering(NamedTuple):
    """The annotations that hold for a concept, its own and its branch's."""

    excluded: bool
    context_only: bool
    required: bool
    weight: float
    entity_types: frozenset[str]


def select_nodes(concepts: Mapping[str, "Concept"], roots: Sequence[str]) -> list[Node]:
    """The branches under `roots` (or all), and any context-only or required branch beside them."""
    from semcrawl.ontology.tree import ConceptTree

    tree = ConceptTree(concepts)
    inside = set(roots).union(*map(tree.descendants, roots)) if roots else set(concepts)
    inside.update(twin for root in roots for twin in concepts[root].equivalents)
    steering: dict[str, _BranchSteering] = {}
    lineages: dict[str, frozenset[str]] = {}
    order = {iri: position for position, iri in enumerate(tree.top_down())}
    for iri in order:
        concept = concepts[iri]
        inherited = steering[iri] = _steer(concept, [steering[p] for p in concept.parents])
        if iri in roots:  # asking for a branch by name outranks its annotations
            steering[iri] = inherited._replace(excluded=False, context_only=False)
        if iri in inside or inherited.context_only or inherited.required:
            above = (lineages[parent] for parent in concept.parents if parent in lineages)
            lineages[iri] = frozenset([iri]).union(*above)
            if len(lineages[iri]) > MAX_ANCESTORS + 1:
                lineages[iri] = _shortened(sorted(lineages[iri], key=order.__getitem__), concepts)

    sizes = Counter(ancestor for lineage in lineages.values() for ancestor in lineage)
    for iri in reversed(lineages):  # a shortened lineage leaves the middle of a chain uncounted
        for parent in filter(lineages.__contains__, concepts[iri].parents):
            sizes[parent] = max(sizes[parent], sizes[iri] + 1)
    index = {iri: position for position, iri in enumerate(lineages)}
    ranks = {iri: (sizes[iri], -index[iri]) for iri in lineages}
    log_of_all = math.log(rounded_count(len(lineages)) + 1)
    nodes = [
        Node(
            iri,
            concepts[iri].label,
            _role(steering[iri], iri in inside),
            steering[iri].weight,
            1 - math.log(rounded_count(sizes[iri])) / log_of_all,
            tuple(index[a] for a in sorted(lineage, key=ranks.__getitem__)),
            steering[iri].entity_types,
            concepts[iri].required,
        )
        for iri, lineage in lineages.items()
    ]
    if not any(node.role is Role.TOPIC and node.weight for node in nodes):
        raise OntologyError(
            "The ontology has no concept to look for. Add a class, or check that not every "
            "branch is marked excluded, context only or weight 0."
        )
    return nodes


def rounded_count(count: int) -> int:
    """To three bits, so that one more concept seldom changes what depends on a larger count."""
    step = 1 << max(0, count.bit_length() - 3)
    return (count + step // 2) // step * step


def _shortened(top_down: list[str], concepts: Mapping[str, "Concept"]) -> frozenset[str]:
    """Without the middle, or a deep tree would cost the square of its size."""
    nearest = top_down[_TOP_ANCESTORS - MAX_ANCESTORS - 1 :]
    required = (iri for iri in top_down if concepts[iri].required)
    return frozenset([*top_down[:_TOP_ANCESTORS], *required, *nearest])


def _steer(concept: "Concept", parents: list[_BranchSteering]) -> _BranchSteering:
    branch_weight = max((parent.weight for parent in parents), default=1.0)
    return _BranchSteering(
        concept.excluded or any(parent.excluded for parent in parents),
        concept.context_only or bool(parents and all(p.context_only for p in parents)),
        concept.required or any(parent.required for parent in parents),
        branch_weight * (1.0 if concept.weight is None else concept.weight),
        frozenset(concept.entity_types) or frozenset().union(*(p.entity_types for p in parents)),
    )


def _role(steering: _BranchSteering, is_inside: bool) -> Role:
    if steering.excluded:
        return Role.EXCLUDED
    return Role.TOPIC if is_inside and not steering.context_only else Role.CONTEXT
