"""The concept hierarchy, in which there may be several roots and several parents."""

from collections.abc import Mapping

import networkx as nx

from semcrawl.ontology.model import Concept


class ConceptTree:
    """Parents and equivalents that aren't in `concepts` are ignored, so a branch is a tree too.

    Equivalent concepts share their children, and so their descendants. They are not each
    other's ancestors or descendants.
    """

    def __init__(self, concepts: Mapping[str, Concept]) -> None:
        self._graph = nx.DiGraph()
        self._graph.add_nodes_from(concepts)
        self._graph.add_edges_from(
            (parent, iri)
            for iri, concept in concepts.items()
            for stated in concept.parents
            if stated in concepts
            for parent in (stated, *concepts[stated].equivalents)
            if parent in concepts
        )
        levels = [sorted(level) for level in nx.topological_generations(self._graph)]
        self._depths = {iri: depth for depth, level in enumerate(levels) for iri in level}
        self.roots: tuple[str, ...] = tuple(levels[0]) if levels else ()

    def children(self, iri: str) -> set[str]:
        return set(self._graph[iri])

    def ancestors(self, iri: str) -> set[str]:
        return nx.ancestors(self._graph, iri)

    def descendants(self, iri: str) -> set[str]:
        return nx.descendants(self._graph, iri)

    def top_down(self) -> list[str]:
        """Every concept after all its ancestors: by depth, then by IRI."""
        return list(self._depths)

    def depth(self, iri: str) -> int:
        """0 for a root, else the longest way up: a child is deeper than each of its parents."""
        return self._depths[iri]
