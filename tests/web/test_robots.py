import pytest
from hypothesis import given
from hypothesis import strategies as st

from semcrawl.web.robots import MAX_ROBOTS_BYTES, RobotsRules
from semcrawl.web.urls import normalize_url

ALL = b"User-agent: *\n"


def allows(body, path):
    return RobotsRules.parse(body).allows(normalize_url(f"http://a.test{path}"))


@pytest.mark.parametrize(
    ("body", "allowed", "forbidden"),
    [
        (ALL + b"Disallow: /", "/robots.txt", "/"),
        (ALL + b"Disallow: /\nUser-agent: SemCrawl/1.0\nDisallow: /a", "/b", "/a"),
        (ALL + b"Disallow: /a\nUser-agent: sem\nDisallow: /", "/b", "/a"),
        (b"User-agent: other, semcrawl\nDisallow: /a", "/b", "/a"),
        (ALL + b"Noindex: /c\nCrawl-delay: 1\nUser-agent: other\nDisallow: /a", "/b", "/a"),
        (ALL + b"Disallow:\nUser-agent: other\nDisallow: /\n" + ALL + b"Disallow: /a", "/b", "/a"),
        (b"Disallow: /b\n" + ALL + b"Disallow /a # why", "/b", "/a"),
        (ALL + b"Disallow: /\nAllow: /a/index.html", "/a/index.html", "/a/"),
        (ALL + b"Disallow: /a\nAllow: /a\nDisallow: /ab", "/a", "/abc"),
        (ALL + b"Disallow: /*?\nAllow: /abc", "/abc?x", "/ab?x"),
        (ALL + b"Disallow: /*.pdf$", "/a.pdf?x", "/a/b.pdf"),
        (ALL + b"Disallow: /*?", "/a", "/a?b"),
        (ALL + b"Disallow: /%7Eme", "/me", "/~me"),
        (ALL + b"Disallow: /a-%2A", "/a-b", "/a-*"),
        (ALL + b"Disallow: /a%2fb", "/a/b", "/a%2Fb"),
        (ALL + b"Disallow: //a", "/a", "//a"),
        (ALL + b"Disallow: /caf\xe9", "/caf%E8", "/caf%e9"),
        (ALL + "Disallow: /à\u2028b".encode(), "/à", "/à\u2028b"),
    ],
)
def test_rules(body, allowed, forbidden):
    assert allows(body, allowed) and not allows(body, forbidden)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_however_it_was_saved(encoding, end):
    assert not allows(f"User-agent: *{end}Disallow: /é".encode(encoding), "/é")


@pytest.mark.parametrize(
    ("body", "delay"),
    [
        (ALL + b"Crawl-delay: 2.5", 2.5),
        (ALL + b"Crawl-delay: 9\nUser-agent: semcrawl\nCrawl-delay: 1", 1),
        (ALL + b"Crawl-delay: 1\nUser-agent: other\nCrawl-delay: 60", 1),
        (b"User-agent: other\nCrawl-delay: 60\n" + ALL + b"Disallow: /a", None),
        (ALL + b"User-agent: other\nDisallow: /a\nCrawl-delay: 3", 3),
        (ALL + b"Crawl-delay: nan\nCrawl-delay: -1\nCrawl-delay: inf\nCrawl-delay: soon", None),
    ],
)
def test_crawl_delay(body, delay):
    assert RobotsRules.parse(body).crawl_delay == delay


def test_sitemaps_belong_to_no_group():
    body = b"Sitemap: http://a.test/s.xml\nUser-agent: other\nsitemap: /t.xml\nSitemap: /t.xml"
    assert RobotsRules.parse(body).sitemaps == ("http://a.test/s.xml", "/t.xml")


def test_a_rule_cut_by_the_size_limit_is_dropped():
    start = ALL + b"#" * 600_000 + b"\nDisallow: /a\n"
    body = start.ljust(MAX_ROBOTS_BYTES - len(b"\nDisallow: /")) + b"\nDisallow: /long"
    assert not allows(body, "/a") and allows(body, "/b")


def test_an_empty_file_allows_all():
    rules = RobotsRules.parse(b"")
    assert rules.allows("http://a.test/") and (rules.crawl_delay, rules.sitemaps) == (None, ())


@given(st.binary())
def test_junk_does_not_hide_the_rules_after_it(junk):
    assert not allows(b"<html>" + junk + b"\n" + ALL + b"Disallow: /a", "/a")
