"""The words that are a sign of a relation wherever they stand. A cue needs its construction."""

from functools import lru_cache
from typing import NamedTuple

from semcrawl.facts.grammar import PREPOSITIONS
from semcrawl.facts.kinds import KINDS, Kind
from semcrawl.facts.model import OWN, SYNONYM, VAGUE, Relation
from semcrawl.language.words import FUNCTION_WORDS, fold, stem


class Keywords(NamedTuple):
    """Stems. A pair is indexed by whether the subject comes first."""

    own: frozenset[str]  # of its names
    all: frozenset[str]  # of its cues and its kind
    contrary: frozenset[str]
    leading: tuple[frozenset[str], ...]  # of the cues that stand between the two
    prepositions: tuple[frozenset[str], ...]
    is_state: bool
    is_symmetric: bool


@lru_cache(1 << 16)
def stem_of(word: str) -> str:
    """The same for "induces", "induced" and "inducing"."""
    word = fold(word)
    for ending in ("ing", "ed", "es", "s", "e"):
        if word.endswith(ending) and len(word) > len(ending) + 2:
            return stem(word.removesuffix(ending))
    return stem(word)


def keywords_of(relation: Relation) -> Keywords:
    kind, cues = KINDS.get(relation.kind), [cue for cue in relation.cues if cue.weight > VAGUE]
    own = _stems(" ".join(word for cue in cues if cue.weight > SYNONYM for word in cue.words))
    every = _stems(" ".join(word for cue in cues for word in cue.words))
    every |= _kinds_stems(kind) if kind else frozenset()
    contrary = _kinds_stems(KINDS[kind.contrary]) if kind and kind.contrary else frozenset()
    leading, prepositions = [], []
    for forward in (False, True):
        links = [cue for cue in cues if (cue.forward == forward) == (cue.form != "noun")]
        leading.append(_stems(" ".join(cue.words[0] for cue in links)))
        last = {cue.words[-1] for cue in links if cue.weight > SYNONYM} & PREPOSITIONS
        of_kind = kind.prepositions[forward == relation.is_reversed].split() if kind else ()
        prepositions.append(frozenset(last.union(of_kind)))
    # With no verb, as in "has symptom", nothing happens: it just is so.
    is_attribute = any(cue.form == "noun" and cue.weight == OWN for cue in cues)
    return Keywords(
        own,
        every,
        contrary - every,
        tuple(leading),
        tuple(prepositions),
        kind.is_state if kind else is_attribute,
        relation.is_symmetric and relation.domain == relation.range,
    )


def _kinds_stems(kind: Kind) -> frozenset[str]:
    return _stems(" ".join([*kind.names, kind.keywords]).replace(",", ""))


def _stems(words: str) -> frozenset[str]:
    return frozenset(stem_of(word) for word in words.split() if word not in FUNCTION_WORDS)
