"""Named entities, by spaCy."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from semcrawl.language.data import spacy_model_path

# spaCy steps through all the chunks of a batch together, so many short ones are quickest.
_CHUNK = 600
_BATCH = 64
_NOT_NEEDED = ["tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer"]


class NamedSpan(NamedTuple):
    start: int
    end: int
    label: str  # such as PERSON, ORG or GPE


@cache
def load_recognizer() -> Any:
    import spacy
    from thinc.api import NumpyOps

    nlp: Any = spacy.load(spacy_model_path(), exclude=_NOT_NEEDED)
    # NumPy's own BLAS is tuned for more processors than the BLIS that spaCy ships.
    ops = NumpyOps(use_blis=False)
    for layer in nlp.get_pipe("ner").model.walk():
        layer.ops = ops
    return nlp


def recognize(text: str) -> list[NamedSpan]:
    """The entities of a text of any length, in order. None runs over a line break."""
    nlp, chunks = load_recognizer(), list(_chunks(text))
    spans = []
    for first in range(0, len(chunks), _BATCH):
        offsets, texts = zip(*chunks[first : first + _BATCH], strict=True)
        with nlp.memory_zone():  # else spaCy keeps every new word for ever
            docs = nlp.pipe(map(_tokenized, texts), batch_size=4 * _BATCH)
            for offset, doc in zip(offsets, docs, strict=True):
                for entity in doc.ents:
                    start = offset + entity.start_char
                    if name := entity.text.partition("\n")[0].rstrip():
                        spans.append(NamedSpan(start, start + len(name), entity.label_))
    return spans


def _tokenized(text: str) -> Any:
    doc = load_recognizer().make_doc(text)
    if "\n" in text:
        for token in doc[:-1]:
            if "\n" in token.text:
                doc[token.i + 1].is_sent_start = True
    return doc


def _chunks(text: str) -> Iterator[tuple[int, str]]:
    start = 0
    while start < len(text):
        end = start + _CHUNK
        if end < len(text):
            breaks = (text.rfind(mark, start + _CHUNK // 4, end) for mark in ("\n", ". ", " "))
            end = next((found + 1 for found in breaks if found > 0), end)
        yield start, text[start:end]
        start = end
