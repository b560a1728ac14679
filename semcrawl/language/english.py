"""Makes and loads what is needed of English, on two cores.

The model and its tokenizer load and run outside Python's lock, beside steps that are plain Python.
"""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from semcrawl.language.background import load_background
from semcrawl.language.data import wordnet_path
from semcrawl.language.embeddings import (
    Encoder,
    load_parallel_encoder,
    load_word_vectors,
    optimised_model,
)
from semcrawl.language.glossary import glossary_folder
from semcrawl.language.wordnet import load_wordnet
from semcrawl.threads import ThreadPool


def prepare_english() -> None:
    """For a compile."""
    optimised_model()
    wordnet_path()
    with loading_meanwhile(load_parallel_encoder()), closing(ThreadPool(1)) as model:
        word_vectors = model.submit(load_word_vectors)
        wordnet = load_wordnet()
        background = model.submit(load_background)
        for part in "nvar":
            wordnet.words(part)
        word_vectors.result()
        glossary_folder()
        background.result()


@contextmanager
def loading_meanwhile(encoder: Encoder) -> Iterator[None]:
    with closing(ThreadPool(2)) as threads:
        steps = [threads.submit(encoder.pieces, ""), threads.submit(lambda: encoder.session)]
        try:
            yield
        finally:  # a thread that is still in a library at exit can crash it
            for step in steps:
                step.exception()  # the first use raises it again
