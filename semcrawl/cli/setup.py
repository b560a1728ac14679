"""Fetch the language data now, which otherwise happens on first use."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """There are none."""


def execute(args: argparse.Namespace) -> int:
    from semcrawl.language.background import load_background
    from semcrawl.language.data import data_folder, spacy_model_path, wordnet_path
    from semcrawl.language.embeddings import WordVectors
    from semcrawl.language.glossary import glossary_folder

    spacy_model_path()
    wordnet_path()
    WordVectors()
    load_background()
    glossary_folder()
    print(f"The language data is ready in {data_folder()}.")
    return 0
