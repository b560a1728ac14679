"""Fetching the language data ahead of its first use."""

from pathlib import Path

from semcrawl.language.background import load_background
from semcrawl.language.data import data_folder
from semcrawl.language.embeddings import WordVectors
from semcrawl.language.glossary import glossary_folder
from semcrawl.language.ner.export import recognizer_path
from semcrawl.language.wordnet import load_wordnet


def fetch_language_data() -> Path:
    """Returns the folder that holds it."""
    recognizer_path()
    load_wordnet()
    WordVectors()
    load_background()
    glossary_folder()
    return data_folder()
