"""Finds the ontology that a user names, without importing the readers."""

import os
from pathlib import Path

from semcrawl.bundled import bundled_folder
from semcrawl.errors import OntologyError


def bundled_ontologies() -> dict[str, Path]:
    return {
        each.name: each
        for each in sorted(bundled_folder("ontologies").glob("*.owl"))
        if each.name != "semcrawl.owl"  # the vocabulary, which isn't a topic
    }


def find_ontology(name: str | Path) -> Path:
    """The file if it exists, else the bundled ontology of that name."""
    path = Path(os.path.expanduser(name))
    if os.path.isfile(path):
        return path
    bundled = bundled_ontologies()
    if found := bundled.get(str(name)) or bundled.get(f"{name}.owl"):
        return found
    if str(name).startswith(("http:", "https:")):
        problem = f"{name} is a web address. Download the ontology and name the file."
    elif not os.path.isdir(path):
        problem = f"There is no ontology file {name}."
    else:
        problem = f"{name} is a folder. Name the ontology file inside it."
    raise OntologyError(f"{problem} These come with semcrawl: {', '.join(bundled)}.")
