"""Reservations of text and data mining, and preferences about AI."""

import json

import pytest

from semcrawl.records import Response
from semcrawl.web.robots import RobotsRules
from semcrawl.web.usage import RESERVED, TdmFile, usage_terms

SITE = "http://a.test"
ALL = TdmFile(b'[{"location": "/", "tdm-reservation": 1, "tdm-policy": "http://a.test/p"}]')
NONE = TdmFile()


def meta(value, name="tdm-reservation"):
    return f'<meta name="{name}" content="{value}">'


def terms(body="", headers=(), robots="", file=NONE, path="/"):
    body = body if isinstance(body, bytes) else body.encode()
    response = Response(SITE + path, 200, tuple(dict(headers).items()), body, 0)
    return usage_terms(response, RobotsRules.parse(robots.encode()), file)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_first_rule_that_matches_counts(encoding):
    rules = [("/news/free/", 0), ("/news/", 1), ("/news/late", 0), ("/*.pdf$", "1"), ("/odd", 2)]
    rules += [("/café/a b", 1), ("/cost-%24", 1), ("\n", 1), (None, 1)]
    written = [7, *({"location": path, "tdm-reservation": value} for path, value in rules)]
    file = TdmFile(json.dumps(written, ensure_ascii=False).encode(encoding))
    reserved = ["/news/a", "/news/late", "/a/b.pdf", "/caf%C3%A9/a%20b", "/cost-$"]
    free = ["/", "/news/free/a", "/News/a", "/b.pdf.html", "/odd"]
    assert [path for path in reserved + free if file.reserves(SITE + path)] == reserved


@pytest.mark.parametrize("body", [b"", b"<html>", b"null", b"\xff\xfe[", b"[" * 9000, b'[{"a": 1'])
def test_a_file_that_cannot_be_read_reserves_nothing(body):
    assert not TdmFile(body).reserves(SITE + "/")


@pytest.mark.parametrize(
    ("file", "header", "body", "is_reserved"),
    [
        (NONE, "1", "", True),
        (NONE, "", meta(1), True),
        (NONE, "", "<META CONTENT=1 NAME='TDM-Reservation'/>", True),
        (NONE, "", meta(1).encode("utf-16"), True),
        (NONE, "", b"%PDF-1.7 <tdm:reservation>1</tdm:reservation>", True),
        (NONE, "0", meta(1), True),
        (NONE, "1", meta(0), False),
        (NONE, "1", meta("no"), True),
        (ALL, "0", "", False),
        (ALL, "true", "", True),
        (NONE, "2", "", False),
        (NONE, "", f"<!-- {meta(1)} --><script>'{meta(1)}'</script>{meta('x', 'noai')}", False),
        (NONE, "", "<meta charset=utf-8><p>Write &lt;meta name=tdm-reservation content=1>", False),
    ],
)
def test_the_page_outranks_its_header_and_that_the_file(file, header, body, is_reserved):
    assert (RESERVED in terms(body, {"TDM-Reservation": header}, file=file)) == is_reserved


def test_a_policy_counts_only_with_a_reservation():
    assert terms(file=ALL) == (RESERVED, "tdm-policy: http://a.test/p")
    assert terms(meta(0), file=ALL) == ()


def test_preferences_come_from_our_group_and_the_longest_path():
    robots = """Content-Signal: search=yes,  ai-train=no
        User-agent: other
        Content-Usage: train-ai=y
        Disallow: /
        User-agent: *
        Content-Usage: /open/ train-ai=y
        Content-Usage: train-ai=n"""
    signal = "content-signal: search=yes, ai-train=no"
    assert terms(robots=robots) == (signal, "content-usage: train-ai=n")
    assert terms(robots=robots, path="/open/a") == (signal, "content-usage: train-ai=y")
    assert RobotsRules.parse(robots.encode()).allows(SITE + "/")


def test_preferences_come_from_headers_and_tags():
    headers = {"Content-Usage": "train-ai=n", "X-Robots-Tag": "otherbot: noimageai"}
    found = terms(meta("index, NoAI", "robots"), headers)
    assert found == ("content-usage: train-ai=n", "robots: noai")
