"""Named entities in languages other than English, by spaCy's models."""

import threading
from functools import lru_cache
from typing import Any

from semcrawl.language.data import spacy_model_path
from semcrawl.language.entities import NamedSpan, chunks

MAX_LOADED_MODELS = 4

# spaCy steps through all the chunks of a batch together, so many short ones are quickest.
_CHUNK, _BATCH = 600, 64
_NOT_NEEDED = [
    *("tok2vec", "tagger", "morphologizer", "parser", "senter"),
    *("attribute_ruler", "lemmatizer", "trainable_lemmatizer"),
    "strings",  # every word that it was trained on, which takes up to 300 MB
]
# Each model has the labels of the corpus that it learned from. These give the English model's.
_LABELS = {
    label: english
    for english, labels in {
        "PERSON": "PER PRS PS persName",
        "ORG": "ORGANIZATION OG orgName GPE_ORG",
        "GPE": "LC placeName GPE_LOC",
        "LOC": "geogName",
    }.items()
    for label in labels.split()
}
_IN_USE = threading.Lock()


def recognize_with(model: str, text: str) -> list[NamedSpan]:
    """The entities of a text of any length, in order. None runs over a line break."""
    pieces, spans = list(chunks(text, _CHUNK)), []
    with _IN_USE:
        nlp = _load(model)
        for first in range(0, len(pieces), _BATCH):
            offsets, texts = zip(*pieces[first : first + _BATCH], strict=True)
            with nlp.memory_zone():  # else spaCy keeps every new word for ever
                docs = nlp.pipe(_by_line(nlp.make_doc(each)) for each in texts)
                for offset, doc in zip(offsets, docs, strict=True):
                    for entity in doc.ents:
                        start, label = offset + entity.start_char, entity.label_
                        if name := entity.text.partition("\n")[0].rstrip():
                            end = start + len(name)
                            spans.append(NamedSpan(start, end, _LABELS.get(label, label)))
    return spans


@lru_cache(MAX_LOADED_MODELS)
def _load(model: str) -> Any:
    import spacy
    from thinc.api import NumpyOps

    nlp: Any = spacy.load(spacy_model_path(model), exclude=_NOT_NEEDED)
    # NumPy's own BLAS is tuned for more processors than the BLIS that spaCy ships.
    ops = NumpyOps(use_blis=False)
    for layer in nlp.get_pipe("ner").model.walk():
        layer.ops = ops
    return nlp


def _by_line(doc: Any) -> Any:
    for token in doc[:-1]:
        if "\n" in token.text:
            doc[token.i + 1].is_sent_start = True
    return doc
