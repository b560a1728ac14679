"""Finds the concept that a user means, by the same rules for every flag and box."""

import difflib
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from urllib.parse import unquote

from semcrawl.errors import OntologyError
from semcrawl.ontology.model import Concept, NameKind
from semcrawl.vocabulary import OBO, PREFIXES

_MAX_LISTED = 10
_QUOTES = str.maketrans("’‘ʼ`´′“”", "''''''\"\"")


def find_concept(concepts: Mapping[str, Concept], prefixes: Mapping[str, str], text: str) -> str:
    """The IRI of the concept with this IRI, CURIE, label, local name or synonym."""
    if iri := match_concept(concepts, prefixes, text):
        return iri
    if found := _best_matches(concepts, prefixes, text):
        raise _ambiguous(found, text.strip())
    advice = _advice(concepts, _folded(text))
    raise OntologyError(f'The ontology has no concept "{text.strip()}". {advice}')


def match_concept(
    concepts: Mapping[str, Concept], prefixes: Mapping[str, str], text: str
) -> str | None:
    """As `find_concept`, but None for no match or several: working out advice is slow."""
    found = _best_matches(concepts, prefixes, text)
    if found and all(other.iri in found[0].equivalents for other in found[1:]):
        return found[0].iri
    return None


def rank_concepts(
    concepts: Mapping[str, Concept], prefixes: Mapping[str, str], text: str
) -> list[Concept]:
    """A list to pick from: those that `text` names, then those with a name that holds it."""
    wanted = _folded(text)
    named = [
        concept
        for concept in concepts.values()
        if any(wanted in _folded(spelling) for spelling in _spellings(concept))
    ]
    named.sort(key=lambda concept: (wanted not in _folded(concept.label), len(concept.label)))
    best = _best_matches(concepts, prefixes, text)
    return list({concept.iri: concept for concept in best + named}.values()) if wanted else []


def _best_matches(
    concepts: Mapping[str, Concept], prefixes: Mapping[str, str], text: str
) -> list[Concept]:
    text = text.strip()
    for iri in _as_iris(text, prefixes):
        if iri in concepts:
            return [concepts[iri]]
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
            return found
    return []


def _as_iris(text: str, prefixes: Mapping[str, str]) -> Iterator[str]:
    yield text.removeprefix("<").removesuffix(">")
    prefix, colon, local = text.partition(":")
    if colon:
        yield from (known[prefix] + local for known in (prefixes, PREFIXES) if prefix in known)
        yield f"{OBO}{prefix}_{local}"


def _ambiguous(found: list[Concept], text: str) -> OntologyError:
    listed = "".join(f"\n  {each.iri} ({each.label})" for each in found[:_MAX_LISTED])
    more = f"\n  and {len(found) - _MAX_LISTED} more" if found[_MAX_LISTED:] else ""
    return OntologyError(
        f'"{text}" names {len(found)} concepts. Give the IRI of one:{listed}{more}'
    )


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


def _spellings(concept: Concept) -> list[str]:
    return [concept.label, *(name.text for name in concept.names)]


def _local_name(iri: str) -> str:
    trimmed = iri.rstrip("/#")
    return unquote(trimmed[max(trimmed.rfind("#"), trimmed.rfind("/")) + 1 :])


def _folded_names(concept: Concept, *kinds: NameKind) -> list[str]:
    return [_folded(name.text) for name in concept.names if name.kind in kinds]


def _folded(text: str) -> str:
    """Protégé shows a label of several words in single quotes, and people copy them."""
    if not text.isascii() or "`" in text:
        text = unicodedata.normalize("NFKC", text.translate(_QUOTES))
    return " ".join(text.casefold().replace("_", " ").split()).strip(" '\"")
