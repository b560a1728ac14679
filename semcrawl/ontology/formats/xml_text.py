"""Make XML plain for the parsers: no DOCTYPE, no entities, standard prefixes declared.

Expat does the checking, because it knows line numbers and never opens anything by itself.
"""

import html
import re
from dataclasses import dataclass, field
from xml.parsers import expat

from semcrawl.ontology.formats.nesting import MAX_NESTING, MAX_RDF_NESTING, too_deep
from semcrawl.ontology.source import Source, quoted
from semcrawl.ontology.terms import STANDARD_PREFIXES
from semcrawl.vocabulary import OWL

MAX_ENTITY_NESTING = 20
MAX_ENTITY_GROWTH = 10  # times the file's size, and a megabyte

OWL_XML_ROOT = OWL + "Ontology"

_DECLARATION = re.compile(r"\A\s*<\?xml\s[^>]*\?>")
_PROLOG = re.compile(r"(?:\s++|<!--.*?-->|<\?.*?\?>)*+", re.DOTALL)
_QUOTED = r"\"[^\"]*+\"|'[^']*+'"
_DOCTYPE = re.compile(
    rf"<!DOCTYPE(?:{_QUOTED}|[^\[>\"'])*+(?:\[(?:<!--.*?-->|{_QUOTED}|[^\]\"'])*+\]\s*)?>",
    re.DOTALL,
)
_START_TAG = re.compile(rf"(<[^\s/>!]+)((?:{_QUOTED}|[^>\"'])*+)>")
_REFERENCE = re.compile(
    r"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!(?:lt|gt|amp|quot|apos);)([^\W\d][\w.-]*);",
    re.DOTALL,
)
_CDATA_OR_COMMENT = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)", re.DOTALL)
_ADVICE = {
    "not well-formed (invalid token)": "a character that XML doesn't allow here; "
    'look for a missing quote or ">", or a bare "&" or "<"',
    "unbound prefix": "a prefix that no xmlns attribute declares",
    "no element found": "the file ends too early",
    "unclosed token": "the file ends inside a tag",
}


@dataclass
class Outline:
    """What the root element says."""

    root: str = ""  # namespace and name
    attributes: dict[str, str] = field(default_factory=dict)
    prefixes: dict[str, str] = field(default_factory=dict)


def make_plain(source: Source) -> Outline:
    """Rewrite the source's text, and check that it is well-formed."""
    source.text = _DECLARATION.sub(_line_ends, source.text)
    entities = _take_doctype(source)
    if "&" in source.text:
        source.text = _Expansion(source, entities).of_document()
    source.text = _CDATA_OR_COMMENT.sub(_as_plain_text, source.text)
    _declare_standard_prefixes(source)
    return _outline(source)


