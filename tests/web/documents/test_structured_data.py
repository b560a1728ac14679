import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import RdfFormat, parse

from semcrawl.web.documents.structured_data import MAX_TRIPLES, read_structured_data

PERSON = {"@context": "http://schema.org", "@type": "Person", "name": "Ada"}
SYNTAXES = [
    f'<script type="application/ld+json">{json.dumps(PERSON)}</script>',
    f'<script type="application/ld+json">//<![CDATA[\n{json.dumps(PERSON)};//]]></script>',
    '<p itemscope itemtype="http://schema.org/Person"><b itemprop="name">Ada</b></p>',
    '<p role="main" vocab="http://schema.org/" typeof="Person"><b property="name">Ada</b></p>',
]


def script(data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


def triples(text):
    return list(parse(text, RdfFormat.N_TRIPLES))


@pytest.mark.parametrize("page", SYNTAXES)
def test_each_syntax_gives_the_same_data(respond, page):
    data = read_structured_data(respond(page))
    assert [str(t.object) for t in triples(data)] == ["<https://schema.org/Person>", '"Ada"']
    assert "<https://schema.org/name>" in data
    assert data == read_structured_data(respond(SYNTAXES[0].encode("utf-16")))


def test_open_graph_on_a_url_that_is_no_iri(respond):
    page = respond('<meta property="og:title" content="Hi">', url="http://site.test/1%?f[0]=x")
    expected = '<http://site.test/1%25?f%5B0%5D=x> <http://ogp.me/ns#title> "Hi" .\n'
    assert read_structured_data(page) == expected


def test_blank_nodes_belong_to_one_page(respond):
    here, there = (respond(SYNTAXES[0], url=f"http://site.test/{name}") for name in "ab")
    assert (
        triples(read_structured_data(here))[0].subject
        != triples(read_structured_data(there))[0].subject
    )


def test_scripts_do_not_share_blank_nodes(respond):
    page = script(PERSON | {"@id": "_:a"}) + script(PERSON | {"@id": "_:a", "name": "Bo"})
    assert len({triple.subject for triple in triples(read_structured_data(respond(page)))}) == 2


def test_bad_blocks_are_skipped_and_nothing_is_fetched(respond, serve):
    site = serve({"*": '{"@context": {"@vocab": "urn:x:"}}'})
    bad = [
        '<script type="application/ld+json">{"name": </script>',
        '<script type="application/ld+json">' + "[" * 100_000 + "</script>",
        script({"@context": site.url("/c"), "name": "Bo"}),
        script({"@context": {"@import": site.url("/c")}, "name": "Bo"}),
        script(PERSON | {"@id": 5}),
        f'<p vocab="{site.url("/v")}" typeof=""></p>',
    ]
    assert read_structured_data(respond("".join(bad) + SYNTAXES[0])) == read_structured_data(
        respond(SYNTAXES[0])
    )
    assert site.visits == []


def test_named_graphs_are_flattened(respond):
    page = script({"@id": "urn:crawl", "@graph": [PERSON]})
    assert read_structured_data(respond(page)) == read_structured_data(respond(SYNTAXES[0]))


def test_structured_data_is_bounded(respond):
    page = script(PERSON | {"award": list(range(MAX_TRIPLES * 2))})
    assert len(triples(read_structured_data(respond(page)))) == MAX_TRIPLES


def test_a_page_without_structured_data_loads_no_parser():
    code = """import sys
from semcrawl.records import Response
from semcrawl.web.documents.structured_data import read_structured_data
print(repr(read_structured_data(Response("http://site.test/", 200, (), b"<p>Hi.", 0))))
print({"extruct", "pyoxigraph", "lxml", "pypdfium2", "py3langid"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", code]).split() == [b"''", b"set()"]


KEYS = st.sampled_from(["@id", "@type", "@value", "@language", "@list", "@graph", "name", "a b"])
WORDS = st.text(max_size=8) | st.sampled_from(["http://a b", "_:x", "\ud800", "http://schema.org"])
JSON = st.recursive(WORDS | st.floats(), lambda v: st.lists(v) | st.dictionaries(KEYS, v))


@given(st.dictionaries(KEYS, JSON, max_size=3))
def test_any_json_gives_valid_repeatable_triples(respond, data):
    page = respond(script(PERSON | data))
    data = read_structured_data(page)
    assert len(triples(data)) == data.count("\n")
    assert data == read_structured_data(page)


def test_real_pages(respond, shared):
    paths = sorted((shared / "pages" / "structured-data").rglob("*.html"))
    silent = [p.name for p in paths if not triples(read_structured_data(respond(p.read_bytes())))]
    untyped = [
        f"microdata.{n}.html" for n in ("4.2.data", "4.2.strings", "4.2.strings.unclean", "5.3")
    ]
    assert silent == ["dublincore_test.html", *untyped]
