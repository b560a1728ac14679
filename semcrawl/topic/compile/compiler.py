"""Turns an ontology's concepts into a Topic."""

from collections.abc import Mapping, Sequence

from semcrawl.corrections import RejectedWording
from semcrawl.language.embeddings import load_text_vectors
from semcrawl.language.english import prepare_english
from semcrawl.language.wordnet import Synset, load_wordnet
from semcrawl.ontology.model import Concept
from semcrawl.topic.branches import select_nodes
from semcrawl.topic.compile.senses import SenseChooser
from semcrawl.topic.compile.terms import english_lexicon, named_terms
from semcrawl.topic.languages.english_names import (
    languages_of,
    with_english_names,
    with_standard_tags,
)
from semcrawl.topic.lexicon import Lexicon, Method
from semcrawl.topic.linking.entities import country_key, country_names
from semcrawl.topic.sampling import stable_sample
from semcrawl.topic.scoring.embedding_similarity import fit_to_concepts
from semcrawl.topic.topic import Topic

_MAX_HYPONYM_NAMES = 600


def compile_topic(
    concepts: Mapping[str, Concept],
    roots: Sequence[str] = (),
    *,
    with_model: bool = True,
    chooser: type[SenseChooser] = SenseChooser,
) -> Topic:
    """`roots` are IRIs. With none, the whole ontology is the topic."""
    nodes = select_nodes(concepts, roots)
    if with_model:
        prepare_english()
    wordnet = load_wordnet()
    given = with_standard_tags([concepts[node.iri] for node in nodes], wordnet)
    languages = languages_of(given)
    selected = with_english_names(given, languages) if with_model else given
    glosses = {i: each.label for i, each in enumerate(selected) if each is not given[i]}
    named = named_terms(selected, "en")
    names: list[list[str]] = [[] for _ in nodes]
    for term in named:
        if term.weight == 1 and term.spelling not in names[term.node]:
            names[term.node].append(term.spelling)

    in_english = [node._replace(label=glosses.get(i, node.label)) for i, node in enumerate(nodes)]
    senses = chooser(wordnet, load_text_vectors(with_model), in_english, selected, names)
    lexicon = english_lexicon(named, senses)
    tags = {name.language for concept in given for name in concept.names} - {"", "en"}
    countries = country_names(wordnet)
    topic = Topic(
        nodes,
        lexicon,
        {language: named_terms(given, language) for language in sorted(tags)},
        countries,
        {
            countries[key]: node
            for node, own in enumerate(names)
            for name in own[:1]
            if (key := country_key(name)) in countries and _may_be_country(name, node, senses)
        },
        fit_to_concepts(senses, _hyponyms(lexicon, senses)) if with_model else None,
        languages=languages,
        glosses=glosses,
    )
    topic.reject(RejectedWording(words, each.iri) for each in selected for words in each.not_called)
    return topic


def _hyponyms(lexicon: Lexicon, senses: SenseChooser) -> list[Synset]:
    keys = {
        term.sense
        for terms in lexicon.phrases.values()
        for term in terms
        if term.method is Method.WORDNET_HYPONYM and senses.stands_for_topic(term.node)
    }
    spread = stable_sample(keys, _MAX_HYPONYM_NAMES, str)
    return list(dict.fromkeys(filter(None, map(senses.wordnet.find, spread))))


def _may_be_country(name: str, node: int, senses: SenseChooser) -> bool:
    """False for the turkey of an ontology of birds."""
    if expected := senses.nodes[node].entity_types:
        return not expected.isdisjoint({"GPE", "LOC"})
    chosen = senses.chosen[node]
    return chosen[0].lexname() == "noun.location" if chosen else name.istitle()
