"""Fetch the language data now, which otherwise happens on first use."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """There are none."""


def execute(args: argparse.Namespace) -> int:
    from semcrawl.language.background import load_background
    from semcrawl.language.data import data_folder, spacy_model_path
    from semcrawl.language.embeddings import WordVectors
    from semcrawl.language.glossary import glossary_folder
    from semcrawl.language.wordnet import load_wordnet

    spacy_model_path()
    load_wordnet().pertainyms()
    WordVectors()
    load_background()
    glossary_folder()
    print(f"The language data is ready in {data_folder()}.")
    return 0
