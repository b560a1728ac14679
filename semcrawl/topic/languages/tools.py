"""What reads a topic's pages in one language. All give their answers in the same space."""

import gettext
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from semcrawl.language.embeddings import (
    CountedVectors,
    OverlapVectors,
    PassageEncoder,
    TextVectors,
    load_encoder,
    load_word_vectors,
)
from semcrawl.language.entities import NamedSpan, recognize, recognize_names
from semcrawl.topic.lexicon import Lexicon
from semcrawl.topic.linking.entities import country_key, iso_countries
from semcrawl.topic.scoring.link_embedding import LinkEmbedder
from semcrawl.topic.scoring.links import LinkReader
from semcrawl.topic.scoring.page_embedding import PageEmbedder
from semcrawl.topic.topic import Topic

Recognize = Callable[[str], Sequence[NamedSpan]]

_LOCALES = {"no": "nb_NO", "zh": "zh_CN"}


class LanguageTools(NamedTuple):
    vectors: TextVectors
    embedder: PageEmbedder | None  # None without a model, and for a topic by example
    links: LinkReader
    recognize: Recognize
    countries: Mapping[str, str]  # as in Topic
    encoder: PassageEncoder | None = None  # for English sentences whose sense is in doubt


def tools_for(topic: Topic, lexicon: Lexicon) -> LanguageTools:
    similarity, is_english = topic.embedding_similarity, lexicon is topic.english
    in_english = recognize if topic.has_amounts else recognize_names
    find_names = in_english if is_english else _recognizer(lexicon.data.recognizer)
    naming = find_names, topic.countries if is_english else _countries(lexicon) | topic.countries
    if not (similarity and (is_english or lexicon.data.model)):
        return LanguageTools(OverlapVectors(), None, LinkReader(topic, None), *naming)
    models = (load_word_vectors(), load_encoder()) if is_english else _bridged(lexicon.language)
    links = LinkReader(topic, LinkEmbedder(similarity, *models))
    if topic.example_similarity:
        return LanguageTools(models[0], None, links, *naming)
    embedder = PageEmbedder(similarity, topic.english_nodes, *models)
    return LanguageTools(models[0], embedder, links, *naming, models[1] if is_english else None)


def _bridged(language: str) -> tuple[CountedVectors, PassageEncoder]:
    from semcrawl.language.multilingual.bridge import load_bridge
    from semcrawl.language.multilingual.dictionary import TranslatedVectors

    return TranslatedVectors(language), load_bridge()


def _countries(lexicon: Lexicon) -> dict[str, str]:
    import pycountry

    locale = _LOCALES.get(lexicon.language, lexicon.language)
    translate = gettext.translation("iso3166-1", pycountry.LOCALES_DIR, [locale], fallback=True)
    return {country_key(translate.gettext(name)): code for name, code in iso_countries()}


def _recognizer(model: str) -> Recognize:
    from semcrawl.language.multilingual.entities import recognize_with

    return partial(recognize_with, model) if model else lambda _: ()
