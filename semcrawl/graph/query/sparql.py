"""Checking a query's text, and giving it a concept."""

import re
import string
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from pyoxigraph import NamedNode, Store

from semcrawl.errors import QueryError
from semcrawl.graph.safe_text import printable

# A comment; and a string, an IRI or an escape, in which no keyword or bracket counts.
COMMENT = r"\#[^\r\n]*"
OPAQUE = r""" \"\"\"(?:[^"\\]|\\.|"(?!""))*+\"\"\" | '{3}(?:[^'\\]|\\.|'(?!''))*+'{3}
    | "(?:[^"\\\r\n]|\\.)*+"? | '(?:[^'\\\r\n]|\\.)*+'? | <[^<>"{}|^`\x00-\x20]*+> | \\. """
_TOKEN = re.compile(
    rf"{COMMENT} | (?: {OPAQUE} | [^ \t\r\n{{}}(),;\#] )++ | [{{}}(),;]", re.VERBOSE | re.DOTALL
)
_QUOTED = re.compile(r"""(?s:["'].*["'])|<[^<>]*>""")
_CONCEPT = re.compile(r"[?$]concept\b")
_UPDATES = {"INSERT", "DELETE", "LOAD", "CLEAR", "CREATE", "DROP", "COPY", "MOVE", "ADD", "WITH"}
_FORMS = {"SELECT", "ASK", "CONSTRUCT", "DESCRIBE"}
_SERVICE = re.compile("(ser)v(ice)", re.IGNORECASE | re.ASCII)
_GAP = " " * 24  # longer than any keyword
_SHOWN_WIDTH = 100


def tokens(text: str) -> list[re.Match[str]]:
    """Brackets, and the runs between them and white space. Strings stay whole; comments go."""
    return [token for token in _TOKEN.finditer(text) if not token[0].startswith("#")]


def form_of(text: str) -> str:
    """SELECT, ASK, CONSTRUCT, DESCRIBE, an update's first word, or "" for none of those."""
    words = (re.match(r"[A-Z]*(?![\w:.-])|", token[0].upper()) for token in tokens(text))
    return next((word[0] for word in words if word and word[0] in _FORMS | _UPDATES), "")


def check(text: str, prefixes: Mapping[str, str]) -> None:
    """Raise QueryError unless this is a well-formed query that stays on this machine.

    Oxigraph can't be told not to follow SERVICE, and reads keywords where a lexer would see none,
    as in `1SERVICE<...>`. So its own parser decides: with the word misspelt everywhere, a query
    still parses exactly if the word is in strings, names and comments only.
    """
    if (form := form_of(text)) in _UPDATES:
        raise QueryError(
            f"{form} would change the graph, which is read-only. "
            "Use SELECT, ASK, CONSTRUCT or DESCRIBE."
        )
    disarmed, prefixes = _disarmed(text, prefixes)
    if complaint := _complaint(disarmed, prefixes):
        raise _syntax_error(text, disarmed, prefixes, complaint)


def bind_concept(text: str, iri: str) -> str:
    """Put `VALUES ?concept { <iri> }` first in the WHERE clause, and in subqueries that use it.

    The text must have passed `check`. Oxigraph's own substitutions won't do, as they reach only
    variables that are selected.
    """
    values = f" VALUES ?concept {{ {NamedNode(iri)} }} "
    found = tokens(text)
    uses = [token.start() for token in found if _CONCEPT.search(_QUOTED.sub("", token[0]))]
    if not uses:
        raise QueryError("This query has no ?concept variable, so --concept can't be used with it.")
    clauses = _where_clauses(found)
    if not clauses:  # DESCRIBE ?concept
        return f"{text}\nWHERE {{{values}}}"
    opening = found.index(clauses[0].brace)
    before = [token[0].upper() for token in found[:opening]]
    if "CONSTRUCT" in before and before[-1] == "WHERE" and "}" not in before:
        # In this short form the clause is the template too, where VALUES may not stand.
        after = found[before.index("CONSTRUCT")].end()
        template = text[clauses[0].brace.start() : clauses[0].end]
        return bind_concept(f"{text[:after]} {template}{text[after:]}", iri)
    owners = {
        max((c for c in clauses if c.start < use < c.end), default=clauses[0]) for use in uses
    }
    insertions = []
    for clause in owners:
        # A subquery must be alone in its braces.
        holds_subquery = form_of(found[found.index(clause.brace) + 1][0]) == "SELECT"
        insertions.append((clause.brace.end(), values + "{" * holds_subquery))
        insertions.append((clause.end - 1, "}" * holds_subquery))
    for offset, inserted in sorted(insertions, reverse=True):
        text = text[:offset] + inserted + text[offset:]
    return text


