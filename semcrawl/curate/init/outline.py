"""What an indented list states: terms, their synonyms and steering, and properties."""

import difflib
import logging
import re
from dataclasses import dataclass, field
from itertools import pairwise, product
from pathlib import Path
from typing import NamedTuple

from semcrawl import vocabulary
from semcrawl.curate.init.list_lines import ListLine, lines_of, names_in, read_list
from semcrawl.errors import InputError
from semcrawl.ontology.source import Source, quoted

MAX_TERMS = 100_000

_SENSE = re.compile(r"[\[(]?([^\s\[(,;|=\"]+(?:%\d:\d\d:\d\d::|\.n\.\d+))[\])]?")
_ARROW = re.compile(r"[-–—]{1,2}>|=>|[→⇒➔🡪\uf0e0\uf0e8]")  # Word types the last four
_PROPERTIES_HEADING = re.compile(r"(?:properties|relations|relationships)\W*", re.IGNORECASE)
# Round brackets qualify a name, as in "cold (disease)", so they hold only what can't be one.
_NOTE = re.compile(r"\[([^\[\]]{1,80})\]|\((context[ -]only)\)", re.IGNORECASE)
_WEIGHT = re.compile(r"weight[ :=]*(\d{1,6}(?:[.,]\d{1,6})?)")
_ROLES = {
    "context only": vocabulary.CONTEXT_ONLY,
    "context": vocabulary.CONTEXT_ONLY,
    "required": vocabulary.REQUIRED,
    "excluded": vocabulary.EXCLUDED,
}

log = logging.getLogger(__name__)


class StatedProperty(NamedTuple):
    """An object property, as its domain's entry holds it."""

    names: list[str]  # its label, then other wordings
    range: str  # a key in the Outline


@dataclass
class Entry:
    """A concept of a starter ontology."""

    label: str
    synonyms: list[str] = field(default_factory=list)
    parents: list[str] = field(default_factory=list)  # their keys in the Outline
    senses: list[str] = field(default_factory=list)
    definition: str = ""
    is_individual: bool = False
    line: int = 0
    seeds: list[str] = field(default_factory=list)
    steering: dict[str, bool | float] = field(default_factory=dict)  # by the annotation's IRI
    properties: list[StatedProperty] = field(default_factory=list)

    def described(self) -> str:
        """As a list would have it."""
        words = {iri: name for name, iri in reversed(_ROLES.items())}
        notes = ", ".join(words.get(iri) or f"weight {to:g}" for iri, to in self.steering.items())
        return " | ".join([self.label, *self.synonyms]) + (f" [{notes}]" if notes else "")


Outline = dict[str, Entry]


def read_outline(path: Path) -> Outline:
    """A term that is listed twice is one concept, with two parents."""
    source = read_list(path)
    outline: Outline = {}
    above: list[tuple[ListLine, str]] = []
    terms, properties = _terms_and_properties(lines_of(source.text), source)
    for line in terms:
        entry = _entry(line, source)
        key = entry.label if entry.label[1:2].isupper() else entry.label.casefold()
        _close_branches(above, line, source)
        if key in outline and key in _lineage(outline, [parent for _, parent in above[-1:]]):
            raise source.error(line.number, f"{quoted(entry.label)} is listed under itself.")
        held = outline.setdefault(key, entry)
        held.synonyms = list(dict.fromkeys(held.synonyms + entry.synonyms))
        held.senses = list(dict.fromkeys(held.senses + entry.senses))
        held.steering |= entry.steering
        if {vocabulary.REQUIRED, vocabulary.EXCLUDED} <= held.steering.keys():
            raise source.error(line.number, f"{quoted(entry.label)} is required and excluded.")
        if above and above[-1][1] not in held.parents:
            held.parents.append(above[-1][1])
        above.append((line, key))
        if len(outline) > MAX_TERMS:
            raise source.error(line.number, f"more than {MAX_TERMS:,} terms, which is the limit.")
    if not outline:
        raise InputError(f"{path} holds no terms. Write one on each line.")
    _add_properties(outline, properties, source)
    return outline


