"""The syntax of an OBO file: stanzas of "tag: value" lines."""

import difflib
import re
from dataclasses import dataclass, field

from semcrawl.errors import OntologyError
from semcrawl.ontology.source import Source, quoted

_KINDS = ("Term", "Typedef", "Instance")
_TERM_TAGS = frozenset(
    re.findall(
        r"\w+",
        """id is_anonymous name namespace alt_id def comment subset synonym xref builtin is_a
        property_value intersection_of union_of equivalent_to disjoint_from relationship
        created_by creation_date is_obsolete replaced_by consider instance_of use_term
        exact_synonym narrow_synonym broad_synonym related_synonym xref_analog xref_unk""",
    )
)
_TAG = re.compile(r"([A-Za-z][\w-]*)\s*:\s*(.*)")
_QUOTATION = re.compile(r'\s*"((?:[^"\\]++|\\.)*+)"\s*(.*)')
_COMMENT = re.compile(r"(?:^|\s)!.*")
_QUALIFIERS = re.compile(r"\s\{[\w:/#.-]+\s*=.*\}$")
_QUALIFIER_BLOCK = re.compile(r'\{(?:[^"}\\]++|\\.|"(?:[^"\\]++|\\.)*+")*+\}')
_QUALIFIER = re.compile(r'([\w:/#.-]+)\s*=\s*(?:"((?:[^"\\]++|\\.)*+)"|([^\s,}]*))')
_XREFS = re.compile(r'[^\[!{]*\[((?:[^"\]\\]++|\\.|"(?:[^"\\]++|\\.)*+")*+)\]')
_XREF = re.compile(r'((?:[^",\\]++|\\.)++)(?:"(?:[^"\\]++|\\.)*+")?')
_ESCAPES = {"n": "\n", "t": "\t", "W": " "}


@dataclass(slots=True)
class Clause:
    source: Source
    line: int
    tag: str
    value: str

    def error(self, cause: str) -> OntologyError:
        return self.source.error(self.line, f'invalid OBO "{self.tag}:" line: {cause}.')

    def unescaped(self) -> str:
        return _unescaped(self.value)

    def text(self) -> str:
        """The value without its trailing comment and qualifiers."""
        value = self.value
        if "!" in value:
            value = _COMMENT.sub("", value).rstrip()
        if value.endswith("}"):
            value = _QUALIFIERS.sub("", value).rstrip()
        return _unescaped(value)

    def qualifiers(self) -> dict[str, str]:
        """Of a clause whose value is identifiers: `{name="value", ...}`, before any comment."""
        if "{" not in self.value or "!" in self.value.partition("{")[0]:
            return {}
        block = _QUALIFIER_BLOCK.match(self.value, self.value.index("{"))
        pairs = _QUALIFIER.findall(block[0]) if block else []
        return {name: _unescaped(in_quotes or bare) for name, in_quotes, bare in pairs}

    def words(self, least: int) -> list[str]:
        text = self.text()
        if "{" in text and '"' not in (before := text.partition("{")[0]) and self.qualifiers():
            text = before  # they follow with no space, or hold what looks like a comment
        words = (text if '"' in text or "://" in text else text.partition("!")[0]).split()
        if len(words) < least:
            raise self.error("it has no value" if least == 1 else f"it needs {least} values")
        return words

    def quotation(self, *, after_word: bool = False) -> tuple[str, str]:
        """The text in quotes, and what follows it."""
        found = _QUOTATION.match(self.value, len(self.value.split()[0]) if after_word else 0)
        if not found:
            raise self.error("its text must start and end with a double quote")
        return _unescaped(found[1]), found[2]

    def is_true(self) -> bool:
        word = self.words(1)[0].lower()
        if word not in ("true", "false"):
            raise self.error(f"{quoted(word)} is neither true nor false")
        return word == "true"


