"""Which texts an edit of the ontology can bear on, found by comparing the two compiled topics."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import fields
from functools import lru_cache
from typing import Any

import numpy as np

from semcrawl.language.words import PUNCTUATION, fold, stem, tokenize
from semcrawl.language_codes import ENGLISH, standard_code
from semcrawl.topic.branches import rounded_count
from semcrawl.topic.lexicon import Lexicon, Term
from semcrawl.topic.scoring.wording import branch_labels
from semcrawl.topic.topic import Topic

_REMEMBERED_WORDS = 1 << 18


class LocalEdit:
    """It has changed only what some words mean, so any text without them reads as before."""

    def __init__(self, old: Topic, new: Topic, keys: Iterable[str]) -> None:
        self._lexicons, self._main_language = (old.english, new.english), new.languages[0]
        phrases = {frozenset(key.split()) - PUNCTUATION for key in keys} - {frozenset()}
        self._vocabulary = frozenset().union(*phrases)
        self._phrases = defaultdict[str, list[frozenset[str]]](list)  # by their longest word
        for phrase in phrases:
            self._phrases[max(phrase, key=len)].append(phrase)
        self._forms = lru_cache(_REMEMBERED_WORDS)(self._telling_forms)

    def bears_on(self, text: str, language: str = ENGLISH) -> bool:
        if (standard_code(language) or self._main_language) != ENGLISH:
            return True  # its words may be translations of any name
        held = frozenset().union(*map(self._forms, set(tokenize(text).texts)))
        return any(phrase <= held for word in held for phrase in self._phrases.get(word, ()))

    def _telling_forms(self, word: str) -> frozenset[str]:
        """Of all the keys under which matching may look the word up, those that have changed."""
        forms = {fold(word)}
        for lexicon in self._lexicons:
            lemma = lexicon.lemma(word)
            root = lexicon.root(lemma)
            forms.update((lemma, stem(lemma), root), lexicon.substitutes.get(root, ()))
        return self._vocabulary & forms


def local_edit(old: Topic, new: Topic) -> LocalEdit | None:
    """None if it takes a name away, or changes anything that every page's score depends on."""
    if old.example_similarity or not old.english.phrases.keys() <= new.english.phrases.keys():
        return None
    places = {node.iri: index for index, node in enumerate(new.nodes)}
    if not {(n.iri, n.role, n.weight) for n in old.nodes} <= {
        (n.iri, n.role, n.weight) for n in new.nodes
    }:
        return None
    unchanged = _unchanged_nodes(old, new, places)
    countries = {code: unchanged.get(node) for code, node in old.country_nodes.items()}
    if countries != new.country_nodes or not _same(_shared(old), _shared(new), unchanged):
        return None
    return LocalEdit(old, new, _changed_keys(old.english, new.english, unchanged))


def _shared(topic: Topic) -> tuple[object, ...]:
    """What bears on a text whatever words it has."""
    embedding = topic.embedding_similarity
    return (
        rounded_count(len(topic.nodes)),
        topic.languages,
        topic.rejections.wordings,
        [(topic.nodes[node].iri, topic.nodes[node].label) for node in topic.required],
        branch_labels(topic.english_nodes),
        embedding and (embedding.passage_direction, embedding.name_direction),
        embedding and (embedding.names, embedding.word_centre),
    )


def _unchanged_nodes(old: Topic, new: Topic, places: Mapping[str, int]) -> dict[int, int]:
    """Old index to new, of the concepts that are as they were, and all their ancestors too."""
    moved = [places[node.iri] for node in old.nodes]
    same = {
        index
        for index, node in enumerate(old.nodes)
        if node._replace(lineage=tuple(moved[a] for a in node.lineage)) == new.nodes[moved[index]]
    }
    return {index: moved[index] for index in same if same.issuperset(old.nodes[index].lineage)}


def _changed_keys(old: Lexicon, new: Lexicon, unchanged: Mapping[int, int]) -> Iterator[str]:
    """Each of a lexicon's tables is keyed by words."""
    for field in fields(Lexicon):
        before, after = getattr(old, field.name), getattr(new, field.name)
        if isinstance(before, Mapping):
            yield from before.keys() ^ after.keys()
            shared = before.keys() & after.keys()
            yield from (key for key in shared if not _same(before[key], after[key], unchanged))
        elif isinstance(before, Set) and field.name != "prefixes":  # which only speed the scan
            yield from before ^ after


def _same(old: Any, new: Any, unchanged: Mapping[int, int]) -> bool:
    if isinstance(old, Term):
        if old.node not in unchanged:
            return False
        old = old._replace(node=unchanged[old.node])
    if isinstance(old, np.ndarray):
        return np.array_equal(old, new)
    if not (isinstance(old, tuple) and isinstance(new, tuple)):
        return bool(old == new)
    pairs = zip(old, new, strict=False)
    return len(old) == len(new) and all(a is b or _same(a, b, unchanged) for a, b in pairs)
