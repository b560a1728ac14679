"""Named entities, by spaCy."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from semcrawl.language.data import spacy_model_path

ENTITY_TYPES = frozenset(
    "CARDINAL DATE EVENT FAC GPE LANGUAGE LAW LOC MONEY NORP ORDINAL ORG PERCENT PERSON PRODUCT "  # noqa: SIM905
    "QUANTITY TIME WORK_OF_ART".split()
)
_CHUNK = 5000
_NOT_NEEDED = ["tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer"]


class NamedSpan(NamedTuple):
    start: int
    end: int
    label: str  # one of ENTITY_TYPES


@cache
def load_recognizer() -> Any:
    import spacy

    return spacy.load(spacy_model_path(), exclude=_NOT_NEEDED)


def recognize(text: str) -> list[NamedSpan]:
    """The entities of a text of any length, in order. None runs over a line break."""
    nlp = load_recognizer()
    spans = []
    for offset, chunk in _chunks(text):
        with nlp.memory_zone():  # else spaCy keeps every new word for ever
            doc = nlp.make_doc(chunk)
            for token in doc[:-1]:
                if "\n" in token.text:
                    doc[token.i + 1].is_sent_start = True
            for entity in nlp(doc).ents:
                name = entity.text.partition("\n")[0].rstrip()
                start = offset + entity.start_char
                if name:
                    spans.append(NamedSpan(start, start + len(name), entity.label_))
    return spans


def _chunks(text: str) -> Iterator[tuple[int, str]]:
    start = 0
    while start < len(text):
        end = start + _CHUNK
        if end < len(text):
            breaks = (text.rfind(mark, start + _CHUNK // 2, end) for mark in ("\n", ". ", " "))
            end = next((found + 1 for found in breaks if found > 0), end)
        yield start, text[start:end]
        start = end
