"""The prefixes that queries may use undeclared, and that results are shortened with."""

import re
from collections.abc import Mapping

from semcrawl.ontology.terms import DC, FOAF, is_iri
from semcrawl.storage.folder import CrawlFolder
from semcrawl.storage.readers.meta import MetaReader
from semcrawl.vocabulary import PREFIXES

_COMMON = {"dc": DC, "foaf": FOAF}
_PREFIX = re.compile(r"(?:[^\W\d_](?:[\w.-]*[\w-])?)?")
_LOCAL_NAME = re.compile(r"\w(?:[\w.-]*[\w-])?")


def prefixes_of(folder: CrawlFolder) -> dict[str, str]:
    """semcrawl's own win, as the saved queries need them: many ontologies have another schema:."""
    with folder.reading() as db:
        topic = MetaReader(db).topic()
    declared = topic.prefixes if topic else {}
    usable = {
        name: iri for name, iri in declared.items() if _PREFIX.fullmatch(name) and is_iri(iri)
    }
    return _COMMON | usable | PREFIXES


def shortened(iri: str, prefixes: Mapping[str, str]) -> str:
    """A name that a query can use in place of the IRI, or else the IRI."""
    names = [
        f"{name}:{iri[len(start) :]}"
        for name, start in prefixes.items()
        if iri.startswith(start) and _LOCAL_NAME.fullmatch(iri, len(start))
    ]
    return min(names, key=lambda name: (name.startswith(":"), len(name)), default=iri)
