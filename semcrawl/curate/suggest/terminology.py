"""What a crawl's ontology already has: its names, its tree and its senses in WordNet."""

from functools import cache
from itertools import islice

from semcrawl.language import wordnet as wn
from semcrawl.language.wordnet import Synset
from semcrawl.language.words import ARTICLES, PUNCTUATION, fold, tokenize
from semcrawl.ontology.model import Ontology
from semcrawl.ontology.tree import ConceptTree
from semcrawl.storage.database import Database
from semcrawl.storage.readers.concepts import ConceptReader
from semcrawl.topic.compile.spellings import spellings

_MAX_RELATIVES = 400  # under a hypernym that is still close enough to say something
_MIN_SIBLINGS, _SIBLING_SHARE = 2, 0.15


class Terminology:
    def __init__(self, ontology: Ontology, db: Database) -> None:
        self.concepts = ontology.concepts
        self.wordnet = wn.load_wordnet()
        self.tree = ConceptTree(self.concepts)
        self.ancestors = cache(self.tree.ancestors)
        stored = ConceptReader(db)
        self.roles = {concept.iri: concept.role for concept in stored.all()}
        self.familiarity = cache(self._familiarity)
        self.sense_among_concepts = cache(self._sense_among_concepts)
        self.named_below = cache(self._named_below)
        self._names: dict[str, set[str]] = {}
        for iri, concept in self.concepts.items():
            texts = [name.text for name in concept.names if name.language in ("", "en")]
            for spelling in {each for text in texts for each in (text, *spellings(text))}:
                self._names.setdefault(self.key(spelling), set()).add(iri)
        # spaCy's entity type, to the topmost concept that expects it.
        self.entity_classes = {
            entity_type: iri
            for iri in reversed(self.tree.top_down())
            for entity_type in self.concepts[iri].entity_types
        }
        self._owners: dict[Synset, str] = {}
        for iri, sense in stored.senses():
            if iri in self.concepts and (synset := self.wordnet.find(sense)):
                self._owners[synset] = iri

    def key(self, text: str) -> str:
        """What the spellings of a name share, whatever their case, number and hyphens."""
        words = [fold(word) for word in tokenize(text).texts if word not in PUNCTUATION]
        if len(words) > 1 and words[0] in ARTICLES:
            del words[0]
        return "".join(map(self.wordnet.singular, words))

    def has(self, text: str) -> bool:
        return self.key(text) in self._names

    def named(self, text: str) -> set[str]:
        return self._names.get(self.key(text), set())

    def can_grow(self, iri: str) -> bool:
        return iri in self.concepts and self.roles.get(iri) in ("topic", "context")

    def can_have_children(self, iri: str) -> bool:
        return self.can_grow(iri) and not self.concepts[iri].is_individual

    def sense_in_topic(self, text: str) -> Synset | None:
        """The commonest sense of a phrase that WordNet puts under one of the concepts."""
        senses = (lemma.synset() for lemma in self.wordnet.noun_senses(text))
        return next(filter(self.above_in_wordnet, senses), None)

    def _sense_among_concepts(self, text: str) -> Synset | None:
        """The usual sense of a phrase, if many of its siblings in WordNet are concepts."""
        for lemma in self.wordnet.noun_senses(text)[:1]:
            for parent in wn.broader(lemma.synset()):
                named, size = self.named_below(parent)
                if len(named) >= max(_MIN_SIBLINGS, _SIBLING_SHARE * size):
                    return lemma.synset()
        return None

    def _named_below(self, synset: Synset) -> tuple[set[str], int]:
        """The concepts with the name of one of its hyponyms, and how many hyponyms it has."""
        below = list(islice(wn.descendants(synset), _MAX_RELATIVES + 1))
        names = (wn.words_of(each.lemmas()[0]) for each in below if len(below) <= _MAX_RELATIVES)
        return set[str]().union(*map(self.named, names)), len(below)

    def is_of_people(self, phrase: str) -> bool:
        """As "Kepler" and "amateur astronomers" are, by their usual sense."""
        senses = self.wordnet.noun_senses(phrase) or self.wordnet.noun_senses(phrase.split()[-1])
        return any(lemma.synset().lexname() == "noun.person" for lemma in senses[:1])

    def above_in_wordnet(self, synset: Synset) -> str:
        """The nearest concept above a sense, or ""."""
        above = wn.ancestors(synset) & self._owners.keys()
        nearest = max(above, key=lambda each: (len(wn.ancestors(each)), each.name()), default=None)
        return self._owners[nearest] if nearest else ""

    def below_in_wordnet(self, iri: str) -> set[str]:
        own = {synset for synset, owner in self._owners.items() if owner == iri}
        return {owner for synset, owner in self._owners.items() if own & wn.ancestors(synset)}

    def _familiarity(self, word: str, parts_of_speech: str = "nvar") -> int:
        """How often WordNet's sample of everyday English has the word."""
        return sum(map(self.wordnet.count, self.wordnet.senses(word, parts_of_speech)))
