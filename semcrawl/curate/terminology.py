"""What a crawl's ontology already has: its names, its tree and its senses in WordNet."""

import sqlite3
from collections.abc import Iterable
from functools import cache

from semcrawl.language import wordnet as wn
from semcrawl.language.wordnet import Synset
from semcrawl.language.words import ARTICLES, PUNCTUATION, fold, tokenize
from semcrawl.ontology.model import Ontology
from semcrawl.ontology.tree import ConceptTree
from semcrawl.topic.lexicon import Method
from semcrawl.topic.spellings import spellings


class Terminology:
    def __init__(self, ontology: Ontology, db: sqlite3.Connection) -> None:
        self.concepts = ontology.concepts
        self.wordnet = wn.load_wordnet()
        self.tree = ConceptTree(self.concepts)
        self.ancestors = cache(self.tree.ancestors)
        self.roles: dict[str, str] = dict(db.execute("SELECT iri, role FROM concept"))
        self._names = {
            self.key(spelling)
            for concept in self.concepts.values()
            for name in concept.names
            for spelling in (name.text, *spellings(name.text))
        }
        # spaCy's entity type, to the topmost concept that expects it.
        self.entity_classes = {
            entity_type: iri
            for iri in reversed(self.tree.top_down())
            for entity_type in self.concepts[iri].entity_types
        }
        self._owners: dict[Synset, str] = {}
        for sense, concept in db.execute(
            """SELECT sense, concept FROM mention WHERE sense != '' AND method != ?
               GROUP BY sense, concept ORDER BY count(*), concept""",
            (Method.WORDNET_HYPONYM,),
        ):
            if synset := self.wordnet.find(sense):
                self._owners[synset] = concept

    def key(self, text: str) -> str:
        """What the spellings of a name share, whatever their case, number and hyphens."""
        words = [fold(word) for word in tokenize(text).texts if word not in PUNCTUATION]
        if len(words) > 1 and words[0] in ARTICLES:
            del words[0]
        return "".join(map(self.wordnet.singular, words))

    def has(self, text: str) -> bool:
        return self.key(text) in self._names

    def can_grow(self, iri: str) -> bool:
        return iri in self.concepts and self.roles.get(iri) in ("topic", "context")

    def can_have_children(self, iri: str) -> bool:
        return self.can_grow(iri) and not self.concepts[iri].is_individual

    def above_in_wordnet(self, text: str) -> str:
        """The nearest concept that WordNet puts above a sense of the phrase, if any."""
        for lemma in self.wordnet.noun_senses(text):
            above = wn.ancestors(lemma.synset()) & self._owners.keys()
            if above:
                return self._owners[max(above, key=lambda s: (len(wn.ancestors(s)), s.name()))]
        return ""

    def common_parent(self, iris: Iterable[str]) -> str:
        """The deepest concept that is above all of these, if any."""
        shared = set.intersection(*(self.ancestors(iri) for iri in iris))
        return max(shared, key=lambda iri: (self.tree.depth(iri), iri), default="")

    def familiarity(self, word: str, parts_of_speech: str = "nvar") -> int:
        """How often WordNet's sample of everyday English has the word."""
        return sum(map(self.wordnet.count, self.wordnet.senses(word, parts_of_speech)))
