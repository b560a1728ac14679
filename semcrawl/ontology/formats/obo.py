"""OBO 1.2 and 1.4 to triples, following the OBO-to-OWL mapping that Protégé uses.

py-horned-owl's OBO reader isn't used: docs/reference/ontology-formats.md says why.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from semcrawl.ontology.formats.obo_lines import Clause, Stanza, bracketed_xrefs, split_stanzas
from semcrawl.ontology.formats.owl_syntax import read_functional
from semcrawl.ontology.formats.rdf_syntax import Parsed
from semcrawl.ontology.source import Source, quoted
from semcrawl.ontology.terms import (
    DEFAULT_BASE,
    EQUIVALENT_CLASS,
    IMPORTS,
    LABEL,
    STANDARD_PREFIXES,
    SUBCLASS_OF,
    TYPE,
    mended_iri,
)
from semcrawl.vocabulary import OBO, OBO_IN_OWL, OWL, RDF, RDFS, XSD

_KINDS = {"Term": "Class", "Typedef": "ObjectProperty", "Instance": "NamedIndividual"}
_TEXTS = {"name": LABEL, "comment": RDFS + "comment", "remark": RDFS + "comment"} | {
    tag: OBO_IN_OWL + name
    for tag, name in {
        "alt_id": "hasAlternativeId",
        "namespace": "hasOBONamespace",
        "created_by": "created_by",
        "creation_date": "creation_date",
        "consider": "consider",
    }.items()
}
_LINKS = {
    "equivalent_to": EQUIVALENT_CLASS,
    "disjoint_from": OWL + "disjointWith",
    "instance_of": TYPE,
    "replaced_by": OBO + "IAO_0100001",
    "subset": OBO_IN_OWL + "inSubset",
}
_PROPERTY_LINKS = {
    "is_a": RDFS + "subPropertyOf",
    "equivalent_to": OWL + "equivalentProperty",
    "disjoint_from": OWL + "propertyDisjointWith",
    "domain": RDFS + "domain",
    "range": RDFS + "range",
    "inverse_of": OWL + "inverseOf",
}
_CHARACTERISTICS = {
    "is_transitive": "TransitiveProperty",
    "is_symmetric": "SymmetricProperty",
    "is_asymmetric": "AsymmetricProperty",
    "is_reflexive": "ReflexiveProperty",
    "is_functional": "FunctionalProperty",
    "is_inverse_functional": "InverseFunctionalProperty",
}
_SCOPES = {
    scope.upper(): f"{OBO_IN_OWL}has{scope}Synonym"
    for scope in ("Exact", "Narrow", "Broad", "Related")
}
_COUNTS = {
    "cardinality": "qualifiedCardinality",
    "minCardinality": "minQualifiedCardinality",
    "maxCardinality": "maxQualifiedCardinality",
}
_NUMBER = NamedNode(XSD + "nonNegativeInteger")
_OLD_SYNONYMS = {f"{scope.lower()}_synonym": iri for scope, iri in _SCOPES.items()}
_WORD = re.compile(r"\w*")
_FULL_IRI = re.compile(r"(?:https?|ftp|file|urn):")
# Other references, to papers and curators, would double the triples of a large ontology.
_PAGE_XREF = re.compile(r"wikipedia|https?\\?://(?!orcid\.org)", re.IGNORECASE)


def read_obo(source: Source) -> Parsed:
    header, *stanzas = split_stanzas(source)
    writer = _Writer(source, header, stanzas)
    writer.add_header(header)
    for stanza in stanzas:
        writer.add_stanza(stanza)
    return writer.triples, writer.prefixes


class _Writer:
    def __init__(self, source: Source, header: Stanza, stanzas: list[Stanza]) -> None:
        self.triples: list[Triple] = []
        self.prefixes: dict[str, str] = {"obo": OBO, "oboInOwl": OBO_IN_OWL}
        self._source = source
        self._nodes: dict[str, NamedNode] = {}
        for clause in header.tagged("idspace"):
            prefix, namespace = clause.words(2)[:2]
            self.prefixes[prefix] = namespace
        self._iri = _ontology_iri(header)
        self._local = self._iri.removesuffix(".owl") if self._iri.startswith(OBO) else self._iri
        typedefs = [stanza for stanza in stanzas if stanza.kind == "Typedef"]
        self._annotations = {each.id for each in typedefs if each.is_set("is_metadata_tag")}
        self._class_level = {each.id for each in typedefs if each.is_set("is_class_level")}
        # A relation such as part_of takes the IRI of its xref, BFO:0000050.
        for typedef in typedefs:
            for xref in typedef.tagged("xref")[:1]:
                if ":" not in typedef.id and re.fullmatch(r"\w+:\d+", xref.words(1)[0]):
                    self._nodes[typedef.id] = self._node(xref.words(1)[0])

    def add_header(self, header: Stanza) -> None:
        try:
            ontology = mended_iri(self._iri)
        except ValueError:
            raise header.tagged("ontology")[0].error("it isn't a name or an IRI") from None
        self._add(ontology, TYPE, NamedNode(OWL + "Ontology"))
        for clause in header.clauses:
            if clause.tag == "import":
                self._add(ontology, IMPORTS, self._reference(clause, _import_iri(clause)))
            elif clause.tag == "data-version":
                self._add(ontology, OWL + "versionInfo", Literal(clause.text()))
            elif clause.tag == "owl-axioms":
                self._add_owl_axioms(clause)
            else:
                self._add_annotation(ontology, clause)

    def add_stanza(self, stanza: Stanza) -> None:
        subject = self._reference(stanza.tagged("id")[0], stanza.id)
        kind = "AnnotationProperty" if stanza.id in self._annotations else _KINDS[stanza.kind]
        self._add(subject, TYPE, NamedNode(OWL + kind))
        self._add(subject, OBO_IN_OWL + "id", Literal(stanza.id))
        for clause in stanza.clauses:
            if stanza.kind == "Typedef" and self._add_property_axiom(subject, clause):
                continue
            if clause.tag == "is_a":
                self._add(self._narrowed(subject, clause), SUBCLASS_OF, self._reference(clause))
            elif clause.tag in ("equivalent_to", "disjoint_from"):
                self._add(
                    self._narrowed(subject, clause), _LINKS[clause.tag], self._reference(clause)
                )
            elif clause.tag in _LINKS:
                self._add(subject, _LINKS[clause.tag], self._reference(clause))
            elif clause.tag == "relationship":
                self._add_relationship(subject, clause, stanza.kind)
            else:
                self._add_annotation(subject, clause)
        if stanza.kind == "Term":
            self._add_definition(subject, "intersectionOf", stanza.tagged("intersection_of"))
            self._add_definition(subject, "unionOf", stanza.tagged("union_of"))

    def _add_annotation(self, subject: NamedNode, clause: Clause) -> None:
        tag = clause.tag
        if tag in _TEXTS:
            self._add(subject, _TEXTS[tag], Literal(clause.text()))
        elif tag == "xref" and clause.value:
            self._add(subject, OBO_IN_OWL + "hasDbXref", Literal(clause.text().partition(' "')[0]))
        elif tag == "def":
            self._add_sourced(subject, OBO + "IAO_0000115", *clause.quotation())
        elif tag == "synonym" or tag in _OLD_SYNONYMS:
            text, rest = clause.quotation()
            self._add_sourced(subject, _OLD_SYNONYMS.get(tag) or _scope(clause, rest), text, rest)
        elif tag == "is_obsolete" and clause.is_true():
            self._add(subject, OWL + "deprecated", Literal(True))
        elif tag == "property_value":
            self._add_property_value(subject, clause)

    def _add_sourced(self, subject: NamedNode, predicate: str, text: str, rest: str) -> None:
        """A definition or synonym, with those of its references that may serve as seeds."""
        self._add(subject, predicate, Literal(text))
        xrefs = bracketed_xrefs(rest) if _PAGE_XREF.search(rest) else []
        if pages := list(filter(_PAGE_XREF.search, xrefs)):
            axiom = BlankNode()
            self._add(axiom, TYPE, NamedNode(OWL + "Axiom"))
            self._add(axiom, OWL + "annotatedSource", subject)
            self._add(axiom, OWL + "annotatedProperty", NamedNode(predicate))
            self._add(axiom, OWL + "annotatedTarget", Literal(text))
            for page in pages:
                self._add(axiom, OBO_IN_OWL + "hasDbXref", Literal(page))

    def _add_property_value(self, subject: NamedNode, clause: Clause) -> None:
        name, first, *others = clause.words(2)
        value: Literal | NamedNode
        if first.startswith('"') or others:
            text, rest = (
                clause.quotation(after_word=True) if first[0] == '"' else (first, others[0])
            )
            datatype = self._reference(clause, rest.split()[0] if rest[:1].isalpha() else XSD)
            is_text = datatype.value in (XSD, RDF + "langString", RDF + "PlainLiteral")
            value = Literal(text) if is_text else Literal(text, datatype=datatype)
        else:
            value = self._reference(clause, first)
        self._add(subject, self._reference(clause, name.rstrip(":")).value, value)

    def _add_property_axiom(self, subject: NamedNode, clause: Clause) -> bool:
        if clause.tag in _PROPERTY_LINKS:
            self._add(subject, _PROPERTY_LINKS[clause.tag], self._reference(clause))
        elif clause.tag in _CHARACTERISTICS and clause.is_true():
            self._add(subject, TYPE, NamedNode(OWL + _CHARACTERISTICS[clause.tag]))
        elif clause.tag in ("holds_over_chain", "equivalent_to_chain", "transitive_over"):
            chain = [self._reference(clause, word) for word in clause.words(1)]
            chain = [subject, *chain] if clause.tag == "transitive_over" else chain
            self._add(subject, OWL + "propertyChainAxiom", self._list(chain))
        else:
            return False
        return True

    def _add_relationship(self, subject: NamedNode, clause: Clause, kind: str) -> None:
        relation, target = clause.words(2)[:2]
        if kind == "Term" and relation not in self._annotations:
            self._add(self._narrowed(subject, clause), SUBCLASS_OF, self._expression(clause))
        else:
            predicate = self._reference(clause, relation).value
            self._add(subject, predicate, self._reference(clause, target))

    def _add_definition(self, subject: NamedNode, operator: str, clauses: list[Clause]) -> None:
        if len(clauses) == 1 and operator == "intersectionOf":  # the rest is in owl-axioms
            self._add(subject, SUBCLASS_OF, self._expression(clauses[0]))
        elif len(clauses) > 1:
            members = [self._expression(clause) for clause in clauses]
            self._add(subject, EQUIVALENT_CLASS, self._class(operator, self._list(members)))

    def _add_owl_axioms(self, clause: Clause) -> None:
        """What OBO can't say, Protégé keeps in the header in Functional Syntax."""
        text = "\n" * (clause.line - 1) + clause.unescaped().replace("\n", " ")
        triples, _ = read_functional(Source(self._source.name, text))
        ontology = NamedNode(OWL + "Ontology")
        self.triples += [triple for triple in triples if triple.object != ontology]

    def _expression(self, clause: Clause) -> NamedNode | BlankNode:
        words = [self._reference(clause, word) for word in clause.words(1)[:2]]
        if len(words) == 1:
            return words[0]
        relation, target = words
        qualifiers = clause.qualifiers()
        counts = {name: _count(clause, qualifiers[name]) for name in _COUNTS if name in qualifiers}
        parts: list[Mapping[str, Any]]  # as in section 5.3 of the OBO 1.4 syntax
        if "0" in (counts.get("cardinality"), counts.get("maxCardinality")):
            parts = [{"allValuesFrom": self._class("complementOf", target)}]
        elif counts:
            names = ["cardinality"] if "cardinality" in counts else list(counts)
            parts = [
                {_COUNTS[name]: Literal(counts[name], datatype=_NUMBER), "onClass": target}
                for name in names
            ]
        elif qualifiers.get("all_only") == "true":
            some = [{"someValuesFrom": target}] * (qualifiers.get("all_some") == "true")
            parts = [*some, {"allValuesFrom": target}]
        elif clause.words(1)[0] in self._class_level:
            parts = [{"hasValue": target}]
        else:
            parts = [{"someValuesFrom": target}]
        first, *others = members = [self._restriction(relation, part) for part in parts]
        return self._class("intersectionOf", self._list(members)) if others else first

    def _narrowed(self, term: NamedNode, clause: Clause) -> NamedNode | BlankNode:
        """With `gci_relation` and `gci_filler`, a clause holds only for the members so related."""
        qualifiers = clause.qualifiers()
        relation, filler = qualifiers.get("gci_relation"), qualifiers.get("gci_filler")
        if not relation and not filler:
            return term
        if not relation or not filler:
            raise clause.error("it needs both gci_relation and gci_filler, or neither")
        condition = {"someValuesFrom": self._reference(clause, filler)}
        members: list[NamedNode | BlankNode] = [
            term,
            self._restriction(self._reference(clause, relation), condition),
        ]
        return self._class("intersectionOf", self._list(members))

    def _restriction(self, relation: NamedNode, values: Mapping[str, Any]) -> BlankNode:
        restriction = BlankNode()
        self._add(restriction, TYPE, NamedNode(OWL + "Restriction"))
        for name, value in {"onProperty": relation, **values}.items():
            self._add(restriction, OWL + name, value)
        return restriction

    def _class(self, operator: str, operand: NamedNode | BlankNode) -> BlankNode:
        node = BlankNode()
        self._add(node, TYPE, NamedNode(OWL + "Class"))
        self._add(node, OWL + operator, operand)
        return node

    def _list(self, members: Sequence[NamedNode | BlankNode]) -> NamedNode | BlankNode:
        rest: NamedNode | BlankNode = NamedNode(RDF + "nil")
        for member in reversed(members):
            cell = BlankNode()
            self._add(cell, RDF + "first", member)
            self._add(cell, RDF + "rest", rest)
            rest = cell
        return rest

    def _add(self, subject: NamedNode | BlankNode, predicate: str, value: Any) -> None:
        if predicate not in self._nodes:
            self._nodes[predicate] = NamedNode(predicate)
        self.triples.append(Triple(subject, self._nodes[predicate], value))

    def _reference(self, clause: Clause, identifier: str = "") -> NamedNode:
        identifier = identifier or clause.words(1)[0]
        try:
            return self._node(identifier)
        except ValueError:
            raise clause.error(f"{quoted(identifier)} isn't an identifier") from None

    def _node(self, identifier: str) -> NamedNode:
        if identifier not in self._nodes:
            self._nodes[identifier] = mended_iri(self._expanded(identifier))
        return self._nodes[identifier]

    def _expanded(self, identifier: str) -> str:
        prefix, colon, local = identifier.partition(":")
        if _FULL_IRI.match(identifier):
            return identifier
        if not colon:
            return f"{self._local.rstrip('#')}#{identifier}"
        namespace = STANDARD_PREFIXES.get(prefix, f"{OBO}{prefix}_")
        return self.prefixes.setdefault(prefix, namespace) + local


def _ontology_iri(header: Stanza) -> str:
    for clause in header.tagged("ontology"):
        name = clause.words(1)[0]
        return name if _FULL_IRI.match(name) else _library_iri(name)
    return DEFAULT_BASE


def _import_iri(clause: Clause) -> str:
    name = clause.text()
    if _FULL_IRI.match(name):
        return name
    return DEFAULT_BASE + name if "." in name else _library_iri(name)


def _library_iri(name: str) -> str:
    return f"{OBO}{name.removesuffix('.obo').removesuffix('.owl')}.owl"


def _scope(clause: Clause, rest: str) -> str:
    word = _WORD.match(rest)
    scope = word[0].upper() if word and word[0] else "RELATED"
    if scope not in _SCOPES:
        raise clause.error(f"its scope is {quoted(scope)}, not EXACT, NARROW, BROAD or RELATED")
    return _SCOPES[scope]


def _count(clause: Clause, written: str) -> str:
    if not re.fullmatch(r"[0-9]{1,9}", written.strip()):
        raise clause.error(f"its cardinality is {quoted(written)}, not a whole number")
    return str(int(written))
