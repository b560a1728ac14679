"""Turns the clues about one term into a verdict: what it is, where it goes, and how sure."""

import math
import re
from collections import Counter, defaultdict
from typing import Literal, NamedTuple

from semcrawl.curate.suggest.evidence import Clue, Source
from semcrawl.curate.suggest.placement import Placer
from semcrawl.curate.suggest.terminology import Terminology
from semcrawl.language.wordnet import Synset, words_of
from semcrawl.language.words import FUNCTION_WORDS
from semcrawl.topic.compile.spellings import is_acronym

Kind = Literal["subclass", "individual", "synonym"]

_TERM = re.compile(r"(?=.*[^\W\d_]{2})[^\W_][\w'’.+-]*(?: [\w'’.+-]+){0,4}")
_MAX_TERM_LENGTH = 60
_WORDNET_VOTES = 0.5
_EVERYDAY = 30  # uses in WordNet's sample at which a word's score is halved
_CONTEXT_WEIGHT = 0.6


class Verdict(NamedTuple):
    kind: Kind
    text: str
    concept: str
    score: float
    clues: list[Clue]  # best first
    synset: str = ""  # terms that share one are the same new concept


def is_new_term(text: str, known: Terminology) -> bool:
    words = text.lower().split()
    return (
        len(text) <= _MAX_TERM_LENGTH
        and bool(_TERM.fullmatch(text))
        and (text.isupper() or not {words[0], words[-1]} & (FUNCTION_WORDS - {"a", "the"}))
        and not {"and", "or", "is", "are"}.intersection(words)
        and not known.has(text)
    )


def weigh(clues: list[Clue], placer: Placer) -> Verdict | None:
    known = placer.known
    text = _spelling(clues, known)
    synonym = _as_synonym(text, [clue for clue in clues if clue.source.gives_synonym])
    child = _as_child(text, [clue for clue in clues if not clue.source.gives_synonym], placer)
    best = max(filter(None, [synonym, child]), key=lambda verdict: verdict.score, default=None)
    if synonym and child and child.concept in known.ancestors(synonym.concept):
        # "Flu is a disease" is no argument against flu being influenza.
        best = synonym._replace(score=max(synonym.score, child.score))
    if best is None:
        return None
    score = best.score * _EVERYDAY / (_EVERYDAY + known.familiarity(text))
    if known.roles[best.concept] == "context":
        score *= _CONTEXT_WEIGHT
    best.clues.sort(key=lambda clue: (len(clue.sentence.split()) < 5, -clue.source.strength))
    return best._replace(score=score)


def _as_synonym(text: str, clues: list[Clue]) -> Verdict | None:
    if not clues:
        return None
    agreeing = max(_by_concept(clues), key=_support)
    score = 1 - math.exp(-_support(agreeing))
    return Verdict("synonym", text, agreeing[0].concept, score, agreeing)


def _as_child(text: str, clues: list[Clue], placer: Placer) -> Verdict | None:
    known = placer.known
    clues = [clue for clue in clues if clue.siblings or known.can_have_children(clue.concept)]
    if not clues:
        return None
    listed = [clue for clue in clues if clue.siblings]
    stated = _by_concept([clue for clue in clues if not clue.siblings])
    opinions = [(_support(group), placer.under(group[0].concept)) for group in stated]
    if listed:
        siblings = [iri for clue in listed for iri in clue.siblings]
        opinions.append((_support(listed), placer.beside(siblings)))
    if synset := _sense(text, clues, known):
        opinions.append((_WORDNET_VOTES, placer.near_in_wordnet(synset)))
        if not any(clue.sense for clue in clues):
            opinions.append((_WORDNET_VOTES, placer.under(known.above_in_wordnet(synset))))
    parent, votes = placer.choose(opinions)
    if not parent:
        return None
    # Clues that point elsewhere still show that the term belongs somewhere.
    score = 1 - math.exp(-(votes + sum(weight for weight, _ in opinions)) / 2)
    agreeing = [c for c in clues if c.siblings or parent in placer.under(c.concept)]
    agreeing += [c for c in clues if c.concept in known.ancestors(parent)]
    kind = _kind(text, clues, synset)
    return Verdict(kind, text, parent, score, agreeing or clues, synset.name() if synset else "")


def _by_concept(clues: list[Clue]) -> list[list[Clue]]:
    groups: dict[str, list[Clue]] = defaultdict(list)
    for clue in clues:
        groups[clue.concept].append(clue)
    return list(groups.values())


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
    synset = _sense(text, clues, known)
    listed = map(words_of, synset.lemmas() if synset else ())
    if same := [name for name in listed if name.lower() == text.lower() and not is_acronym(text)]:
        return same[0]
    is_plain = text[1:].islower() and not re.search("['’]", text)
    is_name = any(clue.is_name for clue in clues) and not any(c.text.islower() for c in clues)
    return text.lower() if is_plain and not is_name else text


def _sense(text: str, clues: list[Clue], known: Terminology) -> Synset | None:
    key = next((clue.sense for clue in clues if clue.sense), "")
    return known.wordnet.find(key) if key else known.sense_in_topic(text)


def _kind(text: str, clues: list[Clue], synset: Synset | None) -> Kind:
    """A proper name is an individual, unless it names a kind: "Huntington's disease"."""
    if not text[0].isupper() or any(clue.source is Source.KIND_OF for clue in clues):
        return "subclass"
    if synset:
        return "individual" if synset.instance_hypernyms() else "subclass"
    is_named = any(clue.is_name for clue in clues)
    return "individual" if is_named and not text.split()[-1].islower() else "subclass"
