"""Fetching the language data ahead of its first use."""

from collections.abc import Sequence
from pathlib import Path

from semcrawl.crawl.languages import parse_languages
from semcrawl.events.gazetteer import load_gazetteer
from semcrawl.language.data import data_folder
from semcrawl.language.english import prepare_english
from semcrawl.language.multilingual.data import fetch_language, model_path
from semcrawl.language.ner.export import recognizer_path
from semcrawl.language_codes import ENGLISH


def fetch_language_data(languages: Sequence[str] = ()) -> Path:
    """That of English, and of any other languages given. Returns the folder that holds it."""
    others = [code for code in parse_languages(languages) if code != ENGLISH]
    recognizer_path()
    prepare_english()
    load_gazetteer()
    for language in others:
        model_path()  # whose failure is an error here, and only a warning in a crawl
        fetch_language(language, insist=True)
    return data_folder()
