"""Public test data through our own code. docs/development/conformance.md has the differences."""

import codecs
import csv
import json
import re
from collections import Counter
from urllib.parse import unquote_to_bytes

import pytest

from semcrawl.web.robots import RobotsRules
from semcrawl.web.urls import host_of, normalize_url

FIELD = re.compile(rb'(\w+):\s*((?:"(?:[^"\\]|\\.)*"\s*)+|[A-Z_]+)|(\})')
STRING = re.compile(rb'"((?:[^"\\]|\\.)*)"')


@pytest.fixture
def data(shared):
    return shared / "conformance"


def google_cases(folder):
    for path in sorted(folder.glob("*.textproto")):
        case = {}
        for name, value, end in FIELD.findall(path.read_bytes()):
            if not end:
                text = codecs.escape_decode(b"".join(STRING.findall(value)))[0]
                case[name.decode()] = text if value.startswith(b'"') else value
            elif "testurl" in case:
                yield path.stem, case
                case = {"robotstxt": case["robotstxt"]}


def test_googles_robots_cases(data):
    cases = [pair for pair in google_cases(data / "robots-google") if "test_type" not in pair[1]]
    different = []
    for name, case in cases:
        rules = RobotsRules.parse(case["robotstxt"], agent=case["useragent"].decode())
        url = case["testurl"].decode()
        if rules.allows(normalize_url(url) or url) != (case["expected_outcome"] == b"ALLOWED"):
            different.append((name, url))
    assert len(cases) == 124
    # These expect two spellings of one path to differ, against RFC 9309 section 2.2.2.
    paths = ["ツ", "ツ", "baz"]
    assert different == [("non-ascii-paths", f"http://foo.bar/foo/bar/{path}") for path in paths]


@pytest.mark.parametrize(
    ("name", "agent", "allowed", "forbidden"),
    [
        ("simple-robots", "semcrawl", "/publications/ /a.gifs", "/a.gif /example/"),
        ("simple-robots", "foobot", "/example/page.html /example/allowed.gif", "/ /example/"),
        ("simple-robots", "barbot", "/ /a.gif", "/example/page.html"),
        ("simple-robots", "bazbot", "/ /a.gif", "/example/page.html"),
        ("simple-robots", "quxbot", "/ /a.gif /example/", ""),
        ("longest-match-robots", "foobot", "/example/page/", "/example/page/disallowed.gif"),
        ("rule-group-merging", "examplebot", "/", "/foo /bar /baz"),
        ("rule-group-merging", "semcrawl", "/baz", "/foo /bar"),
        ("rule-group-merging", "bazbot", "/foo /bar", "/baz"),
    ],
)
def test_the_examples_of_rfc_9309(data, name, agent, allowed, forbidden):
    body = (data / "crawler-commons" / f"rfc9309-example-{name}.txt").read_bytes()
    rules = RobotsRules.parse(body, agent=agent)
    paths = f"{allowed} {forbidden}".split()
    assert [path for path in paths if rules.allows(f"http://a.test{path}")] == allowed.split()


def wpt_cases(data, name):
    cases = json.loads((data / "url-wpt" / name).read_text(encoding="utf-8"))
    return [case for case in cases if isinstance(case, dict)]


def expected_url(case):
    """What the case expects, without credentials and fragment; None if it isn't http(s)."""
    if case.get("failure") or case["protocol"] not in ("http:", "https:"):
        return None
    has_query = "?" in case["href"].partition("#")[0]
    return (
        f"{case['protocol']}//{case['host']}{case['pathname']}{case['search'] or '?' * has_query}"
    )


def test_whatwg_url_cases(data):
    cases = wpt_cases(data, "urltestdata.json")
    results = [(c, normalize_url(c["input"], c["base"]), expected_url(c)) for c in cases]
    different = [(case["input"], ours, theirs) for case, ours, theirs in results if ours != theirs]
    for _, ours, theirs in different:
        assert unquote_to_bytes(ours) == unquote_to_bytes(theirs)
    assert (len(cases), len(different)) == (891, 8)  # those differ only in their escapes


def test_whatwg_host_cases(data):
    cases = wpt_cases(data, "toascii.json")
    urls = [normalize_url(f"https://{case['input']}/x") for case in cases]
    assert [url and host_of(url) for url in urls] == [case["output"] for case in cases]


def test_whatwg_query_encoding_cases_in_utf8(data):
    cases = wpt_cases(data, "percent-encoding.json")
    urls = [normalize_url(f"https://a.test/?{case['input']}") for case in cases]
    assert urls == [f"https://a.test/?{case['output']['utf-8']}" for case in cases]


def table(data, name):
    text = (data / "crawler-commons" / name).read_text(encoding="utf-8")
    lines = [line for line in text.split("\n") if line.strip() and not line.startswith("#")]
    return [[cell.strip(" ") for cell in row] for row in csv.reader(lines, skipinitialspace=True)]


def test_crawler_commons_resolution(data):
    rows = table(data, "url-resolve.csv")
    assert [normalize_url(raw, base or None) for raw, base, _ in rows] == [
        normalize_url(expected) for *_, expected in rows
    ]


def their_extra_step(raw, ours, theirs):
    """Which of crawler-commons' own choices accounts for a difference."""
    if ours is None:
        return "not http" if not re.match(r"https?://\w", raw) else "unexplained"
    (address, _, query), their_query = ours.partition("?"), theirs.partition("?")[2]
    pairs = sorted(pair.rstrip("=") for pair in query.split("&") if pair.partition("=")[0])
    explanations = {
        "escapes more": unquote_to_bytes(ours) == unquote_to_bytes(theirs),
        "merges slashes": re.sub(r"(?<!:)//+", "/", ours) == theirs,
        "drops the host's dot": ours.replace("./", "/") == theirs,
        "tidies the query": theirs.partition("?")[0] == address and "&".join(pairs) == their_query,
    }
    return next((name for name, fits in explanations.items() if fits), "unexplained")


def test_crawler_commons_normalisation(data):
    rows = [(raw, normalize_url(raw), end) for raw, end in table(data, "weirdToNormalizedUrls.csv")]
    assert Counter("same" if row[1] == row[2] else their_extra_step(*row) for row in rows) == {
        "same": 73,
        "not http": 9,
        "escapes more": 9,
        "merges slashes": 6,
        "drops the host's dot": 1,
        "tidies the query": 14,
    }
