import csv
import io

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, parse

from semcrawl.graph.export.rdf_xml import write_rdf_xml
from semcrawl.graph.safe_text import write_csv


def as_csv(*cells):
    write_csv([cells], stream := io.BytesIO())
    return stream.getvalue().decode()


@given(st.lists(st.text('a=+@;,\t\r\n" ', max_size=8), min_size=1, max_size=3))
@example(["malaria;=1+1;x"])
@example(["u", 'a;"=1"', "b\n =1"])
def test_no_cell_is_a_formula_whatever_the_separator(cells):
    for separator in ",;\t":
        for row in csv.reader(io.StringIO(as_csv(*cells), newline=""), delimiter=separator):
            assert not any(cell.lstrip(" ").startswith(("=", "+", "@")) for cell in row)


@pytest.mark.parametrize("text", ["a; b", "a;-1.5;b", "a - b", "x=1; y=2", "-1.5"])
def test_harmless_text_is_left_alone(text):
    assert as_csv(text) == text + "\r\n"


def test_rdf_xml_escapes_what_a_terminal_would_obey():
    odd = NamedNode("urn:x:a\u202eb")
    quad = Quad(odd, NamedNode("urn:x:label"), Literal("c\u202ed\u2066e\x9bf"))
    write_rdf_xml([quad], {"x": odd.value}, stream := io.BytesIO())
    assert stream.getvalue().isascii()
    assert list(parse(stream.getvalue(), RdfFormat.RDF_XML)) == [quad]
