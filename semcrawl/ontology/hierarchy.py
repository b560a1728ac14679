"""Parents and equivalents, from every way that an ontology can state them."""

from collections.abc import Iterator
from typing import NamedTuple

import networkx as nx

from semcrawl.errors import OntologyError
from semcrawl.ontology.entities import Entities
from semcrawl.ontology.statements import Statements, is_named
from semcrawl.ontology.terms import EQUIVALENT_CLASS, SUBCLASS_OF, TYPE
from semcrawl.vocabulary import OWL

MAX_EQUIVALENTS = 1000

_UNIONS = (OWL + "unionOf", OWL + "disjointUnionOf", OWL + "oneOf")
_Edge = tuple[str, str]  # from a child to its parent


class Place(NamedTuple):
    parents: tuple[str, ...]
    equivalents: tuple[str, ...]


def place_concepts(statements: Statements, entities: Entities) -> dict[str, Place]:
    """Every concept, by IRI. A parent that is only referred to is a concept too."""
    graph = nx.DiGraph()
    graph.add_nodes_from(entities.classes | entities.skos_concepts | entities.individuals)
    graph.add_edges_from(
        edge for edge in _edges(statements, entities) if all(map(entities.may_be_concept, edge))
    )
    for one, other in statements.pairs(EQUIVALENT_CLASS, OWL + "sameAs"):
        if one in graph and other in graph:
            graph.add_edges_from([(one, other), (other, one)])
    _add_metaclasses(graph, statements, entities)
    for node in entities.deprecated.intersection(graph):
        children, parents = list(graph.predecessors(node)), list(graph.successors(node))
        graph.add_edges_from((child, parent) for child in children for parent in parents)
        graph.remove_node(node)
    places = {}
    for group in nx.strongly_connected_components(graph):
        above = tuple(sorted({parent for node in group for parent in graph[node]} - group))
        members = sorted(group)
        if len(members) > MAX_EQUIVALENTS:
            raise OntologyError(
                f"{len(members)} concepts, among them <{members[0]}>, are equivalent or each "
                f"other's parents. The limit is {MAX_EQUIVALENTS}. Remove the link that closes "
                "the cycle."
            )
        for index, node in enumerate(members):
            places[node] = Place(above, (*members[:index], *members[index + 1 :]))
    return dict(sorted(places.items()))


def _edges(statements: Statements, entities: Entities) -> Iterator[_Edge]:
    yield from statements.broader_pairs()
    for child, parent in statements.pairs(SUBCLASS_OF):
        yield from _inclusions(statements, child, parent)
    for one, other in statements.pairs(EQUIVALENT_CLASS):
        if not (is_named(one) and is_named(other)):
            yield from _inclusions(statements, one, other)
            yield from _inclusions(statements, other, one)
    for node in entities.classes:  # OWL 1 puts a definition on the class itself
        for member in statements.members(node, OWL + "intersectionOf"):
            yield from _inclusions(statements, node, member)
        for operator in _UNIONS:
            for member in statements.members(node, operator):
                yield from _inclusions(statements, member, node)
    for node in entities.individuals:
        for kind in statements.links(node, TYPE):
            yield from _inclusions(statements, node, kind)


def _inclusions(statements: Statements, lower: str, upper: str) -> Iterator[_Edge]:
    """Each member of a union below is under each member of an intersection above."""
    for child in _named_members(statements, lower, _UNIONS):
        for parent in _named_members(statements, upper, (OWL + "intersectionOf",)):
            yield child, parent


def _named_members(statements: Statements, node: str, operators: tuple[str, ...]) -> Iterator[str]:
    pending, seen = [node], set()
    while pending:
        node = pending.pop()
        if is_named(node):
            yield node
        elif node not in seen:
            seen.add(node)
            for operator in operators:
                pending += statements.members(node, operator)


def _add_metaclasses(graph: "nx.DiGraph[str]", statements: Statements, entities: Entities) -> None:
    """A punned class goes under its type, unless that would make the two look equivalent."""
    edges = [
        (node, kind)
        for node in entities.classes | entities.skos_concepts
        for kind in statements.links(node, TYPE)
        if kind in entities.classes and not graph.has_edge(node, kind)
    ]
    if edges:
        graph.add_edges_from(edges)
        groups = nx.strongly_connected_components(graph)
        group_of = {node: number for number, group in enumerate(groups) for node in group}
        graph.remove_edges_from(edge for edge in edges if group_of[edge[0]] == group_of[edge[1]])
