"""Chooses the WordNet sense that each concept has, by what the rest of the ontology supports."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from semcrawl.errors import OntologyError
from semcrawl.language import wordnet as wn
from semcrawl.language.embeddings import TextVectors, Vectors, unit
from semcrawl.language.wordnet import Lemma, Synset, WordNet
from semcrawl.ontology.model import Concept
from semcrawl.topic.branches import Node, Role
from semcrawl.topic.lexicon import Ambiguity, Sense, Term
from semcrawl.topic.sampling import stable_sample

NO_SENSE = "none"
# The concepts that stand for the whole topic. An edit of any other leaves most pages as they were.
_MAX_SAMPLED, _MIN_SAMPLED_WITH_SENSES = 500, 100
_ENOUGH_SUPPORT = 1.6
_ABSTRACT_DEPTH = 4  # hypernyms above this, such as "abstraction", say nothing of kinship
_FITTING_SIMILARITY = 0.42
_NEAR_SYNONYMS = 0.26
_COMPOUND_ON_TOPIC = 0.3
_ABSTRACT = ("noun.feeling", "noun.cognition", "noun.state")
_NAME_TYPES = {"noun.person": "PERSON", "noun.location": "GPE", "noun.group": "ORG"}


class SenseChooser:
    """`names` holds each node's exact names, the label first."""

    def __init__(
        self,
        wordnet: WordNet,
        vectors: TextVectors,
        nodes: Sequence[Node],
        concepts: Sequence[Concept],
        names: Sequence[Sequence[str]],
    ) -> None:
        self.wordnet, self.vectors = wordnet, vectors
        self.nodes, self.concepts, self.names = nodes, concepts, names
        self.signature = cache(partial(_signature, vectors))
        self._surroundings: dict[int, Vectors] = {}  # a cached method would be slow to free
        self.children: dict[int, list[int]] = defaultdict(list)
        for index, node in enumerate(nodes):
            for ancestor in node.lineage[1:3]:
                self.children[ancestor].append(index)
        self.candidates = list(map(self._candidates, names))
        own = [i for i, node in enumerate(nodes) if node.role is Role.TOPIC and names[i]]
        self.sampled = self._sample([node for node in own if nodes[node].weight], _MAX_SAMPLED)
        in_wordnet = [node for node, candidates in enumerate(self.candidates) if candidates]
        extra = self._sample(in_wordnet, _MIN_SAMPLED_WITH_SENSES)
        self.sampled_for_senses = dict.fromkeys([*self.sampled, *extra])
        self.centre = self._centre()
        self.kin: Counter[Synset] = Counter()
        for candidates in filter(None, self.candidates):
            self.kin.update(self._kin_votes(candidates))
        self.chosen = [self._choose(index) for index in range(len(nodes))]
        self.owners = {
            synset: index
            for index, synsets in reversed(list(enumerate(self.chosen)))
            for synset in synsets
        }

    def stands_for_topic(self, node: int) -> bool:
        """Whether its senses may count in what describes the topic as a whole."""
        return node in self.sampled_for_senses and self.nodes[node].role is Role.TOPIC

    def surroundings(self, node: int) -> Vectors:
        if node not in self._surroundings:
            self._surroundings[node] = self._describe_surroundings(node)
        return self._surroundings[node]

    def similarity(self, synset: Synset, node: int) -> float:
        """How near a sense's words are to the topic, and to the concept's corner of it."""
        near = float(self.signature(synset) @ self.surroundings(node))
        return (near + self.centrality(synset, node)) / 2

    def centrality(self, synset: Synset, node: int) -> float:
        """How near a sense's words are to the topic, or to a branch that stands apart from it."""
        is_topic = self.nodes[node].role is Role.TOPIC
        return float(
            self.signature(synset) @ (self.centre if is_topic else self.surroundings(node))
        )

    def fits(self, synset: Synset, node: int, own: Synset | None) -> bool:
        """Whether a reader who meant this sense would still be talking about the concept."""
        if own and (synset == own or own in wn.ancestors(synset) or synset in wn.broader(own)):
            return True
        enough = max(_FITTING_SIMILARITY, 0.85 * self.similarity(own, node) if own else 0)
        if own and self._overlap(synset, own, node) >= _NEAR_SYNONYMS:
            enough = _FITTING_SIMILARITY
        return self.similarity(synset, node) >= enough

    def is_on_topic(self, compound: Synset, term: Term) -> bool:
        """Whether a phrase is near the concept for more than holding the term."""
        word, vector = self.vectors.encode(term.spelling), self.signature(compound)
        rest = unit(vector - (vector @ word) * word)
        return float(rest @ self.surroundings(term.node)) >= _COMPOUND_ON_TOPIC

    def is_overshadowed(self, lemma: Lemma, node: int) -> bool:
        """Whether the word has a much commoner sense that the topic's texts use too.

        No context then tells a "dose" of medicine from the slang for a venereal disease.
        """
        own, enough = lemma.synset(), 4 * (self.wordnet.count(lemma) + 1)
        return any(
            self.wordnet.count(rival) + 1 >= enough
            and own not in wn.ancestors(rival.synset())
            and self.centrality(rival.synset(), node) > _FITTING_SIMILARITY * 0.75
            for rival in self.wordnet.noun_senses(wn.words_of(lemma))
        )

    def ambiguity(
        self, spelling: str, node: int, own: Synset | None, is_listed: bool = True
    ) -> Ambiguity | None:
        """The other meanings of a spelling, or None if it has none that matter.

        A name that the ontology lists may have any sense near the topic. One that only WordNet
        gives must have its own, unless that is a usual one.
        """
        lemmas = self.wordnet.senses(spelling)
        own_lemma = next((lemma for lemma in lemmas if lemma.synset() == own), None)
        rivals = [lemma for lemma in lemmas if lemma.synset() != own]
        is_strict = bool(self.concepts[node].senses) or not (
            is_listed or own in [lemma.synset() for lemma in lemmas[:2]]
        )
        has_one_sense = is_listed and not is_strict and len(lemmas) == 1
        if has_one_sense and self.similarity(lemmas[0].synset(), node) > _FITTING_SIMILARITY / 2:
            return None
        fitting = [not is_strict and self.fits(rival.synset(), node, own) for rival in rivals]
        if all(fitting):
            return None
        word = self.vectors.encode(spelling)
        own_vector = self.surroundings(node) + (self.signature(own) if own else 0)
        rows = np.array([unit(own_vector), *(self.signature(rival.synset()) for rival in rivals)])
        rows = unit(rows - np.outer(rows @ word, word))  # the word itself is in every signature
        senses = [
            self._sense(own_lemma, True)
            if own_lemma
            else Sense(self.nodes[node].label, 1.0, True, False, True, ""),
            *map(self._sense, rivals, fitting),
        ]
        return Ambiguity(tuple(senses), rows)

    def _overlap(self, first: Synset, second: Synset, node: int) -> float:
        """How alike two senses of a concept's name are, apart from that name."""
        word = self.vectors.encode(self.nodes[node].label)
        one, other = (unit(v - (v @ word) * word) for v in map(self.signature, (first, second)))
        return float(one @ other)

    def _sense(self, lemma: Lemma, fits: bool) -> Sense:
        synset = lemma.synset()
        is_name = lemma.name()[0].isupper()
        entity_type = _NAME_TYPES.get(synset.lexname(), "") if is_name else ""
        share = self.wordnet.count(lemma) + (1.0 if synset.pos() == "n" else 0.5)
        is_noun, is_abstract = synset.pos() == "n", synset.lexname() in _ABSTRACT
        return Sense(wn.gloss(synset), share, fits, is_name, is_noun, entity_type, is_abstract)

    def _sample(self, nodes: Sequence[int], most: int) -> list[int]:
        return stable_sample(nodes, most, lambda node: self.nodes[node].iri)

    def _centre(self) -> Vectors:
        """The middle of the labels and of their senses' words, which say more than Latin names."""
        labels = glosses = self.vectors.encode("")
        for node in self.sampled:
            labels = labels + self.vectors.encode(self.names[node][0])
        for node in filter(self.stands_for_topic, self.sampled_for_senses):
            candidates = self.candidates[node]
            for synset in candidates:
                glosses = glosses + self.signature(synset) * np.float32(len(candidates) ** -2)
        return unit(unit(labels) + unit(glosses))

    def _describe_surroundings(self, node: int) -> Vectors:
        """What the ontology says around a concept, apart from its label."""
        lineage = self.nodes[node].lineage
        siblings = self.children[lineage[1]][:8] if lineage[1:] else []
        relatives = [i for i in [*lineage[1:5], *self.children[node][:8], *siblings] if i != node]
        family = " ".join(self.names[i][0] for i in relatives if self.names[i])
        own = " ".join([self.concepts[node].definition[:300], *self.names[node][1:6]])
        vector = self.vectors.encode(family) + self.vectors.encode(own)
        return unit(vector + self.centre / 2 if self.nodes[node].role is Role.TOPIC else vector)

    def _candidates(self, names: Sequence[str]) -> dict[Synset, list[Lemma]]:
        found: dict[Synset, list[Lemma]] = defaultdict(list)
        for name in names:
            for lemma in self.wordnet.noun_senses(name):
                if not name.isupper() or lemma.name().isupper():
                    found[lemma.synset()].append(lemma)
        return found

    def _kin_votes(self, candidates: dict[Synset, list[Lemma]]) -> dict[Synset, float]:
        votes: dict[Synset, float] = defaultdict(float)
        for synset in candidates:
            for relative in _family(synset):
                votes[relative] += 1 / len(candidates)
        return votes

    def _choose(self, node: int) -> list[Synset]:
        concept = self.concepts[node]
        if concept.senses:
            return [self._pinned(s, concept) for s in concept.senses if s.lower() != NO_SENSE]
        if not self.candidates[node]:
            return []
        own_votes = self._kin_votes(self.candidates[node])
        support = {s: self._support(s, node, own_votes) for s in self.candidates[node]}
        best = max(support, key=support.__getitem__)
        return [best] if support[best] >= _ENOUGH_SUPPORT else []

    def _support(self, synset: Synset, node: int, own_votes: dict[Synset, float]) -> float:
        lemmas = self.candidates[node][synset]
        above = {s for ancestor in self.nodes[node].lineage[1:] for s in self.candidates[ancestor]}
        agrees_above = any(_is_concrete(s) for s in above & wn.ancestors(synset))
        # WordNet doesn't file a stroke under "disease", but calls both a state and not an act.
        parent = self.nodes[node].lineage[1:2]
        kinds = [next(iter(self.candidates[p])).lexname() for p in parent if self.candidates[p]]
        is_same_kind = synset.lexname() in kinds
        agrees_below = any(
            synset in wn.ancestors(below)
            for child in self.children[node][:40]
            for below in self.candidates[child]
        )
        kin = max((self.kin[s] - own_votes[s] for s in _family(synset)), default=0)
        counts = [self.wordnet.count(ls[0]) + 1 for ls in self.candidates[node].values()]
        share = (self.wordnet.count(lemmas[0]) + 1) / sum(counts)
        return (
            4.0 * self.similarity(synset, node)
            + max(0.9 * agrees_above, 0.6 * is_same_kind)
            + 0.6 * agrees_below
            + 0.6 * min(2, len({lemma.name() for lemma in lemmas}) - 1)
            + 0.25 * min(3, math.log1p(max(0, kin)))
            + 0.5 * share
            + 0.5 * (len(counts) == 1)
            + 0.7 * any("_" in lemma.name() for lemma in lemmas)
        )

    def _pinned(self, sense: str, concept: Concept) -> Synset:
        if synset := self.wordnet.find(sense):
            return synset
        choices = "".join(
            f"\n  {lemma.key()}  {lemma.synset().definition()}"
            for lemma in self.wordnet.noun_senses(concept.label)
        )
        raise OntologyError(
            f'WordNet 3.0 has no sense "{sense}", which "{concept.label}" is pinned to. '
            f'Use a sense key, a name such as virus.n.01, or "none".{choices}'
        )


def _signature(vectors: TextVectors, synset: Synset) -> Vectors:
    return vectors.encode(wn.signature(synset))


@cache
def _is_concrete(synset: Synset) -> bool:
    return len(wn.ancestors(synset)) >= _ABSTRACT_DEPTH


@cache
def _family(synset: Synset) -> frozenset[Synset]:
    """A sense's parents, grandparents and subject fields."""
    parents = wn.broader(synset)
    grandparents = [above for parent in parents for above in wn.broader(parent)]
    kin = filter(_is_concrete, [synset, *parents, *grandparents])
    return frozenset(kin) | frozenset(synset.topic_domains())
