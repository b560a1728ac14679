"""Parses HTML, but keeps from the parser the markup that costs it quadratic time or memory.

The parser has no limits of its own. So a large page is first parsed in small parts, which are cheap
whatever they hold, to see how many elements each part leaves open.
"""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

MAX_DEPTH = 5_000
MAX_ATTRIBUTES = 1_000
MAX_TAGS = 300_000
_HARMLESS_TAGS = 2_000
_HARMLESS_LENGTH = 150_000
_MAX_REOPENINGS = 500_000

_FORMATTING_NAMES = "b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u"
_FORMATTING = frozenset(_FORMATTING_NAMES.split("|"))
_FORMATTING_TAG = re.compile(rf"</?(?:{_FORMATTING_NAMES})(?=[\s/>])[^<>]*+>", re.I)
_PART = re.compile(rf"(?:<[^<]*+){{1,{_HARMLESS_TAGS}}}+")
_PROBE = "semcrawl-probe"
_ATTRIBUTE = r"""[\s/]*+[^\s/>][^\s/>=]*+(?:\s*+=\s*+(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+))?+"""
_NO_OVERFULL_TAG = re.compile(
    r"(?:[^<]++|<(?:!--.*?(?:-->|\Z)|(?![a-z])|script\b(?:[^<]++|<(?!/script))*+|"
    rf"[^\s/>]++(?:{_ATTRIBUTE}){{0,{MAX_ATTRIBUTES}}}+[\s/]*+(?:>|\Z)))*+",
    re.I | re.S | re.A,
)


def parse(html: str, *, may_simplify: bool = True) -> LexborHTMLParser | None:
    """The page, simplified or cut short if need be, or None if it is nested too deeply."""
    tags = html.count("<")
    if tags > MAX_TAGS:
        html, tags = "<".join(html.split("<", MAX_TAGS + 1)[:-1]), MAX_TAGS
    if len(html) > _HARMLESS_LENGTH and not _NO_OVERFULL_TAG.fullmatch(html):
        return None
    if tags <= _HARMLESS_TAGS:
        return _parsed(html)
    depth = formatting = 0
    for name in _left_open(html):
        formatting += name in _FORMATTING
        depth += name not in _FORMATTING
        if depth > MAX_DEPTH:
            return None
        if formatting * tags > _MAX_REOPENINGS:
            # The parser opens each unclosed <font> or <b> again in every later paragraph.
            simpler = _FORMATTING_TAG.sub("", html)
            return parse(simpler, may_simplify=False) if may_simplify else None
    return _parsed(html)


def _parsed(html: str) -> LexborHTMLParser:
    return LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)


def _left_open(html: str) -> Iterator[str]:
    for part in _PART.finditer(html):
        tree = _parsed(f"{part[0]}<{_PROBE}>")
        for outermost in tree.root, tree.body:  # repeats of these tags pile up attributes
            yield from ("" for _ in (outermost.attributes if outermost else ()))
        probes = tree.tags(_PROBE)
        node = probes[-1] if probes else tree.body
        while node is not None:  # without the probe, the part ends in a script or a comment
            yield node.tag or ""
            node = node.parent if probes else node.last_child
