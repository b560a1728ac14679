"""Checks an ontology once, and keeps the report beside its compiled topic."""

import pickle
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from semcrawl.curate.check.checkup import Checkup
from semcrawl.errors import WriteError
from semcrawl.files import replacing
from semcrawl.garbage import collector_paused
from semcrawl.topic.compile.cache import CompiledTopic, TopicRecipe, code_version


@collector_paused()
def check_ontology(path: Path, roots: Sequence[str] = (), *, reason: bool = False) -> Checkup:
    recipe = TopicRecipe(path, tuple(roots), reason)
    if compiled := recipe.cached():
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            kept: Checkup = pickle.loads(_report_file(compiled).read_bytes())
            return replace(kept, file=str(path))
    from semcrawl.curate.check.examination import examine

    checkup = examine(recipe)
    if compiled := recipe.cached():
        with suppress(WriteError), replacing(_report_file(compiled)) as partial:
            partial.write_bytes(pickle.dumps(checkup))
    return checkup


def _report_file(compiled: CompiledTopic) -> Path:
    return compiled.folder / f"checkup-{code_version('curate', 'crawl', 'web')}.pickle"
