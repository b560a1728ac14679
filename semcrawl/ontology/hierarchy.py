"""Parents and equivalents, from every way that an ontology can state them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from semcrawl.errors import OntologyError
from semcrawl.ontology.entities import Entities
from semcrawl.ontology.statements import Statements, is_named
from semcrawl.ontology.terms import EQUIVALENT_CLASS, SUBCLASS_OF, TYPE
from semcrawl.vocabulary import OWL

MAX_EQUIVALENTS = 1000

_UNIONS = (OWL + "unionOf", OWL + "disjointUnionOf", OWL + "oneOf")
_Edge = tuple[str, str]  # from a child to its parent
_Graph = dict[str, set[str]]  # each node with its parents


class Place(NamedTuple):
    parents: tuple[str, ...]
    equivalents: tuple[str, ...]


def place_concepts(statements: Statements, entities: Entities) -> dict[str, Place]:
    """Every concept, by IRI. A parent that is only referred to is a concept too."""
    stated = entities.classes | entities.skos_concepts | entities.individuals
    graph: _Graph = {node: set() for node in stated}
    for child, parent in _edges(statements, entities):
        if entities.may_be_concept(child) and entities.may_be_concept(parent):
            graph.setdefault(child, set()).add(parent)
            graph.setdefault(parent, set())
    for one, other in statements.pairs(EQUIVALENT_CLASS, OWL + "sameAs"):
        if one in graph and other in graph:
            graph[one].add(other)
            graph[other].add(one)
    _add_metaclasses(graph, statements, entities)
    _bypass(graph, entities.deprecated.intersection(graph))
    places = {}
    for group in _equivalent_groups(graph):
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


def _equivalent_groups(graph: _Graph) -> Iterable[set[str]]:
    try:
        TopologicalSorter(graph).prepare()
    except CycleError:
        import networkx as nx  # takes longer than reading most ontologies

        return nx.strongly_connected_components(nx.DiGraph(graph))
    return ({node} for node in graph)


def _bypass(graph: _Graph, unwanted: set[str]) -> None:
    """Their children go under their parents."""
    children: dict[str, set[str]] = defaultdict(set)
    for child, parents in graph.items():
        for parent in parents & unwanted:
            children[parent].add(child)
    for node in unwanted:
        parents = graph.pop(node) - {node}
        for child in filter(graph.__contains__, children[node]):
            graph[child].remove(node)
            graph[child] |= parents
        for parent in parents & unwanted:
            children[parent] |= children[node]


def _edges(statements: Statements, entities: Entities) -> Iterator[_Edge]:
    yield from statements.broader_pairs()
    for child, parent in statements.pairs(SUBCLASS_OF):
        yield from _inclusions(statements, child, parent)
    for one, other in statements.pairs(EQUIVALENT_CLASS):
        if not (is_named(one) and is_named(other)):
            yield from _inclusions(statements, one, other)
            yield from _inclusions(statements, other, one)
    defined = set().union(*map(statements.subjects, (OWL + "intersectionOf", *_UNIONS)))
    for node in entities.classes & defined:  # OWL 1 puts a definition on the class itself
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


def _add_metaclasses(graph: _Graph, statements: Statements, entities: Entities) -> None:
    """A punned class goes under its type, unless that would make the two look equivalent."""
    edges = [
        (node, kind)
        for node in entities.classes | entities.skos_concepts
        for kind in statements.links(node, TYPE)
        if kind in entities.classes and kind not in graph[node]
    ]
    for node, kind in edges:
        graph[node].add(kind)
    groups = _equivalent_groups(graph) if edges else ()
    group_of = {node: number for number, group in enumerate(groups) for node in group}
    for node, kind in edges:
        if group_of[node] == group_of[kind]:
            graph[node].discard(kind)
