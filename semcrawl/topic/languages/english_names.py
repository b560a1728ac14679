"""Gives English names to an ontology that has none, so that WordNet can fill out its topic."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from semcrawl.language.multilingual.data import has_model
from semcrawl.language.wordnet import WordNet
from semcrawl.language.words import FUNCTION_WORDS, bag_words
from semcrawl.language_codes import ENGLISH, standard_code
from semcrawl.ontology.model import Concept, Name, NameKind
from semcrawl.topic.compile.spellings import spellings
from semcrawl.web.documents.languages import language_of_names

_FEWEST_NAMED = 0.1  # as a share of the concepts; a stray translation isn't a language
_KNOWN_IF_ENGLISH = 0.55  # the share of their words that WordNet has
_SAMPLE = 300  # names
_MAX_NAMES = 3  # of a concept
_DEFINITION_LENGTH = 300


def with_standard_tags(concepts: Sequence[Concept], wordnet: WordNet) -> list[Concept]:
    """Untagged names are English, unless they are plainly in another language."""
    tags = {name.language for concept in concepts for name in concept.names}
    codes = {tag: standard_code(tag) for tag in tags}
    if "" in tags and ENGLISH not in codes.values():
        codes[""] = _language_of_untagged(concepts, wordnet)
    if all(tag == code for tag, code in codes.items()):
        return list(concepts)
    return [
        replace(each, names=tuple(replace(n, language=codes[n.language]) for n in each.names))
        for each in concepts
    ]


def languages_of(concepts: Sequence[Concept]) -> list[str]:
    """Those in which it has names: English first if it has many, and then the commonest."""
    named = Counter(
        language for each in concepts for language in {n.language or ENGLISH for n in each.names}
    )
    most = max(named.values(), default=0)
    usual = (each for each in named if named[each] >= _FEWEST_NAMED * len(concepts))
    ranked = sorted(
        usual, key=lambda each: (each != ENGLISH or 2 * named[each] < most, -named[each], each)
    )
    return ranked or [ENGLISH]


def _language_of_untagged(concepts: Sequence[Concept], wordnet: WordNet) -> str:
    """An empty string for English."""
    names = [name.text for each in concepts for name in each.names if not name.language]
    names = random.Random(0).sample(names, min(_SAMPLE, len(names)))
    words = set(bag_words(" ".join(names)))
    words = {word for word in words if len(word) > 2 or not word.isascii()}
    known = sum(word in FUNCTION_WORDS or bool(wordnet.senses(word)) for word in words)
    if known > _KNOWN_IF_ENGLISH * len(words):
        return ""
    tagged = Counter(tag for each in concepts for tag in {n.language for n in each.names} - {""})
    for language, count in sorted(tagged.items(), key=lambda each: (-each[1], each[0]))[:1]:
        if 2 * count >= len(concepts):  # so the untagged ones are only the IRIs' words
            return standard_code(language)
    return standard_code(language_of_names(names)) if words else ""


def with_english_names(concepts: Sequence[Concept], languages: Sequence[str]) -> list[Concept]:
    """A concept with no English name gets those that the model is sure of, and a rough gloss."""
    if languages[0] == ENGLISH or not has_model():
        return list(concepts)
    from semcrawl.language.multilingual.dictionary import TranslatedVectors
    from semcrawl.language.multilingual.names import translate_names

    translated = list(concepts)
    sources = [_source_language(concept, languages) for concept in concepts]
    for language in sorted(set(sources) - {ENGLISH}):
        own = {i: _names_in(concepts[i], language) for i, s in enumerate(sources) if s == language}
        english = translate_names([text for texts in own.values() for text in texts], language)
        gloss = TranslatedVectors(language).in_english
        for index, texts in own.items():
            concept, found = concepts[index], [english[text] for text in texts if text in english]
            names = [Name(text, ENGLISH, NameKind.LABEL) for text in dict.fromkeys(found)]
            translated[index] = replace(
                concept,
                label=names[0].text if names else gloss(" ".join(texts[:1])),
                names=(*names, *concept.names),
                definition=gloss(concept.definition[:_DEFINITION_LENGTH]),
            )
    return translated


def _source_language(concept: Concept, languages: Sequence[str]) -> str:
    given = {name.language or ENGLISH for name in concept.names}
    return next((each for each in (ENGLISH, *languages, *sorted(given)) if each in given), ENGLISH)


def _names_in(concept: Concept, language: str) -> list[str]:
    return [
        spelling
        for name in concept.names
        if name.language == language and name.kind in (NameKind.LABEL, NameKind.EXACT)
        for spelling in spellings(name.text)[:1]
    ][:_MAX_NAMES]
