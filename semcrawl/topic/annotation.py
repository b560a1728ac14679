"""The mentions and subjects of a user's own file."""

import re
from dataclasses import replace
from typing import NamedTuple

from semcrawl.language.embeddings import load_encoder
from semcrawl.language.english import loading_meanwhile
from semcrawl.language.entities import load_recognizer
from semcrawl.language_codes import ENGLISH
from semcrawl.records import Annotation, Document, Mention, Subject, annotation_of
from semcrawl.topic.analysis import Analyser
from semcrawl.topic.topic import Topic

# A line that a text editor wrapped goes on in lower case, or is long and has no full stop.
_BREAK = r"[ \t]*(?:\r\n?|\n)"
_SOFT_BREAK = re.compile(
    rf"(?<=\S){_BREAK}(?=[ \t]*[a-z(])|(?<=[^\r\n]{{50}}[\w,]){_BREAK}(?=[ \t]*\w)"
)


class AnnotatedDocument(NamedTuple):
    score: float
    text: str  # as analysed, with a text file's wrapped lines joined; offsets are the same
    language: str
    mentions: list[Mention]
    annotations: list[Annotation]  # the same mentions, as users get them
    subjects: list[Subject]  # the best first


class DocumentAnnotator:
    def __init__(self, topic: Topic) -> None:
        if topic.embedding_similarity and topic.languages[0] == ENGLISH:
            with loading_meanwhile(load_encoder()):
                load_recognizer()
        self._analyser = Analyser(topic)
        self._labels = {node.iri: node.label for node in topic.nodes}

    def annotate(self, document: Document) -> AnnotatedDocument:
        """Whether or not the document is relevant.

        Offsets count a text file's characters, or those of title, line break and main text.
        """
        topic = self._analyser.topic
        if document.media_type == "text/plain":
            written = document.text
            text = _SOFT_BREAK.sub(lambda found: " " * len(found[0]), written).replace("\r", "\n")
            document = replace(document, title="", text=text)
        else:
            text = written = f"{document.title}\n{document.text}"
        lexicon = topic.lexicon(document.language) or topic.english
        study = self._analyser.study(document, text, lexicon, always_ner=True)
        mentions = self._analyser.mentions(study)
        return AnnotatedDocument(
            study.relevance.score,
            text,
            document.language,
            mentions,
            [annotation_of(each, written, self._labels[each.concept]) for each in mentions],
            self._analyser.subjects(study),
        )
