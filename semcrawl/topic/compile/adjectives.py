"""Adjectives that name a concept as its noun does: "retinal", "hypotonic"."""

import re
from collections.abc import Iterator, Sequence

from semcrawl.language.wordnet import WordNet
from semcrawl.language.words import stem
from semcrawl.topic.compile.senses import SenseChooser
from semcrawl.topic.lexicon import Case, Method, Term

_WEIGHT = 0.6
_MIN_NOUN_LENGTH = 6  # to coin an adjective that WordNet lacks
_ENDINGS = [
    (re.compile(f"(?:{noun})$"), adjective)
    for noun, adjective in [
        ("osis", "otic"),
        ("plasia", "plastic"),
        ("o", "onic"),
        ("(?<=[a-z]{5})(ia|y|ism|e)|(?<=on|st|rm|ph)", "ic"),
        ("(?<=[a-z]{5})(a|um|us|is|e)|(?<=on|rm)", "al"),
        ("(?<=[a-z]{3}l)(a|um|us|e)", "ar"),
    ]
]


def relational_adjectives(wordnet: WordNet) -> dict[str, str]:
    """With their nouns. "Antibacterial", "cordless" and "conelike" say something else."""
    pairs = wordnet.pertainyms()
    return {
        adjective: noun
        for adjective, noun in pairs.items()
        if not adjective.endswith(("less", "like", "oid", "form", "lytic", "genic"))
        and noun[:4] not in adjective[1:]
        and pairs.get(adjective[1:]) != noun  # afebrile
    }


def adjectives(terms: Sequence[Term], senses: SenseChooser) -> Iterator[Term]:
    """Of the ontology's names of one word. Each keeps its noun's rival senses."""
    wordnet, nouns = senses.wordnet, dict[str, Term]()
    for term in terms:
        is_noun = term.is_listed and term.weight == 1 and term.spelling.isalpha()
        if is_noun and term.case is Case.ANY and not senses.nodes[term.node].entity_types:
            nouns.setdefault(wordnet.singular(term.spelling.lower()), term)
    formed = [pair for pair in relational_adjectives(wordnet).items() if pair[1] in nouns]
    for noun in (each for each in nouns if len(each) >= _MIN_NOUN_LENGTH):
        coined = (pattern.sub(ending, noun, 1) for pattern, ending in _ENDINGS)
        formed += [(adjective, noun) for adjective in coined if adjective != noun]
    for adjective, noun in dict(reversed(formed)).items():
        if _says_the_same(adjective, term := nouns[noun], senses):
            yield term._replace(spelling=adjective, method=Method.VARIANT, weight=_WEIGHT, sense="")


def _says_the_same(adjective: str, noun: Term, senses: SenseChooser) -> bool:
    wordnet, word = senses.wordnet, senses.wordnet.singular(noun.spelling.lower())
    if any(map(wordnet.count, wordnet.noun_senses(adjective))):  # a musical is a show
        return False
    if not (meanings := wordnet.senses(adjective, "a")):
        return stem(adjective) == stem(word) and not (noun.ambiguity or wordnet.senses(adjective))
    pertains = meanings[0].related("pertainyms")
    if meanings[0].name().islower() and any(each.name() == word for each in pertains):
        return not noun.ambiguity or any(p.synset() in senses.chosen[noun.node] for p in pertains)
    return not pertains and word in meanings[0].synset().definition()
