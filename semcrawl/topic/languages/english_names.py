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
    words = set(bag_words(" ".join(names), 3))
    known = sum(word in FUNCTION_WORDS or bool(wordnet.senses(word)) for word in words)
    if 2 * known >= len(words):
        return ""
    tagged = [name for each in concepts for name in each.names if name.language]
    spelled = {(name.language, word) for name in tagged for word in bag_words(name.text, 3)}
    for language, count in Counter(tag for tag, word in spelled if word in words).most_common(1):
        if 2 * count > len(words):  # they are the IRIs' words, and the labels say whose
            return standard_code(language)
    return standard_code(language_of_names(names))


def with_english_names(concepts: Sequence[Concept], languages: Sequence[str]) -> list[Concept]:
    """A concept with no English name gets those that the model is sure of, and a rough gloss."""
    if languages[0] == ENGLISH or not has_model():
        return list(concepts)
    from semcrawl.language.multilingual.names import NameTranslator

    translator, translated = NameTranslator(), []
    for concept in concepts:
        given = {name.language or ENGLISH for name in concept.names}
        language = next((each for each in (*languages, *sorted(given)) if each in given), ENGLISH)
        if ENGLISH in given or language == ENGLISH:
            translated.append(concept)
            continue
        own = [
            spelling
            for name in concept.names
            if name.language == language and name.kind in (NameKind.LABEL, NameKind.EXACT)
            for spelling in spellings(name.text)[:1]
        ][:_MAX_NAMES]
        found = dict.fromkeys(filter(None, (translator.name(text, language) for text in own)))
        names = [Name(text, ENGLISH, NameKind.LABEL) for text in found]
        about = concept.definition[:_DEFINITION_LENGTH]
        translated.append(
            replace(
                concept,
                label=names[0].text if names else translator.gloss(" ".join(own[:1]), language),
                names=(*names, *concept.names),
                definition=translator.gloss(about, language),
            )
        )
    return translated
