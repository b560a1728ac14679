"""New terms as axioms in the ontology's own manner, be that OWL, SKOS or OBO."""

import re
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, Triple

from semcrawl.corrections import AcceptedTerm, TermChanges
from semcrawl.language_codes import ENGLISH, standard_code
from semcrawl.ontology.entities import find_entities
from semcrawl.ontology.source import quoted
from semcrawl.ontology.statements import Statements, is_named
from semcrawl.ontology.terms import LABEL, SUBCLASS_OF, TYPE
from semcrawl.vocabulary import OBO_IN_OWL, OWL, RESOURCE, SKOS

TERMS = RESOURCE + "term/"
SYNONYMS = (SKOS + "altLabel", OBO_IN_OWL + "hasExactSynonym")


def term_iri(words: str) -> str:
    return TERMS + quote(re.sub(r"\W+", "_", words))


class TermAxioms:
    def __init__(self, statements: Statements) -> None:
        self._statements = statements
        entities = find_entities(statements)
        self._skos_concepts = entities.skos_concepts - entities.classes
        self.concepts = entities.classes | entities.skos_concepts | entities.individuals
        self.concepts -= entities.deprecated
        self.synonym = SYNONYMS[bool(statements.subjects(SYNONYMS[1]))]

    def of(self, term: AcceptedTerm) -> list[Triple]:
        name, parent = Literal(term.words, language=term.language), term.concept
        if term.relation == "synonym":
            return [Triple(NamedNode(parent), NamedNode(self.name_property(term)), name)]
        iri, labels = term_iri(term.words), [LABEL]
        self.concepts.add(iri)
        if parent in self._skos_concepts:
            self._skos_concepts.add(iri)
            links, labels = self._narrower(iri, parent), [LABEL, SKOS + "prefLabel"]
        elif term.relation == "individual":
            links = [(iri, TYPE, OWL + "NamedIndividual"), (iri, TYPE, parent)]
        else:
            links = [(iri, TYPE, OWL + "Class"), (iri, SUBCLASS_OF, parent)]
        triples = [Triple(*map(NamedNode, link)) for link in links]
        return triples + [Triple(NamedNode(iri), NamedNode(label), name) for label in labels]

    def name_property(self, term: AcceptedTerm) -> str:
        """A concept's first name in a language is its label there."""
        labels = (LABEL, SKOS + "prefLabel")
        texts = [text for each in labels for text in self._statements.texts(term.concept, each)]
        texts = [text for text in texts if text != (term.words, term.language)]  # once accepted
        languages = {standard_code(text.language) or ENGLISH for text in texts} or {ENGLISH}
        return self.synonym if term.language in languages else LABEL

    def _narrower(self, iri: str, parent: str) -> list[tuple[str, str, str]]:
        memberships = (SKOS + "inScheme", SKOS + "topConceptOf")
        schemes = [each for link in memberships for each in self._statements.links(parent, link)]
        return [
            (SKOS + "Concept", TYPE, OWL + "Class"),
            (iri, TYPE, OWL + "NamedIndividual"),
            (iri, TYPE, SKOS + "Concept"),
            (iri, SKOS + "broader", parent),
            (parent, SKOS + "narrower", iri),
            *((iri, SKOS + "inScheme", scheme) for scheme in schemes if is_named(scheme)),
        ]


def with_terms(triples: list[Triple], changes: TermChanges) -> tuple[list[Triple], list[str]]:
    """With warnings. A term that the user has since put in the ontology is taken from there."""
    if changes.withdrawn:
        triples = _without(triples, changes.withdrawn)
    if not changes.added:
        return triples, []
    statements = Statements(triples)
    axioms, added, warnings = TermAxioms(statements), [], []
    labelled = {
        text.value.casefold(): iri
        for label in (LABEL, SKOS + "prefLabel")
        for iri in sorted(statements.subjects(label) & axioms.concepts)
        for text in statements.texts(iri, label)
    }
    adopted: dict[str, str] = {}
    for term in parents_first(changes.added):
        concept = adopted.get(term.concept, term.concept)
        if own := labelled.get(term.words.casefold()):
            adopted[term_iri(term.words)] = own
        elif concept in axioms.concepts:
            added += axioms.of(replace(term, concept=concept))
        else:
            warnings.append(
                f"The accepted term {quoted(term.words)} is left out, since the ontology no longer "
                f"has <{concept}>. Accept it again with another parent, or undo it."
            )
    return list(dict.fromkeys(triples + added)), warnings


def parents_first(terms: Sequence[AcceptedTerm]) -> list[AcceptedTerm]:
    """An accepted term may go under another, or be its synonym."""
    parents = {term_iri(term.words): term.concept for term in terms}

    def depth(term: AcceptedTerm) -> int:
        above, iri = set(), term.concept
        while iri in parents and iri not in above:
            above.add(iri)
            iri = parents[iri]
        return len(above)

    return sorted(terms, key=depth)


def _without(triples: list[Triple], terms: Sequence[AcceptedTerm]) -> list[Triple]:
    nodes = {NamedNode(term_iri(term.words)) for term in terms if term.relation != "synonym"}
    names = {
        Triple(
            NamedNode(term.concept), NamedNode(synonym), Literal(term.words, language=term.language)
        )
        for term in terms
        for synonym in (*SYNONYMS, LABEL)
        if term.relation == "synonym"
    }
    return [t for t in triples if t not in names and nodes.isdisjoint((t.subject, t.object))]
