"""Where the ontologies, queries and example site that ship with semcrawl are."""

from pathlib import Path
from typing import Literal


def bundled_folder(name: Literal["ontologies", "queries", "examples"]) -> Path:
    """A wheel holds the folder inside the package; a checkout holds it at the top level."""
    package = Path(__file__).resolve().parent
    installed = package / f"_{name}"
    return installed if installed.is_dir() else package.parent / name
