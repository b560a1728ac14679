"""Triples indexed for the questions that are asked of an ontology."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, partial
from typing import NamedTuple

from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from semcrawl.ontology.terms import ISO_THES, TYPE
from semcrawl.vocabulary import RDF, RDFS, SKOS

# Thesauri seldom carry ISO 25964's own statements that its properties refine SKOS's.
_REFINEMENTS = ("Generic", "Partitive", "Instantial")
_UP = (SKOS + "broader", *(f"{ISO_THES}broader{kind}" for kind in _REFINEMENTS))
_DOWN = (SKOS + "narrower", *(f"{ISO_THES}narrower{kind}" for kind in _REFINEMENTS))


class Text(NamedTuple):
    value: str
    language: str  # the whole tag, in lower case


class _About(NamedTuple):
    """The values of one predicate, by subject."""

    links: dict[str, list[str]]
    texts: dict[str, list[Text]]


def by_predicate(triples: Iterable[Triple]) -> dict[str, list[Triple]]:
    groups: dict[str, list[Triple]] = defaultdict(list)
    for triple in triples:
        groups[triple.predicate.value].append(triple)
    return groups


def is_named(node: str) -> bool:
    return not node.startswith("_:")


class Statements:
    """A node is its IRI, or "_:" and an identifier when it is blank."""

    def __init__(self, triples: Iterable[Triple]) -> None:
        self._triples = by_predicate(triples)
        # Half of a large ontology is references and the like, which nothing asks for.
        self._about = cache(partial(_index, self._triples))

    @cached_property
    def _instances(self) -> dict[str, list[str]]:
        instances = defaultdict(list)
        for subject, kind in self.pairs(TYPE):
            instances[kind].append(subject)
        return instances

    def links(self, subject: str, predicate: str) -> list[str]:
        return self._about(predicate).links.get(subject, [])

    def texts(self, subject: str, predicate: str) -> list[Text]:
        return self._about(predicate).texts.get(subject, [])

    def values(self, subject: str, predicate: str) -> list[str]:
        """IRIs and texts alike, sorted and without repeats."""
        texts = {text.value.strip() for text in self.texts(subject, predicate)}
        return sorted(texts.union(self.links(subject, predicate)))

    def subjects(self, predicate: str) -> set[str]:
        return self._about(predicate).links.keys() | self._about(predicate).texts.keys()

    def predicates(self) -> set[str]:
        return set(self._triples)

    def pairs(self, *predicates: str) -> Iterator[tuple[str, str]]:
        for predicate in predicates:
            for subject, targets in self._about(predicate).links.items():
                for target in targets:
                    yield subject, target

    def instances(self, *kinds: str) -> set[str]:
        return {node for kind in kinds for node in self._instances.get(kind, ())}

    def members(self, subject: str, predicate: str) -> Iterator[str]:
        """The members of the RDF lists that the subject has for this predicate."""
        cells, seen = list(self.links(subject, predicate)), set()
        while cells:
            cell = cells.pop()
            if cell not in seen:
                seen.add(cell)
                yield from self.links(cell, RDF + "first")
                cells += self.links(cell, RDF + "rest")

    def broader_pairs(self) -> Iterator[tuple[str, str]]:
        """From a child to its parent, by SKOS or by a property that refines SKOS's.

        A child with no such parent goes under those that are stated to be somewhere above it.
        """
        direct = list(self._directly_broader())
        placed = {child for child, _ in direct}
        below = ((child, above) for above, child in self.pairs(SKOS + "narrowerTransitive"))
        loose = (*self.pairs(SKOS + "broaderTransitive"), *below)
        yield from (*direct, *(pair for pair in loose if pair[0] not in placed))

    def _directly_broader(self) -> Iterator[tuple[str, str]]:
        # SKOS makes broadMatch a kind of broader, but it points into other schemes.
        ways = self.with_subproperties([*_UP, *_DOWN, SKOS + "broadMatch", SKOS + "narrowMatch"])
        for predicate, meaning in ways.items():
            if meaning in _UP:
                yield from self.pairs(predicate)
            elif meaning in _DOWN:
                yield from ((child, parent) for parent, child in self.pairs(predicate))

    def with_subproperties(self, predicates: Iterable[str]) -> dict[str, str]:
        """Each predicate and subproperty that is in use, mapped to the nearest given predicate."""
        nearest = {predicate: predicate for predicate in predicates}
        below = sorted(self.pairs(RDFS + "subPropertyOf"))
        while found := {
            child: nearest[parent]
            for child, parent in below
            if parent in nearest and child not in nearest
        }:
            nearest |= found
        used = self.predicates()
        return {predicate: given for predicate, given in nearest.items() if predicate in used}


def _index(triples: dict[str, list[Triple]], predicate: str) -> _About:
    """No method, whose cache would leave all the triples to the garbage collector."""
    about = _About({}, {})
    for triple in triples.get(predicate, ()):
        subject, value = _node(triple.subject), triple.object
        if isinstance(value, Literal):
            about.texts.setdefault(subject, []).append(_text(value))
        elif not isinstance(value, Triple):
            about.links.setdefault(subject, []).append(_node(value))
    return about


def _node(term: NamedNode | BlankNode | Triple) -> str:
    return term.value if isinstance(term, NamedNode) else str(term)


def _text(literal: Literal) -> Text:
    value, language = literal.value, literal.language
    # OWL 2 spells a tagged text "word@en"^^rdf:PlainLiteral, and older Protégé writes that.
    if not language and "@" in value and literal.datatype.value == RDF + "PlainLiteral":
        value, _, language = value.rpartition("@")
    return Text(value, (language or "").lower())
