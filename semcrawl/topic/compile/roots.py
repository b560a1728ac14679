"""Words that a longer name may swap for each other, or lose, and still mean the same."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

from semcrawl.language import wordnet as wn
from semcrawl.language.words import FUNCTION_WORDS, PUNCTUATION, fold, stem
from semcrawl.topic.branches import Node
from semcrawl.topic.compile.adjectives import relational_adjectives
from semcrawl.topic.lexicon import LINKING_WORDS, Lexicon, Term, variant_key

_SWAPS_TO_TRUST = 8
_SWAPS_TO_TRY = 2
_FAR_COMMONER = 4  # times
# The share of the concepts with a word that must swap it, or leave it out.
_OCCASIONAL, _USUAL, _NEEDLESS = 0.02, 0.1, 0.2
_USUAL_SENSES = 2
_MAX_SUBSTITUTES = 16


class NamingHabits:
    """What an ontology shows by giving a concept several names, and WordNet adds to that."""

    def __init__(
        self,
        named: list[Term],
        nodes: Sequence[Node],
        lexicon: Lexicon,
        lemmas_of: Callable[[str], list[str]],
        wordnet: wn.WordNet,
    ) -> None:
        self._nodes, self._lexicon, self._wordnet = nodes, lexicon, wordnet
        self._words: set[str] = set()
        names = self._names = defaultdict[int, set[frozenset[str]]](set)
        for term in named:
            if term.weight == 1:
                lemmas = set(lemmas_of(term.spelling)) - LINKING_WORDS - PUNCTUATION
                names[term.node].add(frozenset(map(stem, lemmas)))
                self._words.update(lemmas if len(lemmas) > 1 else ())
        self._owners = {name: node for node, own in names.items() for name in own}
        self._holding: dict[str, list[frozenset[str]]] = defaultdict(list)
        for name in self._owners:
            for word in name:
                self._holding[word].append(name)
        self._concepts = Counter(word for own in names.values() for word in set().union(*own))
        # For a word, or a pair of words: how many concepts have names that differ in that alone.
        self._differences: Counter[frozenset[str]] = Counter()
        for own in names.values():
            pairs = (
                a ^ b for a, b in combinations(own, 2) if len(a - b) <= 1 >= len(b - a) and a & b
            )
            self._differences.update(set(pairs))

    def shared_roots(self) -> dict[str, str]:
        """Stems that always stand for each other: "renal" and "kidney", "tumor" and "neoplasm"."""
        habits = self._habits(2, _SWAPS_TO_TRUST, _USUAL)
        pairs = [pair for pair in habits if not self._are_concepts(pair)]
        pairs += [
            [stem(fold(noun)), stem(fold(adjective))]
            for adjective, noun in relational_adjectives(self._wordnet).items()
            if fold(adjective) in self._words or fold(noun) in self._words
        ]
        roots: dict[str, str] = {}
        heads: set[str] = set()
        for pair in pairs:  # each group is a star, since chains of near synonyms drift apart
            head, other = sorted(pair, key=lambda reduced: reduced not in heads)
            if head != other and not {head, other} & roots.keys() and other not in heads:
                roots[other] = head
                heads.add(head)
        return roots

    def substitutes(self) -> dict[str, tuple[str, ...]]:
        """For a text's word, those of the names that it may stand for: "defect", "anomaly"."""
        lexicon, roots = self._lexicon, self._lexicon.roots
        pairs = [
            (roots.get(one, one), roots.get(other, other))
            for pair in self._habits(2, _SWAPS_TO_TRY, _OCCASIONAL)
            for one, other in (pair, pair[::-1])
        ]
        commonest_first = sorted(self._words, key=lambda w: (-len(self._holding[stem(w)]), w))
        for word in (each for each in commonest_first if len(each) > 2 and each.isalpha()):
            pairs += [(lexicon.root(fold(s)), lexicon.root(word)) for s in self._synonyms(word)]
        found: dict[str, list[str]] = defaultdict(list)
        for written, meant in dict.fromkeys(pairs):
            if written != meant and meant in lexicon.variant_stems and _are_words(written, meant):
                found[written].append(meant)
        return {written: tuple(meant[:_MAX_SUBSTITUTES]) for written, meant in found.items()}

    def shortened(self) -> dict[str, tuple[Term, ...]]:
        """Names without a word that the ontology often leaves out: "thyroid (gland) cyst"."""
        lexicon = self._lexicon
        needless = {
            lexicon.roots.get(word, word)
            for (word,) in self._habits(1, _SWAPS_TO_TRUST, _NEEDLESS)
            if frozenset([word]) not in self._owners  # bone marrow is no bone marrow cell
        }
        found: dict[str, tuple[Term, ...]] = {}
        for key, terms in lexicon.variants.items():
            roots = key.split()
            for word in sorted(needless.intersection(roots) - {lexicon.rarest(roots)}):
                found.setdefault(variant_key(root for root in roots if root != word), terms)
        return found

    def narrower_variants(self) -> dict[str, tuple[Term, ...]]:
        """Names with a narrower word that the ontology often takes for theirs.

        Some malformations are concepts under the abnormality of their organ, and others are its
        synonyms. So one that the ontology lacks is that abnormality.
        """
        roots, narrower = self._lexicon.roots, defaultdict[str, list[str]](list)
        for pair in self._frequent(2, _SWAPS_TO_TRY, _OCCASIONAL):
            word, broader = sorted(pair, key=self._concepts.__getitem__)
            if self._concepts[broader] >= _FAR_COMMONER * self._concepts[word]:
                rivals = list(self._rivals(frozenset(pair), word))
                steps = sum(other in self._nodes[node].lineage for node, other in rivals)
                if steps >= max(_SWAPS_TO_TRY, len(rivals) / 2):
                    narrower[roots.get(broader, broader)].append(roots.get(word, word))
        found: dict[str, tuple[Term, ...]] = {}
        for key, terms in self._lexicon.variants.items():
            for at, broader in enumerate(name := key.split()):
                for word in narrower.get(broader, ()):
                    found.setdefault(variant_key([*name[:at], word, *name[at + 1 :]]), terms)
        return found

    def _habits(self, size: int, least: int, share: float) -> list[list[str]]:
        """The frequent differences that seldom tell concepts apart, as "acute" and "chronic" do."""
        return [
            words
            for words in self._frequent(size, least, share)
            if self._differences[both := frozenset(words)]
            > 2 * len(list(self._rivals(both, min(words, key=self._concepts.__getitem__))))
        ]

    def _frequent(self, size: int, least: int, share: float) -> list[list[str]]:
        """Differences of so many words between the names of one concept, the commonest first."""
        frequent = [
            (-count, sorted(words))
            for words, count in self._differences.items()
            if len(words) == size
            and count >= max(least, share * min(map(self._concepts.__getitem__, words)))
        ]
        return [words for _, words in sorted(frequent)]

    def _rivals(self, words: frozenset[str], held: str) -> Iterator[tuple[int, int]]:
        """Each concept with `held` in a name, and another whose name differs in just `words`."""
        for name in self._holding[held]:
            node = self._owners[name]
            if (other := self._owners.get(name ^ words, node)) != node:
                yield node, other

    def _are_concepts(self, pair: list[str]) -> bool:
        """A nerve cell is a neuron, but a cell is none."""
        return len({self._owners.get(frozenset([word])) for word in pair} - {None}) == 2

    def _synonyms(self, word: str) -> list[str]:
        """Words that usually have a sense that this one usually has."""
        return [
            name
            for part in "na"
            for synset in self._wordnet.synsets(word, part, _USUAL_SENSES)
            for name in synset.lemma_names()
            if name != word and name.islower() and synset in self._wordnet.synsets(name, part, 1)
        ]


def _are_words(*roots: str) -> bool:
    return all(root.isalpha() and len(root) > 2 and root not in FUNCTION_WORDS for root in roots)
