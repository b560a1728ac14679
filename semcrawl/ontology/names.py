"""Labels, synonyms and definitions."""

import re
from collections import Counter
from collections.abc import Iterable

from semcrawl.ontology.iri_names import is_opaque, split_name
from semcrawl.ontology.model import Name, NameKind
from semcrawl.ontology.statements import Statements, Text
from semcrawl.ontology.terms import FOAF, LABEL, SKOS_XL, split_iri
from semcrawl.vocabulary import OBO, OBO_IN_OWL, RDF, RDFS, SCHEMA, SKOS

# In order of preference for display.
_KINDS = {
    SKOS + "prefLabel": NameKind.LABEL,
    SKOS_XL + "prefLabel": NameKind.LABEL,
    LABEL: NameKind.LABEL,
    SCHEMA + "name": NameKind.LABEL,
    "http://schema.org/name": NameKind.LABEL,
    FOAF + "name": NameKind.LABEL,
    OBO + "IAO_0000111": NameKind.EXACT,  # editor preferred term
    OBO + "IAO_0000118": NameKind.EXACT,  # alternative term
    SKOS + "altLabel": NameKind.EXACT,
    SKOS + "hiddenLabel": NameKind.EXACT,
    SKOS_XL + "altLabel": NameKind.EXACT,
    SKOS_XL + "hiddenLabel": NameKind.EXACT,
    SCHEMA + "alternateName": NameKind.EXACT,
    "http://schema.org/alternateName": NameKind.EXACT,
    OBO_IN_OWL + "hasExactSynonym": NameKind.EXACT,
    OBO_IN_OWL + "hasNarrowSynonym": NameKind.NARROW,
    OBO_IN_OWL + "hasBroadSynonym": NameKind.BROAD,
    OBO_IN_OWL + "hasRelatedSynonym": NameKind.RELATED,
    OBO_IN_OWL + "hasSynonym": NameKind.RELATED,
}
_HOME_MADE_SYNONYM = re.compile(r"(?:has_?)?synonyms?", re.IGNORECASE)
_WEBPROTEGE = re.compile(r"https?://webprotege\.stanford\.edu/R\w{20,22}")
_DEFINITIONS = (SKOS + "definition", OBO + "IAO_0000115", RDFS + "comment")
_KIND_ORDER = list(NameKind)


class Namer:
    def __init__(self, statements: Statements, iris: Iterable[str]) -> None:
        self._statements = statements
        self._predicates = _name_predicates(statements)
        self._definitions = statements.with_subproperties(_DEFINITIONS)
        self._stated = {iri: self._stated_names(iri) for iri in iris}
        self._coded_namespaces = _coded_namespaces(self._stated)

    def names(self, iri: str) -> tuple[Name, ...]:
        """The best one to display comes first."""
        names = self._stated[iri]
        if any(map(_is_english_label, names)):
            return tuple(names)
        namespace, local = split_iri(iri)
        if namespace in self._coded_namespaces or is_opaque(local) or _WEBPROTEGE.fullmatch(iri):
            return tuple(names)
        text = split_name(local)
        others = [name for name in names if (name.text, name.language) != (text, "")]
        return (Name(text, "", NameKind.LABEL), *others)

    def definition(self, iri: str) -> str:
        candidates = [
            (_language_rank(text.language) > 2, _DEFINITIONS.index(meaning), *_text_rank(text))
            for predicate, meaning in self._definitions.items()
            for text in self._texts(iri, predicate)
        ]
        return min(candidates)[-1] if candidates else ""

    def _stated_names(self, iri: str) -> list[Name]:
        ranked = sorted(
            (_KIND_ORDER.index(kind), _language_rank(text.language) > 2, order, _text_rank(text))
            for order, (predicate, kind) in enumerate(self._predicates.items())
            for text in self._texts(iri, predicate)
        )
        names: dict[tuple[str, str], Name] = {}
        for kind, _, _, (_, tag, text) in ranked:
            language = tag.partition("-")[0]
            names.setdefault((text, language), Name(text, language, _KIND_ORDER[kind]))
        return list(names.values())

    def _texts(self, iri: str, predicate: str) -> list[Text]:
        """SKOS-XL and early oboInOwl put the text on a node of its own."""
        texts = self._statements.texts(iri, predicate)
        for node in self._statements.links(iri, predicate):
            for holder in (SKOS_XL + "literalForm", RDF + "value", LABEL):
                texts = texts + self._statements.texts(node, holder)
        return texts and [Text(tidy, tag) for value, tag in texts if (tidy := _tidy(value))]


def display_label(iri: str, names: tuple[Name, ...]) -> str:
    return names[0].text if names else _tidy(split_iri(iri)[1]) or iri


def best_text(texts: Iterable[Text]) -> str:
    """English first."""
    ranked = sorted(_text_rank(text) for text in texts if text.value.strip())
    return _tidy(ranked[0][-1]) if ranked else ""


def _name_predicates(statements: Statements) -> dict[str, NameKind]:
    meanings = statements.with_subproperties(_KINDS)
    for predicate in sorted(statements.predicates()):
        if _HOME_MADE_SYNONYM.fullmatch(split_iri(predicate)[1]):
            meanings.setdefault(predicate, SKOS + "altLabel")
    return {predicate: _KINDS[meaning] for predicate, meaning in meanings.items()}


def _coded_namespaces(stated: dict[str, list[Name]]) -> set[str]:
    """Where IRIs are codes made of letters, as the concepts that do have English labels show."""
    labelled: Counter[str] = Counter()
    telling: Counter[str] = Counter()
    for iri, names in stated.items():
        namespace, local = split_iri(iri)
        if any(map(_is_english_label, names)) and not is_opaque(local):
            labelled[namespace] += 1
            words = set(split_name(local).lower().split())
            telling[namespace] += any(words & set(name.text.lower().split()) for name in names)
    return {
        space for space, count in labelled.items() if count >= 10 > 100 * telling[space] / count
    }


def _is_english_label(name: Name) -> bool:
    return name.kind is NameKind.LABEL and name.language in ("en", "")


def _language_rank(tag: str) -> int:
    if tag.partition("-")[0] == "en":
        return 0 if tag == "en" else 1
    return 3 if tag else 2


def _text_rank(text: Text) -> tuple[int, str, str]:
    return _language_rank(text.language), text.language, text.value


def _tidy(text: str) -> str:
    if not text.isprintable():
        text = re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)
    return " ".join(text.split())
