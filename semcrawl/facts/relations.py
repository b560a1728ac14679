"""An ontology's relations, kept in the user's cache since WordNet takes seconds to load."""

import hashlib
import json
import re
from contextlib import suppress
from functools import cache
from pathlib import Path

from semcrawl.errors import WriteError
from semcrawl.facts.model import Cue, Relation
from semcrawl.files import replacing
from semcrawl.language.data import data_folder

_SOURCE = Path(__file__).parents[1]
_MADE_BY = ("facts", "language", "ontology")  # the packages whose code shapes a relation


def read_relations(turtle: Path) -> tuple[Relation, ...]:
    """`turtle` is a crawl's copy of its ontology."""
    try:
        content = turtle.read_bytes()
    except OSError:  # whoever reads the ontology itself says what is wrong
        return ()
    if not re.search(rb"[:#]range\b", content):
        return ()
    key = hashlib.sha256(_code_digest() + content).hexdigest()[:32]
    cached = data_folder() / "relations" / f"{key}.json"
    with suppress(OSError, ValueError, TypeError):
        return _decoded(cached.read_bytes())
    from semcrawl.facts.properties import compile_relations

    relations, is_complete = compile_relations(content)
    if is_complete:
        with suppress(OSError, WriteError):
            cached.parent.mkdir(parents=True, exist_ok=True)
            with replacing(cached) as partial:
                partial.write_text(json.dumps(relations), encoding="utf-8")
    return relations


@cache
def _code_digest() -> bytes:
    files = (file for name in _MADE_BY for file in (_SOURCE / name).rglob("*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(files))).digest()


def _decoded(data: bytes) -> tuple[Relation, ...]:
    return tuple(
        Relation(
            iri,
            label,
            tuple(map(tuple, domain)),
            tuple(map(tuple, range_)),
            tuple(Cue(tuple(words), *rest) for words, *rest in cues),
            *traits,
        )
        for iri, label, domain, range_, cues, *traits in json.loads(data)
    )