def _line_ends(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")


def _as_plain_text(section: re.Match[str]) -> str:
    """Both parsers garble a text that a CDATA section or a comment interrupts."""
    if not section[0].endswith(("]]>", "-->")):
        return section[0]
    return _line_ends(section) if section[1] is None else html.escape(section[1], quote=False)


def _prolog_end(text: str) -> int:
    prolog = _PROLOG.match(text)
    return prolog.end() if prolog else 0


def _take_doctype(source: Source) -> dict[str, str | None]:
    """The declared entities; an external one has no value."""
    text = source.text
    start = _prolog_end(text)
    if not text.startswith("<!DOCTYPE", start):
        return {}
    doctype = _DOCTYPE.match(text, start)
    if not doctype:
        raise source.error(source.line_at(start), 'the DOCTYPE lacks a quote or its closing "]>".')
    entities: dict[str, str | None] = {}
    parser = expat.ParserCreate()
    parser.EntityDeclHandler = lambda name, _, value, *rest: entities.setdefault(name, value)
    try:
        parser.Parse(text[: doctype.end()], False)
    except expat.ExpatError as error:
        cause = f"the DOCTYPE isn't valid: {expat.ErrorString(error.code)}."
        raise source.error(error.lineno, cause) from None
    source.text = text[:start] + _line_ends(doctype) + text[doctype.end() :]
    return entities


class _Expansion:
    def __init__(self, source: Source, declared: dict[str, str | None]) -> None:
        self._source = source
        self._declared = {**STANDARD_PREFIXES, **declared}
        self._expanded: dict[str, str] = {}
        self._room = MAX_ENTITY_GROWTH * len(source.text) + 1_000_000

    def of_document(self) -> str:
        return _REFERENCE.sub(self._replace_in_document, self._source.text)

    def _replace_in_document(self, reference: re.Match[str]) -> str:
        try:
            return self._replace(reference, 0)
        except ValueError as error:
            raise self._source.error(self._source.line_at(reference.start()), str(error)) from None

    def _replace(self, reference: re.Match[str], depth: int) -> str:
        name = reference[1]
        if not name:
            return reference[0]
        if name not in self._expanded:
            self._expanded[name] = self._expand(name, depth)
        self._room -= len(self._expanded[name])
        if self._room < 0:
            raise ValueError(
                f"entities expand to more than {MAX_ENTITY_GROWTH} times the size of the file, "
                f"which is the limit. Write &{name}; out in full or remove it."
            )
        return self._expanded[name]

    def _expand(self, name: str, depth: int) -> str:
        if name not in self._declared:
            raise ValueError(f"the entity &{name}; isn't declared in the DOCTYPE.")
        value = self._declared[name]
        if value is None:
            raise ValueError(
                f"&{name}; is an external entity, and those are never read. "
                "Paste its text in, or use owl:imports."
            )
        if depth >= MAX_ENTITY_NESTING:
            raise ValueError(
                f"the entity &{name}; contains itself, "
                f"or entities are nested more than {MAX_ENTITY_NESTING} deep."
            )
        if "<" not in value:  # it may stand inside an attribute
            value = value.replace('"', "&quot;").replace("'", "&apos;")
        return _REFERENCE.sub(lambda each: self._replace(each, depth + 1), value.replace("\n", " "))


def _declare_standard_prefixes(source: Source) -> None:
    text = source.text
    if root := _START_TAG.match(text, _prolog_end(text)):
        missing = "".join(
            f' xmlns:{prefix}="{namespace}"'
            for prefix, namespace in STANDARD_PREFIXES.items()
            if not re.search(rf"xmlns:{prefix}\s*=", root[2])
            and re.search(rf"[<\s]{prefix}:", text)
        )
        source.text = text[: root.end(1)] + missing + text[root.end(1) :]


def _outline(source: Source) -> Outline:
    outline = Outline()
    parser = expat.ParserCreate(namespace_separator="")
    open_lines: list[int] = []

    def start(name: str, attributes: dict[str, str]) -> None:
        if not outline.root:
            outline.root, outline.attributes = name, attributes
        open_lines.append(parser.CurrentLineNumber)
        limit = MAX_NESTING if outline.root == OWL_XML_ROOT else MAX_RDF_NESTING
        if len(open_lines) > limit:
            raise too_deep(source, open_lines[-1], limit)

    def declare(prefix: str | None, namespace: str | None) -> None:
        if not outline.root and namespace:
            outline.prefixes[prefix or ""] = namespace

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda name: open_lines.pop()
    parser.StartNamespaceDeclHandler = declare
    try:
        parser.Parse(source.text, True)
    except expat.ExpatError as error:
        raise source.error(error.lineno, _cause(source, error, open_lines)) from None
    return outline


def _cause(source: Source, error: expat.ExpatError, open_lines: list[int]) -> str:
    cause = expat.ErrorString(error.code) or "unreadable"
    if cause == "mismatched tag":
        cause = f"the closing tag doesn't match the tag opened on line {open_lines[-1]}"
    line = source.text.split("\n", error.lineno)[error.lineno - 1 :][:1]
    near = line[0][max(error.offset - 40, 0) :].strip() if line else ""
    return f"invalid XML{f' near {quoted(near)}' if near else ''}: {_ADVICE.get(cause, cause)}."
