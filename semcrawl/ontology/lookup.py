"""Finds the concept that a user means, by the same rules for every flag and box."""

import difflib
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from urllib.parse import unquote

from semcrawl.errors import OntologyError
from semcrawl.ontology.model import Concept, NameKind
from semcrawl.vocabulary import OBO, PREFIXES

_MAX_LISTED = 10
_QUOTES = str.maketrans("’‘ʼ`´′“”", "''''''\"\"")


def find_concept(
    concepts: Mapping[str, Concept],
    prefixes: Mapping[str, str],
    text: str,
    called: Sequence[str] = (),
) -> str:
    """The IRI of the concept with this IRI, CURIE, label, local name or synonym.

    Failing that, one of `called`: the IRIs of those that the caller knows to go by this text.
    """
    if iri := match_concept(concepts, prefixes, text, called):
        return iri
    if found := _best_matches(concepts, prefixes, text, called):
        raise _ambiguous(found, text.strip())
    advice = _advice(concepts, fold_name(text))
    raise OntologyError(f'The ontology has no concept "{text.strip()}". {advice}')


def match_concept(
    concepts: Mapping[str, Concept],
    prefixes: Mapping[str, str],
    text: str,
    called: Sequence[str] = (),
) -> str | None:
    """As `find_concept`, but None for no match or several: working out advice is slow."""
    found = _best_matches(concepts, prefixes, text, called)
    if found and all(other.iri in found[0].equivalents for other in found[1:]):
        return found[0].iri
    return None


def rank_concepts(
    concepts: Mapping[str, Concept],
    prefixes: Mapping[str, str],
    text: str,
    called: Sequence[str] = (),
) -> list[Concept]:
    """A list to pick from: those that `text` names, then those with a name that holds it."""
    wanted = fold_name(text)
    named = [
        concept
        for concept in concepts.values()
        if any(wanted in name for name in [fold_name(concept.label), *_names(concept, *NameKind)])
    ]
    named.sort(key=lambda concept: (wanted not in fold_name(concept.label), len(concept.label)))
    best = _best_matches(concepts, prefixes, text, called)
    best += [concepts[iri] for iri in called if iri in concepts]
    return list({concept.iri: concept for concept in best + named}.values()) if wanted else []


def _best_matches(
    concepts: Mapping[str, Concept],
    prefixes: Mapping[str, str],
    text: str,
    called: Sequence[str] = (),
) -> list[Concept]:
    text = text.strip()
    for iri in as_iris(text, prefixes):
        if iri in concepts:
            return [concepts[iri]]
    wanted = fold_name(text)
    tests: list[Callable[[Concept], bool]] = [
        lambda concept: text == concept.label,
        lambda concept: text == _local_name(concept.iri),
        lambda concept: wanted == fold_name(concept.label),
        lambda concept: wanted in _names(concept, NameKind.LABEL),
        lambda concept: wanted == fold_name(_local_name(concept.iri)),
        lambda concept: wanted.replace(":", " ") == fold_name(_local_name(concept.iri)),
        lambda concept: wanted in _names(concept, NameKind.EXACT),
        lambda concept: wanted in _names(concept, *NameKind),
        lambda concept: concept.iri in called,
    ]
    for test in tests:
        if found := [concept for concept in concepts.values() if test(concept)]:
            return found
    return []


def as_iris(text: str, prefixes: Mapping[str, str]) -> Iterator[str]:
    yield text.removeprefix("<").removesuffix(">")
    prefix, colon, local = text.partition(":")
    if colon:
        yield from (known[prefix] + local for known in (prefixes, PREFIXES) if prefix in known)
        yield from (f"{OBO}{prefix}_{local}", f"{OBO}{prefix.upper()}_{local}")
    elif "_" in text:
        yield OBO + text


def _ambiguous(found: list[Concept], text: str) -> OntologyError:
    listed = "".join(f"\n  {each.iri} ({each.label})" for each in found[:_MAX_LISTED])
    more = f"\n  and {len(found) - _MAX_LISTED} more" if found[_MAX_LISTED:] else ""
    return OntologyError(
        f'"{text}" names {len(found)} concepts. Give the IRI of one:{listed}{more}'
    )


def _advice(concepts: Mapping[str, Concept], wanted: str) -> str:
    labels = {fold_name(concept.label): concept.label for concept in concepts.values()}
    for concept in concepts.values():
        for spelling in folded_spellings(concept):
            labels.setdefault(spelling, concept.label)
    word = _local_name(wanted)
    close = difflib.get_close_matches(word, labels, n=5, cutoff=0.75)
    close += sorted((name for name in labels if f" {word} " in f" {name} "), key=len)[:5]
    if not close:
        return "Give an IRI, a CURIE, a label or a synonym of a concept that isn't deprecated."
    suggestions = list(dict.fromkeys(f'"{labels[name]}"' for name in close))[:5]
    return f"Did you mean {' or '.join(suggestions)}?"


def folded_spellings(concept: Concept) -> list[str]:
    """Only a concept with one that holds the folded text can match, but for `as_iris`."""
    return [*map(fold_name, [concept.label, _local_name(concept.iri)]), *_names(concept, *NameKind)]


def _local_name(iri: str) -> str:
    trimmed = iri.rstrip("/#")
    return unquote(trimmed[max(trimmed.rfind("#"), trimmed.rfind("/")) + 1 :])


def _names(concept: Concept, *kinds: NameKind) -> list[str]:
    return [fold_name(name.text) for name in concept.names if name.kind in kinds]


def fold_name(text: str) -> str:
    """Protégé shows a label of several words in single quotes, and people copy them."""
    if not text.isascii() or "`" in text:
        text = unicodedata.normalize("NFKC", text.translate(_QUOTES))
    return " ".join(text.casefold().replace("_", " ").split()).strip(" '\"")
