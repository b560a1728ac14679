"""Which texts an edit of the ontology can bear on, found by comparing the two compiled topics."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import fields
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from semcrawl.language.words import PUNCTUATION, fold, stem, token_texts, tokenize
from semcrawl.language_codes import ENGLISH, standard_code
from semcrawl.topic.branches import rounded_count
from semcrawl.topic.lexicon import Ambiguity, Lexicon, NeededContext, Term
from semcrawl.topic.linking.scanning import TextScan
from semcrawl.topic.scoring.wording import branch_labels
from semcrawl.topic.topic import Topic

_MAX_REMEMBERED = 1 << 19
_CHANGED = -1


class _Edition(NamedTuple):
    """A topic's lexicon before or after the edit, in terms that the other can be compared with."""

    lexicon: Lexicon
    places: Sequence[int]  # of each node in the new topic, or _CHANGED

    def meanings(self, terms: Iterable[Term]) -> list[object]:
        return [(self.places[term.node], term.spelling, _traits(term)) for term in terms]

    def reading(self, text: str) -> list[object]:
        """All that analysis learns from the lexicon: the matches, and which words share a root."""
        lexicon, tokens = self.lexicon, tokenize(text)
        matches = TextScan(text, tokens, lexicon).with_paraphrases()
        firsts: dict[str, str] = {}
        return [
            [firsts.setdefault(lexicon.root_of(word), word) for word in sorted(set(tokens.texts))],
            *((match._replace(terms=()), self.meanings(match.terms)) for match in matches),
        ]


class LocalEdit:
    """It has changed only what some words mean, so any text without them reads as before."""

    def __init__(self, old: _Edition, new: _Edition, main_language: str) -> None:
        self._old, self._new, self._main_language = old, new, main_language
        keys = {*_changed_keys(old, new), *_changed_roots(old.lexicon, new.lexicon)}
        phrases = {frozenset(key.split()) - PUNCTUATION for key in keys} - {frozenset()}
        self._vocabulary = frozenset().union(*phrases)
        self._phrases = defaultdict[str, list[frozenset[str]]](list)  # by their longest word
        for phrase in phrases:
            self._phrases[max(phrase, key=len)].append(phrase)
        self._seen: set[str] = set()  # stretches between spaces
        self._telling: dict[str, list[str]] = {}  # those with any of the vocabulary
        self._forms = lru_cache(_MAX_REMEMBERED)(self._telling_forms)

    def bears_on(self, text: str, language: str = ENGLISH) -> bool:
        if (standard_code(language) or self._main_language) != ENGLISH:
            return True  # its words may be translations of any name
        held = self._vocabulary_in(text)
        phrases = [each for word in held for each in self._phrases.get(word, ()) if each <= held]
        if not phrases:
            return False
        words = frozenset().union(*phrases)
        lines = "\n".join(line for line in text.split("\n") if words & self._vocabulary_in(line))
        return self._old.reading(lines) != self._new.reading(lines)

    def _vocabulary_in(self, text: str) -> frozenset[str]:
        if len(self._seen) > _MAX_REMEMBERED:
            self._seen, self._telling = set(), {}
        # Splitting is far quicker than finding words, and most stretches are on earlier pages.
        stretches = set(text.split())
        new = stretches - self._seen
        self._seen |= new
        if any(map(self._forms, token_texts(" ".join(new)))):
            for stretch in new:
                if forms := [form for word in token_texts(stretch) for form in self._forms(word)]:
                    self._telling[stretch] = forms
        return frozenset().union(*map(self._telling.__getitem__, self._telling.keys() & stretches))

    def _telling_forms(self, word: str) -> frozenset[str]:
        """Of all the keys under which matching may look the word up, those that have changed.

        If it had others before the edit, one of these has changed too.
        """
        folded, lexicon = fold(word), self._new.lexicon
        reduced = stem(lemma := lexicon.lemmas.get(folded, folded))
        root = lexicon.roots.get(reduced, reduced)
        forms = (folded, lemma, reduced, root, *lexicon.substitutes.get(root, ()))
        return self._vocabulary.intersection(forms)


def local_edit(old: Topic, new: Topic) -> LocalEdit | None:
    """None if it changes anything that every page's score depends on."""
    places = _places(old, new)
    countries = {code: places[node] for code, node in old.country_nodes.items()}
    if old.example_similarity or countries != new.country_nodes or _shared(old) != _shared(new):
        return None
    editions = _Edition(old.english, places), _Edition(new.english, range(len(new.nodes)))
    return LocalEdit(*editions, new.languages[0])


def _shared(topic: Topic) -> tuple[object, ...]:
    """What bears on a text whatever words it has."""
    embedding = topic.embedding_similarity
    return (
        rounded_count(len(topic.nodes)),
        topic.languages,
        topic.has_amounts,
        topic.rejections.wordings,
        [(topic.nodes[node].iri, topic.nodes[node].label) for node in topic.required],
        branch_labels(topic.english_nodes),
        embedding and (embedding.passage_direction.tobytes(), embedding.name_direction.tobytes()),
        embedding and (embedding.names.tobytes(), embedding.word_centre.tobytes()),
    )


def _places(old: Topic, new: Topic) -> list[int]:
    """A concept is unchanged only if its ancestors are too, and the roots of its label's words."""
    words = set(token_texts(" ".join(node.label for node in old.nodes)))
    words = {word for word in words if old.english.root_of(word) != new.english.root_of(word)}
    by_iri = {node.iri: index for index, node in enumerate(new.nodes)}
    places = [by_iri.get(node.iri, _CHANGED) for node in old.nodes]
    for index, node in enumerate(old.nodes):  # from the top down
        lineage = tuple(map(places.__getitem__, node.lineage))
        is_changed = _CHANGED in lineage or (words and words.intersection(token_texts(node.label)))
        if is_changed or node._replace(lineage=lineage) != new.nodes[places[index]]:
            places[index] = _CHANGED
    return places


def _changed_keys(old: _Edition, new: _Edition) -> Iterator[str]:
    """Each of a lexicon's tables is keyed by words."""
    for field in fields(Lexicon):
        before, after = getattr(old.lexicon, field.name), getattr(new.lexicon, field.name)
        if isinstance(before, Mapping):
            yield from before.keys() ^ after.keys()
            pairs = ((key, own, after[key]) for key, own in before.items() if key in after)
            if field.name in ("phrases", "variants"):
                pairs = ((key, old.meanings(was), new.meanings(now)) for key, was, now in pairs)
            yield from (key for key, was, now in pairs if was != now)
        elif isinstance(before, Set) and field.name != "prefixes":  # which only speed the scan
            yield from before ^ after


def _changed_roots(old: Lexicon, new: Lexicon) -> Iterator[str]:
    """Those that have gained or lost a word."""
    for reduced, root in old.roots.items() ^ new.roots.items():
        yield from (reduced, root)
    for word, lemma in old.lemmas.items() ^ new.lemmas.items():
        yield from (each.root(form) for each in (old, new) for form in (word, lemma))


def _traits(term: Term) -> tuple[object, ...]:
    """All but its spelling and its node."""
    return tuple(map(_comparable, term[2:])) if term.ambiguity or term.needs else term[2:]


def _comparable(value: object) -> object:
    """Arrays are compared by element, so they become bytes."""
    if isinstance(value, Ambiguity | NeededContext):
        return tuple(map(_comparable, value))
    return value.tobytes() if isinstance(value, np.ndarray) else value