class _WhereClause(NamedTuple):
    start: int  # of the query or subquery
    end: int
    brace: re.Match[str]  # that opens its WHERE clause


def _where_clauses(found: list[re.Match[str]]) -> list[_WhereClause]:
    """The outer query's first. A template, and EXISTS among the selected, are passed over."""
    clauses = []
    for first, token in enumerate(found):
        if not (form := form_of(token[0])):
            continue
        groups = _groups(found[first:])
        if form == "CONSTRUCT" and found[first + 1][0] == "{":
            next(groups)
        for opening, closing in islice(groups, 1):
            clauses.append(_WhereClause(token.start(), closing.end(), opening))
    return clauses


def _groups(found: list[re.Match[str]]) -> Iterator[tuple[re.Match[str], re.Match[str]]]:
    """The pairs of braces that are inside no other bracket."""
    opened = []
    for token in found:
        if token[0] in ("{", "("):
            opened.append(token)
        elif token[0] in ("}", ")") and opened:
            opening = opened.pop()
            if not opened and token[0] == "}":
                yield opening, token


def _disarmed(text: str, prefixes: Mapping[str, str]) -> tuple[str, dict[str, str]]:
    lowered = text.lower()
    letter = next(
        (c for c in string.ascii_lowercase if c != "v" and f"ser{c}ice" not in lowered), "q"
    )

    def misspelt(words: str) -> str:
        return _SERVICE.sub(
            lambda found: found[1] + (letter if "v" in found[0] else letter.upper()) + found[2],
            words,
        )

    return misspelt(text), {misspelt(name): iri for name, iri in prefixes.items()}


def _complaint(text: str, prefixes: Mapping[str, str]) -> str:
    try:
        Store().query(text, prefixes=dict(prefixes))
    except SyntaxError as error:
        return str(error)
    except RuntimeError:
        pass  # well-formed; running it reports this
    return ""


def _syntax_error(
    text: str, disarmed: str, prefixes: Mapping[str, str], complaint: str
) -> QueryError:
    """Oxigraph reports how far it looked ahead. With the tokens spread out, that names one."""
    spread = [token[0] + _GAP + "\n" for token in tokens(disarmed)]
    complaint = _complaint("".join(spread), prefixes) or complaint
    place = re.match(r"error at (\d+):", complaint)
    line, culprit = int(place[1]) if place else 1, None
    for token in tokens(text):
        line -= token[0].count("\n") + 1
        if line <= 0:
            culprit = token
            break
    offset = culprit.start() if culprit else len(text.rstrip())
    return QueryError(_pointing_at(text, offset, _cause(culprit[0] if culprit else "", complaint)))


def _cause(token: str, complaint: str) -> str:
    if re.search(r"(?<![?$:])SERVICE", _QUOTED.sub("", token), re.IGNORECASE):
        return "SERVICE is refused, as a query may not contact other servers"
    if "Prefix not found" in complaint:
        return f"the prefix in {token[:60]} is not declared"
    if "IRI parsing failed" in complaint:
        return f"{token[:60]} is not a valid absolute IRI"
    if "variable that is unbound" in complaint:
        return "a selected variable is neither in GROUP BY nor inside an aggregate"
    if said := re.search(r"(?:expected|of|,) ([A-Z][A-Za-z]*(?: [\w*]+){3,})", complaint):
        return said[1]
    if not token:
        return "the query ends too soon; is a closing bracket missing?"
    if token[0] in "\"'" and token.count(token[0]) == 1:
        return "this string is not closed"
    return f'unexpected "{token[:60]}"'


def _pointing_at(text: str, offset: int, cause: str) -> str:
    start = text.rfind("\n", 0, offset) + 1
    number, column = text.count("\n", 0, offset) + 1, offset - start
    skipped = max(0, column - _SHOWN_WIDTH * 2 // 3)
    line = text[start:].partition("\n")[0][skipped : skipped + _SHOWN_WIDTH]
    return (
        f"Error in the query at line {number}, column {column + 1}: {printable(cause)}\n"
        f"  {printable(line)}\n  {' ' * (column - skipped)}^"
    )
