"""The concept hierarchy, in which there may be several roots and several parents."""

from collections.abc import Mapping
from graphlib import TopologicalSorter

from semcrawl.ontology.model import Concept


class ConceptTree:
    """Parents and equivalents that aren't in `concepts` are ignored, so a branch is a tree too.

    Equivalent concepts share their children, and so their descendants. They are not each
    other's ancestors or descendants.
    """

    def __init__(self, concepts: Mapping[str, Concept]) -> None:
        self._parents = {
            iri: {
                parent
                for stated in concept.parents
                if stated in concepts
                for parent in (stated, *concepts[stated].equivalents)
                if parent in concepts
            }
            for iri, concept in concepts.items()
        }
        self._children: dict[str, set[str]] = {iri: set() for iri in concepts}
        for iri, parents in self._parents.items():
            for parent in parents:
                self._children[parent].add(iri)
        sorter, levels = TopologicalSorter(self._parents), []
        sorter.prepare()
        while level := sorted(sorter.get_ready()):
            levels.append(level)
            sorter.done(*level)
        self._depths = {iri: depth for depth, level in enumerate(levels) for iri in level}
        self.roots: tuple[str, ...] = tuple(levels[0]) if levels else ()

    def children(self, iri: str) -> set[str]:
        return set(self._children[iri])

    def ancestors(self, iri: str) -> set[str]:
        return _reached(iri, self._parents)

    def descendants(self, iri: str) -> set[str]:
        return _reached(iri, self._children)

    def top_down(self) -> list[str]:
        """Every concept after all its ancestors: by depth, then by IRI."""
        return list(self._depths)

    def depth(self, iri: str) -> int:
        """0 for a root, else the longest way up: a child is deeper than each of its parents."""
        return self._depths[iri]


def _reached(start: str, steps: Mapping[str, set[str]]) -> set[str]:
    reached, pending = set[str](), [start]
    while pending:
        new = steps[pending.pop()] - reached
        reached |= new
        pending += new
    return reached