def _terms_and_properties(
    lines: list[ListLine], source: Source
) -> tuple[list[ListLine], list[ListLine]]:
    """A line with arrows that names no term, such as "egg -> larva -> adult", is a term."""
    arrowed = [line for line in lines if _ARROW.search(line.text)]
    if not arrowed:
        return lines, []
    plain = (line for line in lines if not _ARROW.search(line.text))
    known = {name.casefold() for line in plain for name in names_in(_bare(line.text))}
    properties = []
    for line in arrowed:
        subjects, *verbs, objects = _parts(line)
        if len(verbs) == 1 and known & {name.casefold() for name in subjects + objects}:
            properties.append(line)
        else:
            log.warning(
                "%s, line %d: %s is read as a term. A property joins two of the list's terms, as "
                'in "disease -> has symptom -> symptom".',
                *(source.name, line.number, quoted(line.text.strip())),
            )
    left_out = set(properties)
    for line, following in pairwise(lines):
        if following in left_out and _PROPERTIES_HEADING.fullmatch(line.text):
            left_out.add(line)
    return [line for line in lines if line not in left_out], properties


def _parts(line: ListLine) -> list[list[str]]:
    """The names before, between and after its arrows."""
    unquoted = re.sub(f'"({_ARROW.pattern})?"', r"\1", line.text)  # as a spreadsheet's cells
    return [names_in(part.strip(" \t,;")) for part in _ARROW.split(unquoted)]


def _add_properties(outline: Outline, lines: list[ListLine], source: Source) -> None:
    keys = {name.casefold(): key for key, entry in outline.items() for name in entry.synonyms}
    keys |= {entry.label.casefold(): key for key, entry in outline.items()}

    def key_of(name: str, line: ListLine) -> str:
        if key := name if name in outline else keys.get(name.casefold()):
            return key
        near = difflib.get_close_matches(name.casefold(), keys, 1)
        hint = f"Did you mean {quoted(near[0])}?" if near else "Add it on a line of its own."
        raise source.error(line.number, f"{quoted(name)} is not a term of this list. {hint}")

    for line in lines:
        subjects, names, objects = _parts(line)
        if not (subjects and names and objects):
            raise source.error(line.number, "write a property as TERM -> its name -> TERM.")
        for subject, target in product(subjects, objects):
            stated = StatedProperty(names, key_of(target, line))
            outline[key_of(subject, line)].properties.append(stated)


def _close_branches(above: list[tuple[ListLine, str]], line: ListLine, source: Source) -> None:
    """Leave in `above` only the line's ancestors."""
    closed = None
    while above and (above[-1][0].indent, above[-1][0].level) >= (line.indent, line.level):
        closed = above.pop()[0]
    if closed and above and 0 <= above[-1][0].indent < line.indent < closed.indent:
        raise source.error(
            line.number,
            f"{quoted(line.text)} is indented less than line {closed.number} but more than line "
            f"{above[-1][0].number}. Line it up with one of them.",
        )


def _lineage(outline: Outline, keys: list[str]) -> set[str]:
    found = set(keys)
    while keys:
        keys = [parent for key in keys for parent in outline[key].parents if parent not in found]
        found.update(keys)
    return found


def _entry(line: ListLine, source: Source) -> Entry:
    senses = _SENSE.findall(line.text) if re.search(r"%|\.n\.", line.text) else []
    names = names_in(_bare(line.text))
    names = names or [re.split(r"%|\.n\.", sense)[0].replace("_", " ") for sense in senses[:1]]
    if not names:
        raise source.error(line.number, "there is no term on this line.")
    entry = Entry(names[0], names[1:], senses=senses, line=line.number)
    for note in _NOTE.finditer(line.text):
        entry.steering |= (stated := _steering(note))
        words = note[0][1:-1].casefold()
        if not stated and (
            near := difflib.get_close_matches(words, [*_ROLES, "weight 0.5"], 1, 0.7)
        ):
            log.warning(
                "%s, line %d: %s is read as part of the name. Did you mean [%s]?",
                *(source.name, line.number, note[0], near[0]),
            )
    return entry


def _bare(text: str) -> str:
    """Without its senses and steering."""
    text = _SENSE.sub("", text) if re.search(r"%|\.n\.", text) else text
    return _NOTE.sub(lambda note: "" if _steering(note) else note[0], text)


def _steering(note: re.Match[str]) -> dict[str, bool | float]:
    """Nothing unless all that the brackets hold is steering."""
    steering: dict[str, bool | float] = {}
    for part in re.split(r";|,(?!\d)", note[0][1:-1].casefold()):
        words = " ".join(re.sub("(?<=context)-", " ", part).split())
        if weight := _WEIGHT.fullmatch(words):
            steering[vocabulary.WEIGHT] = float(weight[1].replace(",", "."))
        elif words in _ROLES:
            steering[_ROLES[words]] = True
        else:
            return {}
    return steering
