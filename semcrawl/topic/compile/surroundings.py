"""What a compiled topic depends on in its ontology's folder, apart from the files that it read.

Commands write catalogs and OWL files there, most of which can't change the topic.
"""

import os
from collections.abc import Mapping
from pathlib import Path

from semcrawl.errors import OntologyError
from semcrawl.ontology.catalog import CATALOG_NAME, Catalog, local_path

_ONTOLOGY_SUFFIXES = {
    ".owl",
    ".rdf",
    ".xml",
    ".ttl",
    ".owx",
    ".ofn",
    ".omn",
    ".obo",
    ".jsonld",
    ".nt",
}
_PEEK = 1024 * 1024  # a file states its IRI near its start


def surroundings(path: Path, imports: Mapping[str, bool]) -> list[object]:
    """JSON data. `imports` says of each IRI whether it was found."""
    if not imports:
        return []
    folder, catalog = path.absolute().parent.resolve(), Catalog()
    try:
        catalog.read(folder / CATALOG_NAME)
    except OntologyError as error:  # compiling reports it
        return [str(error)]
    facts: list[object] = []
    for iri in imports:
        location = catalog.locate(iri) or ""
        listed = local_path(location, folder.as_uri())
        is_near = listed and listed.drive == folder.drive
        facts.append(
            [os.path.relpath(listed, folder), os.path.isfile(listed)]
            if listed and is_near
            else location
        )
    if missing := [iri for iri, is_found in imports.items() if not is_found]:
        for file in sorted([*folder.glob("*"), *folder.glob("imports/*")]):
            if file.name not in (path.name, CATALOG_NAME) and _may_supply(file, missing):
                facts.append([file.name, file.stat().st_mtime_ns])
    return facts


def _may_supply(file: Path, iris: list[str]) -> bool:
    if file.suffix.lower() not in _ONTOLOGY_SUFFIXES or not os.path.isfile(file):
        return False
    try:
        with file.open("rb") as stream:
            start = stream.read(_PEEK).replace(b"\0", b"").decode(errors="ignore")
    except OSError:
        return False
    for iri in iris:
        address = iri.partition(":")[2].rstrip("/#")
        stem = Path(address.partition("?")[0]).stem
        if stem == file.stem or address in start or f"ontology: {stem}" in start:
            return True
    return False