@dataclass(slots=True)
class Stanza:
    kind: str  # empty for the header
    line: int
    id: str = ""
    clauses: list[Clause] = field(default_factory=list)

    def tagged(self, tag: str) -> list[Clause]:
        return [clause for clause in self.clauses if clause.tag == tag]

    def is_set(self, tag: str) -> bool:
        return any(clause.is_true() for clause in self.tagged(tag))


def split_stanzas(source: Source) -> list[Stanza]:
    """The header comes first."""
    stanzas = [Stanza("", 1)]
    lines = enumerate(source.text.split("\n"), 1)
    for number, line in lines:
        line = line.strip()
        while line.endswith("\\") and not line.endswith("\\\\"):  # continued on the next line
            line = line[:-1] + next(lines, (0, ""))[1].rstrip()
        if tagged := _TAG.match(line):
            stanzas[-1].clauses.append(Clause(source, number, tagged[1], tagged[2]))
        elif line.startswith("["):
            stanzas.append(Stanza(_kind(source, number, line), number))
        elif line and not line.startswith(("!", "#")):
            raise source.error(number, f'invalid OBO: {quoted(line)} isn\'t "tag: value".')
    stanzas = _without_unknown_kinds(source, stanzas)
    for stanza in stanzas[1:]:
        stanza.id = _identifier(source, stanza)
    _warn_of_unknown_tags(source, stanzas)
    return stanzas


def bracketed_xrefs(rest: str) -> list[str]:
    """The references of `EXACT [PMID:1, Wikipedia:Rhea "a description"]`."""
    listed = _XREFS.match(rest)
    return [_unescaped(xref.strip()) for xref in _XREF.findall(listed[1])] if listed else []


def _kind(source: Source, number: int, line: str) -> str:
    heading = line.partition("!")[0].strip()
    name = heading[1:].removesuffix("]")
    is_slip = name not in _KINDS and difflib.get_close_matches(
        name.strip().title(), _KINDS, 1, 0.75
    )
    if is_slip or not name or not heading.endswith("]"):
        cause = f"invalid OBO: {quoted(line)} isn't [Term], [Typedef] or [Instance]."
        raise source.error(number, cause)
    return name


def _without_unknown_kinds(source: Source, stanzas: list[Stanza]) -> list[Stanza]:
    """OBO lets a file have stanzas of other kinds, such as [Annotation]."""
    unknown = {each.kind: each.line for each in reversed(stanzas[1:]) if each.kind not in _KINDS}
    for kind, line in sorted(unknown.items(), key=lambda item: item[1])[:10]:
        source.warn(line, f"stanzas of the kind {quoted(kind)} are not OBO's own, and are ignored.")
    return [stanza for stanza in stanzas if stanza.kind not in unknown]


def _identifier(source: Source, stanza: Stanza) -> str:
    identifiers = stanza.tagged("id")
    if not identifiers:
        raise source.error(stanza.line, f'invalid OBO: this [{stanza.kind}] has no "id:" line.')
    if len(identifiers) > 1:
        raise identifiers[1].error(f"the [{stanza.kind}] has one already; is a heading missing?")
    return identifiers[0].words(1)[0]


def _warn_of_unknown_tags(source: Source, stanzas: list[Stanza]) -> None:
    """OBO allows any tag, so a misspelt one can't be an error."""
    unknown: dict[str, int] = {}
    for stanza in stanzas:
        for clause in stanza.clauses if stanza.kind in ("Term", "Instance") else ():
            if clause.tag not in _TERM_TAGS:
                unknown.setdefault(clause.tag, clause.line)
    for tag, line in list(unknown.items())[:10]:
        close = difflib.get_close_matches(tag.lower(), _TERM_TAGS, n=1)
        advice = f'Did you mean "{close[0]}:"?' if close else 'Use "property_value:" to keep it.'
        source.warn(line, f'"{tag}:" isn\'t an OBO tag, and is ignored. {advice}')


def _unescaped(text: str) -> str:
    if "\\" not in text:
        return text
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), text)
