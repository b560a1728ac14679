"""Makes what a compile needs of English, the first time, on two cores."""

from contextlib import closing

from semcrawl.language.background import load_background
from semcrawl.language.data import wordnet_path
from semcrawl.language.embeddings import load_word_vectors, optimised_model
from semcrawl.language.glossary import glossary_folder
from semcrawl.language.wordnet import load_wordnet
from semcrawl.threads import ThreadPool


def prepare_english() -> None:
    """The model runs outside Python's lock, so it works beside the steps that are plain Python."""
    optimised_model()
    wordnet_path()
    with closing(ThreadPool(1)) as model:
        word_vectors = model.submit(load_word_vectors)
        load_wordnet()
        background = model.submit(load_background)
        word_vectors.result()
        glossary_folder()
        background.result()
