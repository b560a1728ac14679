"""Find the concept that a user means."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from urllib.parse import unquote

from semcrawl.errors import OntologyError
from semcrawl.ontology.model import Concept, NameKind
from semcrawl.vocabulary import OBO, PREFIXES

_MAX_LISTED = 10


def find_concept(concepts: Mapping[str, Concept], prefixes: Mapping[str, str], text: str) -> str:
    """The IRI of the concept with this IRI, CURIE, label, local name or synonym."""
    text = text.strip()
    for iri in _as_iris(text, prefixes):
        if iri in concepts:
            return iri
    wanted = _folded(text)
    tests: list[Callable[[Concept], bool]] = [
        lambda concept: text == concept.label,
        lambda concept: text == _local_name(concept.iri),
        lambda concept: wanted == _folded(concept.label),
        lambda concept: wanted in _folded_names(concept, NameKind.LABEL),
        lambda concept: wanted == _folded(_local_name(concept.iri)),
        lambda concept: wanted.replace(":", " ") == _folded(_local_name(concept.iri)),
        lambda concept: wanted in _folded_names(concept, NameKind.EXACT),
        lambda concept: wanted in _folded_names(concept, *NameKind),
    ]
    for test in tests:
        if found := [concept for concept in concepts.values() if test(concept)]:
            return _only(found, text)
    raise OntologyError(f'The ontology has no concept "{text}". {_advice(concepts, wanted)}')


def _as_iris(text: str, prefixes: Mapping[str, str]) -> Iterable[str]:
    yield text.removeprefix("<").removesuffix(">")
    prefix, colon, local = text.partition(":")
    if colon:
        yield from (known[prefix] + local for known in (prefixes, PREFIXES) if prefix in known)
        yield f"{OBO}{prefix}_{local}"


def _only(found: list[Concept], text: str) -> str:
    first = found[0]
    if all(other.iri in first.equivalents for other in found[1:]):
        return first.iri
    listed = "".join(f"\n  {each.iri} ({each.label})" for each in found[:_MAX_LISTED])
    more = f"\n  and {len(found) - _MAX_LISTED} more" if found[_MAX_LISTED:] else ""
    raise OntologyError(f'"{text}" names {len(found)} concepts. Give the IRI of one:{listed}{more}')


def _advice(concepts: Mapping[str, Concept], wanted: str) -> str:
    labels = {_folded(concept.label): concept.label for concept in concepts.values()}
    for concept in concepts.values():
        for spelling in (_local_name(concept.iri), *(name.text for name in concept.names)):
            labels.setdefault(_folded(spelling), concept.label)
    word = _local_name(wanted)
    close = difflib.get_close_matches(word, labels, n=5, cutoff=0.75)
    close += sorted((name for name in labels if f" {word} " in f" {name} "), key=len)[:5]
    if not close:
        return "Give an IRI, a CURIE, a label or a synonym of a concept that isn't deprecated."
    suggestions = list(dict.fromkeys(f'"{labels[name]}"' for name in close))[:5]
    return f"Did you mean {' or '.join(suggestions)}?"


def _local_name(iri: str) -> str:
    trimmed = iri.rstrip("/#")
    return unquote(trimmed[max(trimmed.rfind("#"), trimmed.rfind("/")) + 1 :])


def _folded_names(concept: Concept, *kinds: NameKind) -> list[str]:
    return [_folded(name.text) for name in concept.names if name.kind in kinds]


def _folded(text: str) -> str:
    """Protégé shows a label of several words in single quotes, and people copy them."""
    text = unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
    return re.sub(r"[\s_]+", " ", text).strip(" '\"")
