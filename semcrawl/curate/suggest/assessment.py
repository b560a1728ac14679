"""Assesses the evidence about one term: what it is, where it goes, and how sure."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Literal, NamedTuple

from semcrawl.curate.suggest.evidence import Evidence, EvidenceKind
from semcrawl.curate.suggest.neighbours import LikeLabels
from semcrawl.curate.suggest.placement import Placer, Shares
from semcrawl.curate.suggest.terminology import Terminology
from semcrawl.language.wordnet import Synset, words_of
from semcrawl.language.words import FUNCTION_WORDS
from semcrawl.language_codes import ENGLISH
from semcrawl.topic.compile.cache import has_embedding_model
from semcrawl.topic.compile.spellings import is_acronym

SuggestionKind = Literal["subclass", "individual", "synonym"]

MAX_TERMS = 3000  # that are assessed, the best attested first

_TERM = re.compile(r"(?=.*[^\W\d_]{2})[^\W_][\w'’.+-]*(?: [\w'’.+-]+){0,4}")
_NO_TERM = re.compile(
    r"(?:(?:list|type|kind|example|history)s? of|every|since|except|whose) |.* an? ", re.IGNORECASE
)
_MAX_TERM_LENGTH = 60
_WORDNET_VOTES = 0.5
_EVERYDAY = 12  # uses in WordNet's sample at which a word's score is halved
_CONTEXT_WEIGHT = 0.6
_MEANING_VOTES = 1.0
_MAX_SIBLING_VOTES = 0.5  # a list may be in any order, so its neighbours say little
_USUAL_LIKENESS, _LIKENESS_SPREAD = 0.48, 0.05
_VOUCHING = (
    EvidenceKind.LINE,
    EvidenceKind.DEFINITION,
    EvidenceKind.HYPONYM,
    EvidenceKind.RELATIVE,
)
_FIT_IF_VOUCHED = 0.7
_FIT_IF_STATED = 0.15  # what a page calls a kind of a concept is listed, if only at the end
_AT_THE_TOP, _DOUBTFUL = 0.5, 0.4
_MANY_KINDS = 5


class Assessment(NamedTuple):
    kind: SuggestionKind
    text: str
    concept: str
    score: float
    evidence: list[Evidence]  # best first
    synset: str = ""  # terms that share one are the same new concept
    language: str = ENGLISH

    @property
    def sentences(self) -> dict[str, str]:
        """With the URL of each."""
        urls = {item.sentence: item.url for item in reversed(self.evidence)}
        return {item.sentence: urls[item.sentence] for item in self.evidence}


def is_new_term(text: str, known: Terminology) -> bool:
    words = text.lower().split()
    return (
        len(text) <= _MAX_TERM_LENGTH
        and bool(_TERM.fullmatch(text))
        and (text.isupper() or not {words[0], words[-1]} & (FUNCTION_WORDS - {"a", "the"}))
        and (FUNCTION_WORDS - {"of", "a", "the", "in", "on"}).isdisjoint(words[1:-1])
        and not _NO_TERM.match(text)
        and not known.has(text)
    )


def assess_all(terms: list[list[Evidence]], known: Terminology) -> Iterator[Assessment]:
    """Each term is given as its evidence."""
    placer = Placer(known)
    terms = sorted(terms, key=_support, reverse=True)[:MAX_TERMS]
    texts = [_spelling(evidence, known) for evidence in terms]
    near: list[dict[str, float]] = [{} for _ in terms]
    if terms and has_embedding_model():
        senses = map(partial(_sense, known=known), texts, terms)
        glosses = [sense.definition() if sense else "" for sense in senses]
        near = LikeLabels(known).of(list(zip(texts, glosses, strict=True)))
    return filter(None, map(partial(_assess, placer), texts, terms, near))


def _assess(
    placer: Placer, text: str, evidence: list[Evidence], near: dict[str, float]
) -> Assessment | None:
    known = placer.known
    synonym = _as_synonym(text, [item for item in evidence if item.kind.gives_synonym])
    child = _as_child(
        text, [item for item in evidence if not item.kind.gives_synonym], near, placer
    )
    best = max(filter(None, [synonym, child]), key=lambda each: each.score, default=None)
    is_guess = synonym and all(item.kind is EvidenceKind.SYNONYM for item in synonym.evidence)
    if synonym and child and not is_guess and child.concept in known.ancestors(synonym.concept):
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


def _as_child(
    text: str, evidence: list[Evidence], near: dict[str, float], placer: Placer
) -> Assessment | None:
    known = placer.known
    evidence = [
        item
        for item in evidence
        if item.siblings or not item.concept or known.can_have_children(item.concept)
    ]
    synset = _sense(text, evidence, known)
    if is_person := _is_person(
        text, evidence, synset, known
    ):  # who goes only under a class of people
        evidence = [item for item in evidence if _says_who(item, known)]
        groups = _by_concept(evidence)
        opinions = [(_support(group), {group[0].concept: 1.0}) for group in groups]
    else:
        opinions = list(_opinions(evidence, synset, placer))
        opinions += [(_MEANING_VOTES, placer.near_in_meaning(text, near))] if near else []
    parent, votes = placer.choose(opinions) if evidence else ("", 0)
    if not parent:
        return None
    agreement = votes / sum(weight for weight, _ in opinions)
    score = (1 - math.exp(-_support(evidence))) * agreement**0.3
    is_unknown = is_person or (" " not in text and not known.wordnet.senses(text))
    is_vouched = any(_vouches(item, is_unknown) for item in evidence)
    is_stated = any(item.kind in (EvidenceKind.SUCH_AS, EvidenceKind.KIND_OF) for item in evidence)
    score *= max(_fit(near), _FIT_IF_VOUCHED * is_vouched, _FIT_IF_STATED * is_stated)
    score *= max(_AT_THE_TOP, 1 - placer.breadth(parent) ** 2)
    score *= _DOUBTFUL if _is_doubtful(text, synset, placer) else 1
    above = {"", parent, *known.ancestors(parent)}
    agreeing = [
        item
        for item in evidence
        if item.siblings or item.concept in above or parent in placer.under(item.concept)
    ]
    kind, sense = _kind(text, evidence, synset), synset.name() if synset else ""
    return Assessment(kind, text, parent, score**0.5, agreeing or evidence, sense)


def _vouches(item: Evidence, is_unknown: bool) -> bool:
    """The model knows few rare words and names, so such evidence stands in for its opinion."""
    return is_unknown or item.kind in _VOUCHING or (item.is_name and len(item.siblings) > 1)


def _is_doubtful(text: str, synset: Synset | None, placer: Placer) -> bool:
    """A word that usually means something else, or is wider than the concepts that end in it."""
    wordnet = placer.known.wordnet
    senses = [lemma.synset() for lemma in wordnet.noun_senses(text)]
    is_unusual = bool(synset) and synset not in senses[:1] and len(senses) > 2
    is_adjective = len(wordnet.senses(text, "a")) > len(senses)
    return is_unusual or is_adjective or placer.count_ending_in(text) >= _MANY_KINDS


def _is_person(
    text: str, evidence: list[Evidence], synset: Synset | None, known: Terminology
) -> bool:
    if synset:
        return synset.lexname() == "noun.person"
    return text.split()[-1].istitle() and any(
        item.is_person or (item.kind is EvidenceKind.APPOSITION and _says_who(item, known))
        for item in evidence
    )


def _says_who(item: Evidence, known: Terminology) -> bool:
    concept = known.concepts.get(item.concept)
    return item.kind is EvidenceKind.ENTITY or bool(concept and known.is_of_people(concept.label))


def _opinions(
    evidence: list[Evidence], synset: Synset | None, placer: Placer
) -> Iterator[tuple[float, Shares]]:
    """Where each source would put the term, with the source's weight."""
    for group in _by_concept([item for item in evidence if item.concept and not item.siblings]):
        yield _support(group), placer.under(group[0].concept)
    if listed := [item for item in evidence if item.siblings]:
        yield (
            min(_MAX_SIBLING_VOTES, _support(listed)),
            placer.beside([iri for item in listed for iri in item.siblings]),
        )
    if synset:
        yield _WORDNET_VOTES, placer.near_in_wordnet(synset)
        above = placer.known.above_in_wordnet(synset)
        if above and not any(item.kind is EvidenceKind.HYPONYM for item in evidence):
            yield _WORDNET_VOTES, placer.under(above)


def _fit(near: dict[str, float]) -> float:
    """From 0 to 1: how much a term is the kind of thing that the ontology has."""
    nearest = list(near.values())[1:5]  # one like label may only share a word
    if not nearest:
        return 1.0
    return 1 / (1 + math.exp((_USUAL_LIKENESS - sum(nearest) / len(nearest)) / _LIKENESS_SPREAD))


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
