"""Assesses the evidence about one term: what it is, where it goes, and how sure."""

import math
import re
from collections import Counter, defaultdict
from typing import Literal, NamedTuple

from semcrawl.curate.suggest.evidence import Evidence, EvidenceKind
from semcrawl.curate.suggest.placement import Placer
from semcrawl.curate.suggest.terminology import Terminology
from semcrawl.language.wordnet import Synset, words_of
from semcrawl.language.words import FUNCTION_WORDS
from semcrawl.topic.compile.spellings import is_acronym

SuggestionKind = Literal["subclass", "individual", "synonym"]

_TERM = re.compile(r"(?=.*[^\W\d_]{2})[^\W_][\w'’.+-]*(?: [\w'’.+-]+){0,4}")
_MAX_TERM_LENGTH = 60
_WORDNET_VOTES = 0.5
_EVERYDAY = 30  # uses in WordNet's sample at which a word's score is halved
_CONTEXT_WEIGHT = 0.6


class Assessment(NamedTuple):
    kind: SuggestionKind
    text: str
    concept: str
    score: float
    evidence: list[Evidence]  # best first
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


def assess(evidence: list[Evidence], placer: Placer) -> Assessment | None:
    known = placer.known
    text = _spelling(evidence, known)
    synonym = _as_synonym(text, [item for item in evidence if item.kind.gives_synonym])
    child = _as_child(text, [item for item in evidence if not item.kind.gives_synonym], placer)
    best = max(filter(None, [synonym, child]), key=lambda each: each.score, default=None)
    if synonym and child and child.concept in known.ancestors(synonym.concept):
        # "Flu is a disease" is no argument against flu being influenza.
        best = synonym._replace(score=max(synonym.score, child.score))
    if best is None:
        return None
    score = best.score * _EVERYDAY / (_EVERYDAY + known.familiarity(text))
    if known.roles[best.concept] == "context":
        score *= _CONTEXT_WEIGHT
    best.evidence.sort(key=lambda item: (len(item.sentence.split()) < 5, -item.kind.strength))
    return best._replace(score=score)


def _as_synonym(text: str, evidence: list[Evidence]) -> Assessment | None:
    if not evidence:
        return None
    agreeing = max(_by_concept(evidence), key=_support)
    score = 1 - math.exp(-_support(agreeing))
    return Assessment("synonym", text, agreeing[0].concept, score, agreeing)


def _as_child(text: str, evidence: list[Evidence], placer: Placer) -> Assessment | None:
    known = placer.known
    evidence = [item for item in evidence if item.siblings or known.can_have_children(item.concept)]
    if not evidence:
        return None
    listed = [item for item in evidence if item.siblings]
    stated = _by_concept([item for item in evidence if not item.siblings])
    opinions = [(_support(group), placer.under(group[0].concept)) for group in stated]
    if listed:
        siblings = [iri for item in listed for iri in item.siblings]
        opinions.append((_support(listed), placer.beside(siblings)))
    if synset := _sense(text, evidence, known):
        opinions.append((_WORDNET_VOTES, placer.near_in_wordnet(synset)))
        if not any(item.sense for item in evidence):
            opinions.append((_WORDNET_VOTES, placer.under(known.above_in_wordnet(synset))))
    parent, votes = placer.choose(opinions)
    if not parent:
        return None
    # Evidence that points elsewhere still shows that the term belongs somewhere.
    score = 1 - math.exp(-(votes + sum(weight for weight, _ in opinions)) / 2)
    agreeing = [item for item in evidence if item.siblings or parent in placer.under(item.concept)]
    agreeing += [item for item in evidence if item.concept in known.ancestors(parent)]
    kind, sense = _kind(text, evidence, synset), synset.name() if synset else ""
    return Assessment(kind, text, parent, score, agreeing or evidence, sense)


def _by_concept(evidence: list[Evidence]) -> list[list[Evidence]]:
    groups: dict[str, list[Evidence]] = defaultdict(list)
    for item in evidence:
        groups[item.concept].append(item)
    return list(groups.values())


def _support(evidence: list[Evidence]) -> float:
    """Kinds of evidence add up as if independent; more pages with the same kind add less."""
    pages = Counter(kind for kind, _ in dict.fromkeys((item.kind, item.url) for item in evidence))
    return sum(
        -math.log(1 - kind.strength) * (1 + math.log(count) / 2) for kind, count in pages.items()
    )


def _spelling(evidence: list[Evidence], known: Terminology) -> str:
    """The commonest spelling, in the singular, with a capital only if it has one mid-sentence."""
    inner = [item.text for item in evidence if not item.is_initial]
    ((text, _),) = Counter(inner or [item.text for item in evidence]).most_common(1)
    *first, last = text.split(" ")
    singular = known.wordnet.singular(last.lower())
    is_seen = any(item.text.lower().endswith(singular) for item in evidence)
    is_entry = text.lower().replace(" ", "_") in known.wordnet.nouns
    if singular != last.lower() and (is_seen or (last.islower() and not is_entry)):
        last = singular if last.islower() else last[0] + singular[1:]
    text = " ".join([*first, last])
    synset = _sense(text, evidence, known)
    listed = map(words_of, synset.lemmas() if synset else ())
    if same := [name for name in listed if name.lower() == text.lower() and not is_acronym(text)]:
        return same[0]
    is_plain = text[1:].islower() and not re.search("['’]", text)
    is_ever_lower = any(item.text.islower() for item in evidence)
    is_name = any(item.is_name for item in evidence) and not is_ever_lower
    return text.lower() if is_plain and not is_name else text


def _sense(text: str, evidence: list[Evidence], known: Terminology) -> Synset | None:
    key = next((item.sense for item in evidence if item.sense), "")
    return known.wordnet.find(key) if key else known.sense_in_topic(text)


def _kind(text: str, evidence: list[Evidence], synset: Synset | None) -> SuggestionKind:
    """A proper name is an individual, unless it names a kind: "Huntington's disease"."""
    if not text[0].isupper() or any(item.kind is EvidenceKind.KIND_OF for item in evidence):
        return "subclass"
    if synset:
        return "individual" if synset.instance_hypernyms() else "subclass"
    is_named = any(item.is_name for item in evidence)
    return "individual" if is_named and not text.split()[-1].islower() else "subclass"
