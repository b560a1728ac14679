"""Limits on nesting, checked first because native parsers crash when their stack runs out."""

import re

from semcrawl.errors import OntologyError
from semcrawl.ontology.source import Source

MAX_NESTING = 100
# RDF/XML and Turtle writers may nest one level or two for each member of a list.
MAX_RDF_NESTING = 2000

# Strings, IRIs and comments, in which brackets don't count.
OWL_TEXT = r'"(?:[^"\\]++|\\.)*+"|<[^<>\s]*+>|#[^\n]*+'
TURTLE_TEXT = (
    r'"""(?:[^"\\]++|\\.|"(?!""))*+"""|'
    r"'''(?:[^'\\]++|\\.|'(?!''))*+'''|'(?:[^'\\\n]++|\\.)*+'|\\.|" + OWL_TEXT
)
_MANCHESTER_TOKEN = (
    OWL_TEXT + r"|(?P<open>[(\[{])|(?P<close>[)\]}])"
    r"|(?P<deeper>\b(?:some|only|min|max|exactly)\b|\bAnnotations:)"
    r"|(?P<next>,|\s(?:and|or|(?!Annotations)[A-Z]\w+:)(?=\s))"
)


def check_brackets(source: Source, skipped: str, limit: int) -> None:
    depth = 0
    for token in re.finditer(rf"{skipped}|([(\[{{]|<<)|([)\]}}]|>>)", source.text, re.DOTALL):
        if token.lastindex == 2:
            depth = max(depth - 1, 0)
        elif token.lastindex == 1:
            depth += 1
            if depth > limit:
                raise too_deep(source, source.line_at(token.start()), limit)


def check_manchester(source: Source) -> None:
    """Manchester Syntax also nests without brackets, as in "p some q some C"."""
    depths = [0, 0]  # where each open bracket began, and last the present depth
    for token in re.finditer(_MANCHESTER_TOKEN, source.text, re.DOTALL):
        if token.lastgroup == "open":
            depths.append(depths[-1] + 1)
        elif token.lastgroup == "close" and len(depths) > 2:
            depths.pop()
        elif token.lastgroup == "deeper":
            depths[-1] += 1
        elif token.lastgroup == "next" or token[0].startswith('"'):
            depths[-1] = depths[-2] + (len(depths) > 2)
        if depths[-1] > MAX_NESTING:
            raise too_deep(source, source.line_at(token.start()), MAX_NESTING)


def too_deep(source: Source, line: int, limit: int) -> OntologyError:
    return source.error(
        line,
        f"nested more than {limit} levels deep, which is the limit. "
        "Look for a bracket or tag that isn't closed, or give the inner expression a name.",
    )
