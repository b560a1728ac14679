"""Words that a longer name may swap for each other and still mean the same."""

from collections import Counter, defaultdict
from itertools import combinations

from semcrawl.language.wordnet import WordNet
from semcrawl.language.words import fold, stem
from semcrawl.topic.lexicon import LINKING_WORDS, Lexicon, Term

_SWAPS_TO_TRUST = 8


def shared_roots(named: list[Term], lexicon: Lexicon, wordnet: WordNet) -> dict[str, str]:
    """Stems that stand for each other within a longer name.

    WordNet pairs "renal" with "kidney". An ontology pairs two words when many of its concepts
    have names that differ in those alone.
    """
    names: dict[int, set[frozenset[str]]] = defaultdict(set)
    words: set[str] = set()
    for term in named:
        lemmas = [w for w in lexicon.lemmas_of(term.spelling) if w not in LINKING_WORDS]
        if len(lemmas) > 1 and term.weight == 1:
            names[term.node].add(frozenset(map(stem, lemmas)))
            words.update(lemmas)
    swaps: Counter[tuple[str, ...]] = Counter()
    for own in names.values():
        differences = (a ^ b for a, b in combinations(own, 2) if len(a) == len(b) == len(a & b) + 1)
        swaps.update({tuple(sorted(difference)) for difference in differences})
    owners = {name: node for node, own in names.items() for name in own}
    pairs = sorted(
        pair
        for pair, count in swaps.items()
        if count >= _SWAPS_TO_TRUST and count > 2 * _contrasts(frozenset(pair), owners)
    )
    pairs.sort(key=lambda pair: -swaps[pair])
    pairs += [
        (stem(fold(noun)), stem(fold(adjective)))
        for adjective, noun in wordnet.pertainyms().items()
        if fold(adjective) in words or fold(noun) in words
    ]
    roots: dict[str, str] = {}
    heads: set[str] = set()
    for pair in pairs:  # each group is a star, since chains of near synonyms drift apart
        head, other = sorted(pair, key=lambda reduced: reduced not in heads)
        if head != other and not {head, other} & roots.keys() and other not in heads:
            roots[other] = head
            heads.add(head)
    return roots


def _contrasts(pair: frozenset[str], owners: dict[frozenset[str], int]) -> int:
    """How many concepts differ from another in just these words, as "acute" and "chronic" do."""
    word = min(pair)
    return sum(owners.get(name ^ pair, n) != n for name, n in owners.items() if word in name)
