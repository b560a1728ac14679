"""Finds the names that are everyday words, and mean their concept only in its own context."""

from collections import Counter, defaultdict

from semcrawl.language.embeddings import Vectors, unit
from semcrawl.language.wordnet import Synset, ancestors
from semcrawl.topic.branches import rounded_count
from semcrawl.topic.compile.senses import SenseChooser
from semcrawl.topic.compile.spellings import qualifier, spellings
from semcrawl.topic.lexicon import Case, Method, NeededContext, Term

_MIN_FAMILIARITY, _EVERYDAY = 3, 8  # senses and tagged uses
_RELATED = 0.3  # the likeness of a sense to a branch
_RARE_SENSE = 0.08  # of a word's uses
_AS_USUAL = 0.8  # how near the topic a commoner sense is, against the concept's own
_DEEP = 4  # concepts from it to the top
_NARROW = 0.5  # the specificity of a branch that is only a corner of the topic
_MIN_TAGGED = 10  # concepts


class GeneralWords:
    def __init__(self, senses: SenseChooser) -> None:
        self._senses = senses
        self._naming: dict[str, list[int]] = defaultdict(list)  # the nodes with a word in a name
        for node, names in enumerate(senses.names):
            for word in set(" ".join(names).lower().split()):
                self._naming[word].append(node)
        uses = Counter(qualifier(node.label) for node in senses.nodes)
        # "(disorder)" after every other label is a category, and tells no senses apart.
        enough = max(_MIN_TAGGED, len(senses.nodes) / 5)
        self._tags = {words for words, count in uses.items() if count >= enough}

    def all_marked(self, terms: list[Term]) -> list[Term]:
        """WordNet's names for a label need its context: its sense of "clubs" may be golf's."""
        terms = list(map(self._marked, terms))
        needs = {term.node: term.needs for term in terms if term.method is Method.LABEL}
        return [
            term if term.is_listed else term._replace(needs=needs.get(term.node)) for term in terms
        ]

    def _marked(self, term: Term) -> Term:
        """A name of one word, with how familiar that is and the context that it needs."""
        if " " in term.spelling:
            return term
        if term.case is Case.EXACT:
            return (
                term._replace(needs=self._qualified(term)) if term.method is Method.LABEL else term
            )
        wordnet = self._senses.wordnet
        lemmas = wordnet.senses(term.spelling)
        term = term._replace(familiarity=sum(1 + wordnet.count(lemma) for lemma in lemmas))
        nouns = [lemma for lemma in lemmas if lemma.synset().pos() == "n"]
        term = term._replace(
            is_common=term.case is not Case.CAPITAL and any(n.name().islower() for n in nouns)
        )
        if term.method is Method.SYNONYM:
            nodes, naming = self._senses.nodes, self._naming.get(term.spelling.lower(), ())
            below = sum(term.node in nodes[node].lineage[1:] for node in naming)
            term = term._replace(
                branch_share=rounded_count(below) / (rounded_count(len(naming)) + 1)
            )
        if not term.is_listed or len(lemmas) < 2 or term.familiarity < _MIN_FAMILIARITY:
            return term
        return term._replace(
            needs=self._qualified(term) or self._placed(term, [n.synset() for n in nouns])
        )

    def _qualified(self, term: Term) -> NeededContext | None:
        names = self._senses.concepts[term.node].names
        stated = [qualifier(n.text) for n in names if term.spelling in spellings(n.text)]
        if not stated or not stated[0] or stated[0] in self._tags:
            return None
        vector = self._apart(term, self._senses.vectors.encode(stated[0]))
        is_usual = term.sense and (not term.ambiguity or term.ambiguity.prior >= 0.5)
        own = map(self._senses.signature, self._senses.chosen[term.node] if is_usual else ())
        if any(sense @ vector >= _RELATED for sense in own):  # most heavyweights are boxers
            return None
        return NeededContext(stated[0], vector)

    def _placed(self, term: Term, meanings: list[Synset]) -> NeededContext | None:
        senses, node = self._senses, self._senses.nodes[term.node]
        if term.familiarity < _EVERYDAY or node.entity_types or senses.concepts[term.node].senses:
            return None
        own = [meaning for meaning in meanings if meaning in senses.chosen[term.node]]
        if len(node.lineage) >= _DEEP and senses.nodes[node.lineage[1]].specificity >= _NARROW:
            # A ball is a thing and gymnastics is none, so the concept is not just any ball.
            kinds = {_is_physical(s) for above in node.lineage[1:] for s in senses.chosen[above]}
            parent = self._apart(term, senses.vectors.encode(self._parent(term)))
            if kinds and not any(
                _is_physical(meaning) in kinds or senses.signature(meaning) @ parent >= _RELATED
                for meaning in own or meanings
            ):
                return NeededContext(self._parent(term), parent)
        if own and term.ambiguity and term.ambiguity.prior < _RARE_SENSE:
            # Texts on sport have other pools than the game.
            usual = (senses.centrality(meaning, term.node) for meaning in meanings[:2])
            if own[0] not in meanings[:2] and max(usual) >= _AS_USUAL * senses.centrality(
                own[0], term.node
            ):
                vector = self._apart(term, senses.signature(own[0]))
                return NeededContext(own[0].definition(), vector)
        return None

    def _parent(self, term: Term) -> str:
        nodes = self._senses.nodes
        return "".join(nodes[parent].label for parent in nodes[term.node].lineage[1:2])

    def _apart(self, term: Term, vector: Vectors) -> Vectors:
        """The word is in each of its contexts, and the topic in most, so neither may count."""
        for shared in (self._senses.centre, self._senses.vectors.encode(term.spelling)):
            vector = vector - (vector @ shared) * shared
        return unit(vector)


def _is_physical(meaning: Synset) -> bool:
    return any(above.name() == "physical_entity.n.01" for above in ancestors(meaning))
