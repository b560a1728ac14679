"""Finds an ontology's object properties that have a domain and a range, and their cues."""

import logging
from collections.abc import Iterator
from functools import cache

from pyoxigraph import RdfFormat, parse

from semcrawl.errors import SetupError
from semcrawl.facts.cues import CueMaker, literal_cue, name_words
from semcrawl.facts.model import Classes, Relation
from semcrawl.language.embeddings import TextVectors, load_text_vectors
from semcrawl.language.wordnet import WordNet, load_wordnet
from semcrawl.ontology.names import Namer, display_label
from semcrawl.ontology.statements import Statements, is_named
from semcrawl.vocabulary import OWL, RDFS

_DOMAIN, _RANGE, _INVERSE = RDFS + "domain", RDFS + "range", OWL + "inverseOf"
_KINDS = ("Object", "Transitive", "Symmetric", "Asymmetric", "InverseFunctional")

log = logging.getLogger(__name__)


def compile_relations(turtle: bytes) -> tuple[tuple[Relation, ...], bool]:
    """The relations, and whether all that they need was at hand."""
    try:
        properties = _Properties(Statements(q.triple for q in parse(turtle, RdfFormat.TURTLE)))
    except SyntaxError:
        return (), False
    usable, wordnet = properties.usable(), None
    try:
        wordnet = load_wordnet() if usable else None
    except SetupError as error:
        log.warning("Without WordNet, facts are found only in a property's own words. %s", error)
    relations = (properties.relation(iri, wordnet) for iri in usable)
    return tuple(each for each in relations if each.cues), bool(wordnet or not usable)


@cache
def _text_vectors() -> TextVectors:
    try:
        return load_text_vectors(True)
    except SetupError:
        return load_text_vectors(False)


class _Properties:
    def __init__(self, statements: Statements) -> None:
        self.statements = statements
        self.inverses: dict[str, set[str]] = {}
        for one, other in statements.pairs(_INVERSE):
            self.inverses.setdefault(one, set()).add(other)
            self.inverses.setdefault(other, set()).add(one)
        declared = statements.instances(*(f"{OWL}{kind}Property" for kind in _KINDS))
        self.iris = sorted(filter(is_named, declared | self.inverses.keys()))
        self.symmetric = statements.instances(OWL + "SymmetricProperty")
        self.ends = {iri: self._ends(iri) for iri in self.iris}
        classes = {c for ends in self.ends.values() for end in ends for group in end for c in group}
        self.namer = Namer(statements, [*self.iris, *classes])

    def usable(self) -> list[str]:
        """Of a property and its inverse, only one: that with its own domain, else the first."""
        chosen: list[str] = []
        for iri in sorted(self.iris, key=lambda iri: not self.statements.links(iri, _DOMAIN)):
            is_deprecated = "true" in self.statements.values(iri, OWL + "deprecated")
            is_repeat = not self.inverses.get(iri, set()).isdisjoint(chosen)
            if all(self.ends[iri]) and not is_deprecated and not is_repeat:
                chosen.append(iri)
        return sorted(chosen)

    def relation(self, iri: str, wordnet: WordNet | None) -> Relation:
        inverses = sorted(self.inverses.get(iri, set()).intersection(self.iris))
        names = [(name, True) for name in self._names(iri)]
        names += [(name, False) for inverse in inverses for name in self._names(inverse)]
        names = [(name, forward) for name, forward in names if name_words(name)]
        cues = [literal_cue(*name) for name in names]
        kind, is_reversed = "", False
        if wordnet:
            described = [iri, *(c for end in self.ends[iri] for group in end for c in group)]
            texts = [
                text for c in described for text in (*self._names(c), self.namer.definition(c))
            ]
            maker = CueMaker(wordnet, _text_vectors(), " ".join(texts))
            cues += [cue for name in names for cue in maker.cues(*name)]
            kind, is_reversed, gained = maker.kind_of(cues)
            cues += gained
        best = {cue[:3]: cue for cue in sorted(cues, key=lambda cue: cue.weight)}
        label = display_label(iri, self.namer.names(iri))
        ordered = tuple(sorted(best.values()))
        return Relation(
            iri, label, *self.ends[iri], ordered, kind, is_reversed, iri in self.symmetric
        )

    def _names(self, iri: str) -> list[str]:
        return [name.text for name in self.namer.names(iri) if name.language in ("", "en")]

    def _ends(self, iri: str) -> tuple[Classes, Classes]:
        """The domain and the range: its own, its superproperties', and its inverses' swapped."""
        ends: tuple[set[tuple[str, ...]], ...] = (set(), set())
        queue = [(iri, False)]
        for node, is_swapped in queue:
            for side, predicate in enumerate((_DOMAIN, _RANGE)):
                for value in self.statements.links(node, predicate):
                    ends[side ^ is_swapped].update(self._groups(value))
            above = self.statements.links(node, RDFS + "subPropertyOf")
            steps = [(each, is_swapped) for each in above]
            steps += [(each, not is_swapped) for each in self.inverses.get(node, ())]
            queue += [step for step in steps if step not in queue]
        return tuple(sorted(ends[0])), tuple(sorted(ends[1]))

    def _groups(self, node: str) -> Iterator[tuple[str, ...]]:
        """Named classes, unions and intersections. A restriction can't be checked, so is passed."""
        for part in self._operands(node, "intersectionOf"):
            named = set(filter(is_named, self._operands(part, "unionOf"))) - {OWL + "Thing"}
            for pair in self.statements.pairs(OWL + "equivalentClass"):
                if named.intersection(pair):
                    named.update(filter(is_named, pair))
            if named:
                yield tuple(sorted(named))

    def _operands(self, node: str, operator: str) -> list[str]:
        members = [] if is_named(node) else list(self.statements.members(node, OWL + operator))
        return members or [node]
