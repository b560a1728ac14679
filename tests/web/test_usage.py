"""Reservations of text and data mining, and preferences about AI."""

import pytest

from semcrawl.records import Response
from semcrawl.web.robots import RobotsRules
from semcrawl.web.usage import RESERVED, usage_terms

SITE = "http://a.test"


def meta(value, name="tdm-reservation"):
    return f'<meta name="{name}" content="{value}">'


def terms(body="", headers=(), robots="", path="/"):
    body = body if isinstance(body, bytes) else body.encode()
    response = Response(SITE + path, 200, tuple(dict(headers).items()), body, 0)
    return usage_terms(response, RobotsRules.parse(robots.encode()))


@pytest.mark.parametrize(
    ("header", "body", "is_reserved"),
    [
        ("1", "", True),
        ("", meta(1), True),
        ("", "<META CONTENT=1 NAME='TDM-Reservation'/>", True),
        ("", meta(1).encode("utf-16"), True),
        ("", b"%PDF-1.7 <tdm:reservation>1</tdm:reservation>", True),
        ("0", meta(1), True),
        ("1", meta(0), False),
        ("1", meta("no"), True),
        ("2", "", False),
        ("", f"<!-- {meta(1)} --><script>'{meta(1)}'</script>{meta('x', 'noai')}", False),
        ("", "<meta charset=utf-8><p>Write &lt;meta name=tdm-reservation content=1>", False),
    ],
)
def test_the_page_outranks_its_header(header, body, is_reserved):
    assert (RESERVED in terms(body, {"TDM-Reservation": header})) == is_reserved


def test_a_policy_counts_only_with_a_reservation():
    policy = {"TDM-Policy": "http://a.test/p"}
    assert terms(meta(1), policy) == ("tdm-policy: http://a.test/p", RESERVED)
    assert terms(meta(0), policy) == ()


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
