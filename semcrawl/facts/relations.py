"""An ontology's relations, kept in the user's cache since WordNet takes seconds to load."""

import hashlib
import json
import re
import secrets
from contextlib import suppress
from pathlib import Path

from semcrawl.facts.model import Cue, Relation
from semcrawl.language.data import data_folder


def read_relations(turtle: Path) -> tuple[Relation, ...]:
    """`turtle` is a crawl's copy of its ontology."""
    try:
        content = turtle.read_bytes()
    except OSError:  # whoever reads the ontology itself says what is wrong
        return ()
    if not re.search(rb"[:#]range\b", content):
        return ()
    code = b"".join(file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py")))
    cached = data_folder() / "relations" / f"{hashlib.sha256(code + content).hexdigest()[:32]}.json"
    with suppress(OSError, ValueError, TypeError):
        return _decoded(cached.read_bytes())
    from semcrawl.facts.properties import compile_relations

    relations, is_complete = compile_relations(content)
    if is_complete:
        with suppress(OSError):
            cached.parent.mkdir(parents=True, exist_ok=True)
            partial = cached.with_suffix(f".{secrets.token_hex(4)}")
            partial.write_text(json.dumps(relations), encoding="utf-8")
            partial.replace(cached)
    return relations


def _decoded(data: bytes) -> tuple[Relation, ...]:
    return tuple(
        Relation(
            iri,
            label,
            tuple(map(tuple, domain)),
            tuple(map(tuple, range_)),
            tuple(Cue(tuple(words), *rest) for words, *rest in cues),
        )
        for iri, label, domain, range_, cues in json.loads(data)
    )
