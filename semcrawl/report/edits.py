"""How one version of a text differs from another."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from semcrawl.report.model import Edit

MAX_COMPARED = 3000  # sentences or words; matching takes time in proportion to their square

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
_MIN_SIMILARITY = 0.4


class EditedWords(NamedTuple):
    kept: str
    removed: str
    added: str


def edits_between(before: str, after: str) -> tuple[Edit, ...]:
    old, new = (list(filter(None, _SENTENCE_END.split(text))) for text in (before, after))
    if max(len(old), len(new)) > MAX_COMPARED:
        in_old, in_new = set(old), set(new)
        old, new = [s for s in old if s not in in_new], [s for s in new if s not in in_old]
    if max(len(old), len(new)) > MAX_COMPARED:
        return (Edit(" ".join(old), " ".join(new)),)
    return tuple(
        Edit(" ".join(old[i:j]), " ".join(new[m:n]))
        for kind, i, j, m, n in SequenceMatcher(None, old, new).get_opcodes()
        if kind != "equal"
    )


def word_by_word(edit: Edit) -> Iterator[EditedWords]:
    """Sentences that have little in common are left whole."""
    old, new = edit.before.split(), edit.after.split()
    matcher = SequenceMatcher(None, old, new)
    if max(len(old), len(new)) > MAX_COMPARED or matcher.ratio() < _MIN_SIMILARITY:
        yield EditedWords("", edit.before, edit.after)
        return
    for kind, i, j, m, n in matcher.get_opcodes():
        removed, added = " ".join(old[i:j]), " ".join(new[m:n])
        yield EditedWords(added, "", "") if kind == "equal" else EditedWords("", removed, added)
