"""Keeps from the HTML parser the markup that costs it quadratic time or memory."""

import re
from collections import Counter

MAX_DEPTH = 5_000
MAX_ATTRIBUTES = 1_000
MAX_TAGS = 300_000
_HARMLESS_TAGS = 2_000
_HARMLESS_LENGTH = 150_000
_MOST_REOPENINGS = 500_000

_FORMATTING = "b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u"
_FORMATTING_TAG = re.compile(rf"</?(?:{_FORMATTING})(?=[\s/>])[^<>]*+>", re.I)
_NEVER_NESTED = (
    "a|area|base|br|col|colgroup|dd|dt|embed|frame|hr|img|input|li|link|meta|option|p|param|"
    "source|tbody|td|tfoot|th|thead|tr|track|wbr|path|circle|rect|line|polygon|polyline|use|stop"
)
_UNCOUNTED = frozenset(["", *_NEVER_NESTED.split("|")])
_ATTRIBUTE = r"""[\s/]*+[^\s/>][^\s/>=]*+(?:\s*+=\s*+(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+))?+"""
_TAG = re.compile(
    r"<(?:!--.*?(?:-->|\Z)|script\b(?:[^<]++|<(?!/script))*+(?:</script)?|"
    rf"(/?[a-z][^\s/>]*+)(?:{_ATTRIBUTE}){{0,{MAX_ATTRIBUTES}}}+[\s/]*+([^>])?)",
    re.I | re.S | re.A,
)


def safe_to_parse(html: str) -> str | None:
    """The page, simplified or cut short if need be, or None if it is nested too deeply."""
    tags = html.count("<")
    if tags <= _HARMLESS_TAGS and len(html) <= _HARMLESS_LENGTH:
        return html
    if tags > MAX_TAGS:
        html = "<".join(html.split("<", MAX_TAGS + 1)[:-1])
    deepest = _deepest_nesting(html)
    if deepest is None:
        return None
    formatting = sum(deepest.pop(name, 0) for name in _FORMATTING.split("|"))
    if deepest.total() > MAX_DEPTH:
        return None
    # The parser opens each unclosed <font> or <b> again in every later paragraph.
    return _FORMATTING_TAG.sub("", html) if formatting * tags > _MOST_REOPENINGS else html


def _deepest_nesting(html: str) -> Counter[str] | None:
    """The most elements of each name that are open at once. None if a tag is overfull."""
    open_now: dict[str, int] = {}
    deepest: Counter[str] = Counter()
    for tag, excess_attribute in _TAG.findall(html):
        if excess_attribute:
            return None
        name = tag.lstrip("/").lower()
        if name in _UNCOUNTED:
            continue
        if tag[0] == "/":
            open_now[name] = (open_now.get(name) or 1) - 1
        else:
            depth = open_now[name] = open_now.get(name, 0) + 1
            if depth > deepest.get(name, 0):
                deepest[name] = depth
    return deepest
