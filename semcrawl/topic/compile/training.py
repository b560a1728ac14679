"""Compiles a topic from example pages and a query, where there is no ontology."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from semcrawl.language.multilingual.data import has_model
from semcrawl.language.ner.export import recognizer_path
from semcrawl.language_codes import ENGLISH, standard_code
from semcrawl.ontology.model import Concept, Name, NameKind
from semcrawl.topic.compile.cache import (
    CompiledTopic,
    cached_topic,
    has_embedding_model,
    save_topic,
    topic_key,
)
from semcrawl.topic.compile.example_tree import EXAMPLES_IRI, ExampleTree, Sample, in_english

if TYPE_CHECKING:
    from semcrawl.topic.topic import Topic

MAX_SAMPLES = 1000


def prepare_example_topic(
    tree: ExampleTree, samples: Mapping[str, Sample], query: str = ""
) -> CompiledTopic:
    """`samples` are by URL. With none and no query, the topic finds no page relevant."""
    used = [url for url in tree.in_turns() if url in samples][:MAX_SAMPLES]
    chosen = {url: samples[url] for url in used}
    folders = {
        tree.iri(path): own
        for path, urls in sorted(tree.urls.items())
        if (own := sorted(chosen[url] for url in urls if url in chosen))
    }
    concepts = _concepts(tree, is_named=tree.has_top_folder or bool(query))
    compiled = bare = _bare_topic(tree, concepts)
    if folders or query:
        languages = _languages(folders)
        translates = languages != [ENGLISH] and has_embedding_model() and has_model()
        key = topic_key([bare.key, folders, query, translates])
        digest = topic_key([bare.digest, folders, query], of_code=False)
        compiled = cached_topic(key) or save_topic(
            replace(bare, key=key, digest=digest, languages=languages),
            _trained(bare.load(), _in_english(folders) if translates else folders, query),
            bare.tree(),
            lambda path: path.write_bytes(tree.turtle()),
        )
    recognizer_path()
    return compiled


def _concepts(tree: ExampleTree, is_named: bool) -> dict[str, Concept]:
    """A root that is only called after the file is not looked for in pages."""
    return {
        tree.iri(path): Concept(
            tree.iri(path),
            tree.label(path),
            (Name(tree.label(path), "", NameKind.LABEL),) if path or is_named else (),
            parents=(tree.iri(path[:-1]),) if path else (),
        )
        for path in sorted(tree.urls)
    }


def _bare_topic(tree: ExampleTree, concepts: dict[str, Concept]) -> CompiledTopic:
    """The folders alone. Cached apart, since this is the step that needs WordNet."""
    with_model = has_embedding_model()
    key = topic_key([repr(concepts), with_model])
    if compiled := cached_topic(key):
        return compiled
    from semcrawl.topic.compile.compiler import compile_topic
    from semcrawl.topic.scoring.example_similarity import ExampleSimilarity

    topic = compile_topic(concepts, with_model=with_model)
    topic.example_similarity = ExampleSimilarity({}, "", 0, with_model)
    digest = topic_key(repr(concepts), of_code=False)
    return save_topic(
        CompiledTopic(key, EXAMPLES_IRI, tree.title, digest, [], {}, [], [], {}, "", len(concepts)),
        topic,
        [(iri, each.label, "topic", each.parents) for iri, each in concepts.items()],
        lambda path: path.write_bytes(tree.turtle()),
    )


def _languages(folders: Mapping[str, list[Sample]]) -> list[str]:
    """The examples', the commonest first."""
    found = Counter(standard_code(each.language) for own in folders.values() for each in own)
    return [language for language, _ in found.most_common() if language] or [ENGLISH]


def _in_english(folders: Mapping[str, list[Sample]]) -> dict[str, list[Sample]]:
    main = _languages(folders)[0]

    def translated(sample: Sample) -> Sample:
        if (language := standard_code(sample.language) or main) == ENGLISH:
            return sample
        return sample._replace(text=in_english(sample.title, sample.text, language))

    return {iri: list(map(translated, own)) for iri, own in folders.items()}


def _trained(topic: "Topic", folders: Mapping[str, list[Sample]], query: str) -> "Topic":
    from semcrawl.topic.scoring.embedding_similarity import fit_to_examples
    from semcrawl.topic.scoring.example_similarity import ExampleSimilarity

    nodes = {node.iri: index for index, node in enumerate(topic.nodes)}
    by_node = {nodes[iri]: own for iri, own in folders.items()}
    topic.example_similarity = ExampleSimilarity(
        by_node, query, 0, topic.embedding_similarity is not None
    )
    samples = list(dict.fromkeys(sample for own in folders.values() for sample in own))
    topic.languages = _languages(folders)
    if topic.embedding_similarity:
        texts = [(query, "")] * bool(query) + [(sample.title, sample.text) for sample in samples]
        topic.embedding_similarity = fit_to_examples(texts, topic.example_similarity.word_centre)
    return topic
