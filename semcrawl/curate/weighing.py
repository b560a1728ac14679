"""Turns the clues about one term into a verdict: what it is, where it goes, and how sure."""

import math
import re
from collections import Counter, defaultdict
from typing import Literal, NamedTuple

from semcrawl.curate.clues import Clue, Source
from semcrawl.curate.terminology import Terminology
from semcrawl.language.words import FUNCTION_WORDS
from semcrawl.topic.spellings import is_acronym

Kind = Literal["subclass", "individual", "synonym"]

_TERM = re.compile(r"(?=.*[^\W\d_]{2})[^\W_][\w'’.+-]*(?: [\w'’.+-]+){0,4}")
_LONGEST_TERM = 60
_FROM_ANCESTOR = 0.7  # how much a clue for a concept supports one below it
_EVERYDAY = 30  # uses in WordNet's sample at which a word's score is halved
_CONTEXT_WEIGHT = 0.6


class Verdict(NamedTuple):
    kind: Kind
    text: str
    concept: str
    score: float
    clues: list[Clue]  # best first


def is_new_term(text: str, known: Terminology) -> bool:
    words = text.lower().split()
    return (
        len(text) <= _LONGEST_TERM
        and bool(_TERM.fullmatch(text))
        and (text.isupper() or not {words[0], words[-1]} & (FUNCTION_WORDS - {"a", "the"}))
        and not known.has(text)
    )


def weigh(clues: list[Clue], known: Terminology) -> Verdict | None:
    text = _spelling(clues, known)
    aliases = [clue for clue in clues if clue.source.gives_synonym]
    below = [clue for clue in clues if not clue.source.gives_synonym]
    has_hyponym = any(clue.source is Source.HYPONYM for clue in below)
    if below and not has_hyponym and (parent := known.above_in_wordnet(text)):
        best = max(below, key=lambda clue: clue.source.strength)
        below.append(best._replace(concept=parent, source=Source.HYPONYM))
    below = [clue for clue in below if known.can_have_children(clue.concept)]
    verdicts = []
    if aliases:
        verdicts.append(_verdict("synonym", text, aliases, known))
    if below:
        verdicts.append(_verdict(_kind(text, below, known), text, below, known))
    return max(verdicts, key=lambda verdict: verdict.score, default=None)


def _verdict(kind: Kind, text: str, clues: list[Clue], known: Terminology) -> Verdict:
    by_concept: dict[str, list[Clue]] = defaultdict(list)
    for clue in clues:
        by_concept[clue.concept].append(clue)
    own = {iri: _support(group) for iri, group in by_concept.items()}

    def above(iri: str) -> set[str]:
        return set() if kind == "synonym" else known.ancestors(iri) & own.keys()

    def backing(iri: str) -> float:
        return own[iri] + _FROM_ANCESTOR * sum(own[other] for other in sorted(above(iri)))

    concept = max(sorted(own), key=backing)
    agreeing = [c for c in clues if c.concept == concept or c.concept in above(concept)]
    others = sum(own[iri] for iri in sorted(own.keys() - above(concept) - {concept}))
    # Clues for another parent still show that the term belongs somewhere.
    score = 1 - math.exp(-_support(agreeing) - others / 3)
    score *= _EVERYDAY / (_EVERYDAY + known.familiarity(text))
    if known.roles[concept] == "context":
        score *= _CONTEXT_WEIGHT
    agreeing.sort(key=lambda clue: (len(clue.sentence.split()) < 5, -clue.source.strength))
    return Verdict(kind, text, concept, score, agreeing)


def _support(clues: list[Clue]) -> float:
    """Sources add up as independent witnesses; more pages with the same source add less."""
    pages = Counter(source for source, _ in dict.fromkeys((c.source, c.url) for c in clues))
    return sum(
        -math.log(1 - source.strength) * (1 + math.log(count) / 2)
        for source, count in pages.items()
    )


def _spelling(clues: list[Clue], known: Terminology) -> str:
    """The commonest spelling, in the singular, with a capital only if it has one mid-sentence."""
    inner = [clue.text for clue in clues if not clue.is_initial]
    ((text, _),) = Counter(inner or [clue.text for clue in clues]).most_common(1)
    *first, last = text.split(" ")
    singular = known.wordnet.singular(last.lower())
    is_seen = any(clue.text.lower().endswith(singular) for clue in clues)
    is_entry = text.lower().replace(" ", "_") in known.wordnet.nouns
    if singular != last.lower() and (is_seen or (last.islower() and not is_entry)):
        last = singular if last.islower() else last[0] + singular[1:]
    text = " ".join([*first, last])
    if listed := [lemma.name().replace("_", " ") for lemma in known.wordnet.noun_senses(text)]:
        same = [name for name in listed if name.lower() == text.lower()]
        if same and not is_acronym(text) and not (inner and text[0].isupper()):
            return str(same[0])
    is_plain = text[1:].islower() and "'" not in text and not any(c.is_name for c in clues)
    return text.lower() if is_plain and not inner else text


def _kind(text: str, clues: list[Clue], known: Terminology) -> Kind:
    """A proper name is an individual, unless it is named as a kind: "Huntington's disease"."""
    senses = [lemma.synset() for lemma in known.wordnet.noun_senses(text)]
    if not text[0].isupper() or any(clue.source is Source.KIND_OF for clue in clues):
        return "subclass"
    if any(synset.instance_hypernyms() for synset in senses):
        return "individual"
    is_named = any(clue.is_name for clue in clues) and not senses
    return "individual" if is_named and not text.split()[-1].islower() else "subclass"
