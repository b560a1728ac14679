"""Proposes the words by which pages name concepts that the ontology has no such name for."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from semcrawl.corrections import TermRelation
from semcrawl.curate.suggest.terminology import Terminology
from semcrawl.language.multilingual.cognates import skeleton
from semcrawl.language.multilingual.data import has_model
from semcrawl.language.words import plain
from semcrawl.language_codes import ENGLISH, standard_code
from semcrawl.ontology.model import Concept
from semcrawl.storage.readers.pages import PageReader
from semcrawl.topic.compile.spellings import spellings
from semcrawl.topic.lexicon import Method

MAX_PAGES = 2000

_SAME_MEANING = 0.8
_NEAR_THE_BEST = 0.03
_MAX_NAMES = 8  # of a concept, that a wording is compared with


class Translation(NamedTuple):
    text: str
    language: str
    kind: TermRelation
    concept: str
    score: float
    sentences: dict[str, str]  # with the URL of each


class _Use(NamedTuple):
    words: str
    sense: str
    sentence: str
    url: str


def propose_translations(known: Terminology, pages: PageReader) -> Iterator[Translation]:
    """For each concept and language: the best name, and any narrower things that pages name."""
    for (iri, language), wordings in _uses(known, pages).items():
        if has_model():
            yield from _propose(known.concepts[iri], language, wordings)


def _uses(known: Terminology, pages: PageReader) -> dict[tuple[str, str], dict[str, list[_Use]]]:
    """By concept and language, and then by wording."""
    found: dict[tuple[str, str], dict[str, list[_Use]]] = defaultdict(lambda: defaultdict(list))
    for page in islice(pages.results(only_relevant=True), MAX_PAGES):
        translated = [m for m in pages.mentions(page.id) if m.method == Method.TRANSLATION]
        text = pages.text(page.id) if translated and page.language else ""
        for mention in translated if text else ():
            if known.can_grow(mention.concept):
                words = " ".join(text[mention.start : mention.end].split())
                sentence = text[mention.sentence_start : mention.sentence_end]
                uses = found[mention.concept, standard_code(page.language)][plain(words)]
                uses.append(_Use(words, mention.sense, sentence, page.url))
    return found


def _propose(
    concept: Concept, language: str, wordings: dict[str, list[_Use]]
) -> Iterator[Translation]:
    from semcrawl.language.multilingual.dictionary import TranslatedVectors

    names = [each for name in concept.names[:_MAX_NAMES] for each in spellings(name.text)[:1]]
    if not names:
        return
    vectors = TranslatedVectors(language)
    texts = {key: _as_written(uses, vectors.key) for key, uses in wordings.items()}
    encode = vectors.dictionary.bridge.encode_names
    cosines = (encode(list(texts.values())) @ encode([n.lower() for n in names]).T).max(axis=1)
    cognates = set(map(skeleton, names))
    nearness = {
        key: 1.0 if skeleton(key) in cognates else float(cosine)
        for key, cosine in zip(texts, cosines, strict=True)
    }

    def proposed(key: str, kind: TermRelation, trust: float) -> Translation:
        sentences = {use.sentence: use.url for use in wordings[key]}
        support = len({use.url for use in wordings[key]})
        score = trust * support / (support + 1)
        return Translation(texts[key], language, kind, concept.iri, score, sentences)

    enough = max(_SAME_MEANING, max(nearness.values()) - _NEAR_THE_BEST)
    if same := [key for key in texts if nearness[key] >= enough]:
        best = max(same, key=lambda key: (len(wordings[key]), -len(key)))
        yield proposed(best, "synonym", nearness[best])
    if language != ENGLISH and not concept.is_individual:
        # What is far from the concept's own names was found as one of WordNet's hyponyms.
        narrower = (
            key for key in texts if nearness[key] < _SAME_MEANING and wordings[key][0].sense
        )
        by_sense = {wordings[key][0].sense: key for key in sorted(narrower, key=len, reverse=True)}
        yield from (proposed(key, "subclass", 0.5) for key in by_sense.values())


def _as_written(uses: list[_Use], usual_case: Callable[[str], str]) -> str:
    return Counter(usual_case(use.words) for use in uses).most_common(1)[0][0]
