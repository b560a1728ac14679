"""Writing RDF/XML as a stream.

Oxigraph's writer lets through control characters, bare carriage returns, and names that XML
forbids. rdflib's needs the whole graph in memory.
"""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import groupby
from typing import Any, BinaryIO
from xml.sax.saxutils import escape, quoteattr

from pyoxigraph import BlankNode, Literal, NamedNode, Quad

from semcrawl.errors import InputError
from semcrawl.graph.safe_text import escape_xml_controls
from semcrawl.vocabulary import RDF, XSD

_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_FRAGILE = re.compile(r"[\r\u2028]")
_LOCAL_NAME = re.compile(r"[^\W\d][\w.-]*$")


def write_rdf_xml(quads: Iterable[Quad], prefixes: Mapping[str, str], stream: BinaryIO) -> None:
    """Characters that XML can't hold become U+FFFD."""
    declared = {
        iri: name for name, iri in prefixes.items() if name and not name.lower().startswith("xml")
    } | {RDF: "rdf"}

    @lru_cache(None)
    def tags(predicate: str) -> tuple[str, str]:
        if not (local := _LOCAL_NAME.search(predicate)):
            raise InputError(f"RDF/XML can't name the property <{predicate}>. Export as Turtle.")
        namespace = predicate[: local.start()]
        if namespace in declared:
            return (f"{declared[namespace]}:{local[0]}",) * 2
        return f"{local[0]} xmlns={quoteattr(namespace)}", local[0]

    def write(xml: str) -> None:
        stream.write(escape_xml_controls(xml).encode())

    namespaces = "".join(f"\n    xmlns:{name}={quoteattr(iri)}" for iri, name in declared.items())
    write(f'<?xml version="1.0" encoding="UTF-8"?>\n<rdf:RDF{namespaces}>\n')
    for subject, group in groupby(quads, key=lambda quad: quad.subject):
        properties = "".join(_property(*tags(q.predicate.value), q.object) for q in group)
        node = _reference(subject, "about")
        write(f"  <rdf:Description {node}>\n{properties}  </rdf:Description>\n")
    stream.write(b"</rdf:RDF>\n")


def xml_text(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)


def _property(opening: str, closing: str, value: Any) -> str:
    if not isinstance(value, Literal):
        return f"    <{opening} {_reference(value, 'resource')}/>\n"
    if value.language:
        opening += f" xml:lang={quoteattr(value.language)}"
    elif value.datatype.value != XSD + "string":
        opening += f" rdf:datatype={quoteattr(value.datatype.value)}"
    text = escape(xml_text(value.value))
    text = _FRAGILE.sub(lambda found: f"&#{ord(found[0])};", text)
    return f"    <{opening}>{text}</{closing}>\n"


def _reference(node: Any, attribute: str) -> str:
    if isinstance(node, BlankNode):
        return f'rdf:nodeID="b{node.value}"'
    if isinstance(node, NamedNode):
        return f"rdf:{attribute}={quoteattr(node.value)}"
    raise InputError("RDF/XML can't hold the ontology's quoted triples. Export as Turtle.")
