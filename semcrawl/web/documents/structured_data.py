"""A page's own structured data (JSON-LD, microdata, RDFa and OpenGraph) as N-Triples.

Each syntax is brought to JSON-LD without remote contexts, which Oxigraph then reads.
"""

import json
import logging
import re
from collections.abc import Callable, Iterator
from itertools import accumulate, islice
from typing import Any
from urllib.parse import quote

from selectolax.lexbor import LexborHTMLParser

from semcrawl.records import Response
from semcrawl.web.documents.decoding import decode, unicode_signature
from semcrawl.web.documents.kinds import DocumentKind, is_binary, is_pdf, recognise
from semcrawl.web.documents.lines import one_line
from semcrawl.web.documents.metadata import Metadata, json_ld_scripts
from semcrawl.web.documents.nesting import parse
from semcrawl.web.documents.reading import media_type_of

MAX_TRIPLES = 5_000
MAX_LITERAL = 10_000
MAX_JSON_DEPTH = 40
MAX_SOURCE = 3_000_000  # characters of one script, or of a page with microdata or RDFa
MAX_MARKED_ELEMENTS = 5_000
_MAX_TAGS_READ = 200_000
_SCHEMA = "https://schema.org/"
_SCHEMA_CONTEXT = {"@vocab": _SCHEMA, "schema": _SCHEMA, "id": "@id", "type": "@type"}
_SCHEMA_URL = re.compile(r"(?:https?:)?(?://)?(?:www\.)?schema\.org(?:/.*)?", re.I)
_SIGNS = (b"ld+json", b"itemscope", b"property=", b"property =", b"typeof=")
_RDFA = "[typeof], [about][rel], [property]:not(meta):not(link), meta[property^='dc']"
_OPEN_GRAPH = re.compile(r"(?:og|(article|book|profile|music|video)):([\w:]+)", re.A)
_SCRIPT_WRAPPING = re.compile(r"^\s*(?:<!--|(?://|/\*)?\s*<!\[CDATA\[(?:\s*\*/)?)")
_ABSOLUTE_URL = re.compile(r"https?://[^\s<>\"{}|\\^`]+")

logger = logging.getLogger(__name__)


def read_structured_data(response: Response) -> str:
    """Sorted N-Triples, or "" if the page has none. Never raises, and fetches nothing."""
    body = response.body
    lowered = body.lower()
    if not (any(sign in lowered for sign in _SIGNS) or unicode_signature(body)):
        return ""
    if is_pdf(body) or is_binary(body):
        return ""
    html = decode(body, response.header("Content-Type"))
    if recognise(html, media_type_of(response)).kind is not DocumentKind.HTML or not (
        tree := parse(html)
    ):
        return ""
    from semcrawl.web.documents.triples import read_json_ld, to_ntriples

    url, base = _iri(response.url), _iri(Metadata(tree, response.url).base)
    triples = (triple for data in _sources(tree, url, base) for triple in read_json_ld(data, base))
    return to_ntriples(list(islice(triples, MAX_TRIPLES)), url)


def _iri(url: str) -> str:
    """Escapes what a URL may hold and an IRI may not."""
    start, slash, rest = url.replace("://", ":", 1).partition("/")
    rest = quote(re.sub(r"%(?![0-9A-Fa-f]{2})", "%25", rest), safe="%/?:@!$&'()*+,;=")
    return start.replace(":", "://", 1) + slash + rest


def _sources(tree: LexborHTMLParser, url: str, base: str) -> Iterator[Any]:
    for script in json_ld_scripts(tree):
        if len(script) <= MAX_SOURCE:
            yield _attempt(_script, script)
    yield _attempt(_open_graph, tree, url)
    for selector, extract in ("[itemscope]", _microdata), (_RDFA, _rdfa):
        if tree.css_first(selector) and (html := _manageable(tree)):
            yield _attempt(extract, html, base)


def _attempt(extract: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return _made_local(extract(*arguments))
    except ImportError:
        raise
    except Exception:  # one broken block must not lose the others
        logger.debug("Skipped some structured data", exc_info=True)
        return []


def _manageable(tree: LexborHTMLParser) -> str:
    """The page as a browser mends it, or "" if it would take extruct too long."""
    html = tree.html or ""
    marked = tree.css("[itemprop], [itemscope], [property], [typeof]")
    if len(html) > MAX_SOURCE or len(marked) > MAX_MARKED_ELEMENTS:
        return ""
    # It reads an element's content once for each marked element around it.
    tags_read = accumulate((node.html or "").count("<") for node in marked)
    return "" if any(total > _MAX_TAGS_READ for total in tags_read) else html


def _script(script: str) -> Any:
    return json.JSONDecoder(strict=False).raw_decode(_SCRIPT_WRAPPING.sub("", script).lstrip())[0]


def _made_local(value: Any, depth: int = 0) -> Any:
    """JSON-LD with no remote context, and with clean strings of bounded length."""
    if depth > MAX_JSON_DEPTH:
        raise ValueError("JSON-LD is nested too deeply")
    if isinstance(value, str):
        return one_line(value[:MAX_LITERAL])
    if isinstance(value, list):
        return [_made_local(item, depth + 1) for item in value]
    if isinstance(value, dict):
        return {
            key: _made_local(_context(item) if key == "@context" else item, depth + 1)
            for key, item in value.items()
        }
    return value


def _context(context: Any) -> Any:
    """An unknown remote context defines nothing, so the terms that need it are dropped."""
    parts = context if isinstance(context, list) else [context]
    local = [
        _SCHEMA_CONTEXT if isinstance(part, str) else part
        for part in parts
        if not isinstance(part, str) or _SCHEMA_URL.fullmatch(part.strip())
    ]
    return local or None


def _open_graph(tree: LexborHTMLParser, url: str) -> dict[str, Any]:
    properties: dict[str, Any] = {}
    for node in tree.tags("meta"):
        tag = node.attributes
        if (match := _OPEN_GRAPH.fullmatch(tag.get("property") or "")) and tag.get("content"):
            namespace = f"http://ogp.me/ns/{match[1]}#" if match[1] else "http://ogp.me/ns#"
            properties.setdefault(namespace + match[2], []).append(tag["content"])
    return {"@id": url, **properties}


def _microdata(html: str, base: str) -> list[Any]:
    from extruct.w3cmicrodata import MicrodataExtractor

    return [_item(item) for item in MicrodataExtractor(strict=True).extract(html, base_url=base)]


def _item(item: Any) -> Any:
    """A microdata item or value as JSON-LD. Its properties are in its type's vocabulary."""
    if not isinstance(item, dict):
        return {"@id": item} if item and _ABSOLUTE_URL.fullmatch(item) else item or None
    node: dict[str, Any] = {}
    if types := item.get("type"):
        vocabulary = types[0][: max(types[0].rfind("#"), types[0].rfind("/")) + 1]
        node = {"@context": {"@vocab": vocabulary}, "@type": types}
    if "id" in item:
        node["@id"] = item["id"]
    for name, values in item.get("properties", {}).items():
        if not name.startswith("@"):
            node[name] = [_item(value) for value in values]
    return node


def _rdfa(html: str, base: str) -> list[Any]:
    from extruct.rdfa import RDFaExtractor

    return list(RDFaExtractor().extract(html, base_url=base))
