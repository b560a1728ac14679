"""Topics from a few lines of text, and pages to try them on."""

from contextlib import contextmanager
from unittest.mock import patch

from semcrawl.errors import SetupError
from semcrawl.ontology.model import Concept, Name, NameKind
from semcrawl.records import Document, Response
from semcrawl.topic.analysis import Analyser
from semcrawl.topic.annotation import DocumentAnnotator
from semcrawl.topic.compile import cache
from semcrawl.topic.compile.compiler import compile_topic


def concept(label, parent=None, synonyms=(), names=(), **steering):
    names = [
        Name(label, "en", NameKind.LABEL),
        *(Name(synonym, "en", NameKind.EXACT) for synonym in synonyms),
        *names,
    ]
    parents = (f"urn:x:{parent}",) if parent else ()
    return Concept(f"urn:x:{label}", label, tuple(names), parents=parents, **steering)


def topic_of(*concepts, roots=(), **parts):
    by_iri = {each.iri: each for each in concepts}
    return compile_topic(by_iri, [f"urn:x:{root}" for root in roots], **parts)


@contextmanager
def no_embedding_model():
    """As on a machine that can't download it."""
    cache.has_embedding_model.cache_clear()
    try:
        with patch.object(cache, "embedding_model_path", side_effect=SetupError("No model.")):
            yield
    finally:
        cache.has_embedding_model.cache_clear()


def annotations(topic, text):
    return (
        DocumentAnnotator(topic).annotate(Document(text=text, media_type="text/plain")).annotations
    )


def labels(topic, text):
    return [found.label for found in annotations(topic, text)]


def analyse(topic, title, body, around="", language="en"):
    html = (
        f'<html lang="{language}"><title>{title}</title><body>{around}'
        f"<main><h1>{title}</h1><p>{body}</p></main></body></html>"
    )
    headers = (("Content-Type", "text/html; charset=utf-8"),)
    response = Response("http://site.test/page", 200, headers, html.encode(), 0)
    return Analyser(topic).analyse(response)
