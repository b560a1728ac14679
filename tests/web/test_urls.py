from urllib.parse import unquote_to_bytes

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semcrawl.records import Reason
from semcrawl.web.traps import skip_reason, url_family
from semcrawl.web.urls import host_of, normalize_url, origin_of, registrable_domain, url_words

SITE = "http://a.test"
PIECES = [*"/?&=;#%@:[]\\. é\t41", "..", "%2e", "%34", "%31", "%7e", "%2f", "%5F", "utm", "_x"]
PIECES += [";jsessionid=1", "jsessionid", "gclid", "//", "http:", "a"]
awkward = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        ("../c", "/c"),
        ("", "/a/b?q"),
        ("#top", "/a/b?q"),
        ("?r", "/a/b?r"),
        (" \\c\\\nd ", "/c/d"),
        ("HTTP://me:p@ss@A.TEST:80/@me", "/@me"),
        ("/%7e%41%2f%c3%a9é", "/~A%2F%C3%A9%C3%A9"),
        ("/100%/%%341", "/100%/%%341"),
        ("/c;JSESSIONID=AB12?x=1", "/c?x=1"),
        ("/c;version=2", "/c;version=2"),
        ("/?utm_source=x&b=2&fbclid=y&a=1&PHPSESSID=3", "/?b=2&a=1"),
        ("/?utm_source=x", "/"),
        ("/?sid=0123456789abcdef0123456789abcdef", "/"),
        ("/?sid=123&session_id=keynote&ref=main", "/?sid=123&session_id=keynote&ref=main"),
        ("//a.test//c/?f[0]=x&", "//c/?f[0]=x&"),
    ],
)
def test_links_resolve_to_one_spelling(raw, expected):
    assert normalize_url(raw, f"{SITE}/a/b?q") == SITE + expected


@pytest.mark.parametrize(
    "raw",
    ["mailto:a@a.test", "javascript:f()", "ftp://a.test/", "http://", "http://[", "http://a b/"]
    + ["http://a.test:99999/", "/\ud800", pytest.param("/" + "é" * 2000, id="long")],
    ids=ascii,
)
def test_unusable_links_are_none(raw):
    assert normalize_url(raw, SITE) is None


def test_without_a_base_only_absolute_urls_count():
    assert normalize_url("/a") is normalize_url("#a") is normalize_url("") is None
    assert normalize_url("http:a.test/b") == f"{SITE}/b"


@settings(max_examples=400)
@given(awkward | st.text())
def test_normalising_twice_changes_nothing_and_the_result_is_safe_to_use(raw):
    if url := normalize_url(raw, f"{SITE}/a/b"):
        assert normalize_url(url) == url
        assert url.isascii() and url.isprintable() and not {"#", " "} & set(url)
        assert url.startswith(origin_of(url) + "/") and "@" not in origin_of(url)
        assert "/" not in url_words(url)
        assert skip_reason(url) in (None, Reason.TRAP, Reason.NOT_A_DOCUMENT)
        assert (url_family(url) or url).startswith(origin_of(url))


@given(st.binary(min_size=3))
def test_escaped_bytes_keep_their_meaning(data):
    url = normalize_url(f"{SITE}/" + "".join(f"%{byte:02x}" for byte in data))
    assert url.count("/") == 3 and unquote_to_bytes(url[len(SITE) + 1 :]) == data


@pytest.mark.parametrize(
    ("url", "origin", "host", "domain"),
    [
        ("https://x.b.co.uk:81/a:b", "https://x.b.co.uk:81", "x.b.co.uk", "b.co.uk"),
        ("http://x.al.github.io./", "http://x.al.github.io.", "x.al.github.io.", "al.github.io"),
        ("http://[::1]:81/", "http://[::1]:81", "::1", "::1"),
        ("http://127.0.0.2/", "http://127.0.0.2", "127.0.0.2", "127.0.0.2"),
        ("http://x.b.test/", "http://x.b.test", "x.b.test", "b.test"),
        ("http://a/", "http://a", "a", "a"),
    ],
)
def test_parts(url, origin, host, domain):
    assert (origin_of(url), host_of(url), registrable_domain(host)) == (origin, host, domain)


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("/wiki/M%C3%A9ni%C3%A8re_disease.html", "Ménière disease"),
        ("/HIVTreatment/index.php", "HIV Treatment"),
        ("/mRNA-heartDisease/123456/", "mRNA heart Disease"),
        ("/type-2-diabetes-8f3a9c21d0", "type 2 diabetes"),
        ("/H5N1", "H5N1"),
        ("/index.php?title=Yellow+fever&id=7", "Yellow fever"),
        ("/flu/123e4567-e89b-12d3-a456-426614174000", "flu"),
        ("/", ""),
    ],
)
def test_words(path, words):
    assert url_words(SITE + path) == words


@pytest.mark.parametrize(
    ("reason", "paths"),
    [
        (Reason.NOT_A_DOCUMENT, "/a.JPG /a.css?v=2 /a.tar.gz /app.js /a.mp4"),
        (Reason.TRAP, "/docs/x/docs/x/docs/x/docs/ /a/a/a/a/a/a/a/ /?lang=en" + "&lang=en" * 3),
        (Reason.TRAP, "".join(f"/{n}" for n in range(25))),
        (Reason.TRAP, "/?" + "&".join(f"a{n}=1" for n in range(31))),
        (None, "/a/a/a/Aaa.html /2020/01/01/01/ /a.pdf /sitemap.xml.gz /view?file=a.png"),
        (None, "/wiki/File:Lung.png /wiki/Node.js /news/news/news/"),
    ],
)
def test_skip_reason(reason, paths):
    assert {skip_reason(SITE + path) for path in paths.split()} == {reason}


@pytest.mark.parametrize(
    "paths",
    [
        "/events/2031/05/ /events/1999/12/",
        "/events/2031-05-01 /events/2040-11-30",
        "/archive/2031/may.html /archive/2032/june.html",
        "/calendar/7 /calendar/-8",
        "/cal.php?a=3&b=2031 /cal.php?a=4&b=2032",
        "/events?year=2031&month=5 /events?month=6&year=2032",
        "/events?when=2031-05-01 /events?when=01/06/2032",
        "/blog/page/2/ /blog/page/300/",
        "/list?q=flu&page=2 /list?sort=name&q=flu&f[0]=kind:a&offset=20",
    ],
)
def test_a_series_is_one_family(paths):
    (family,) = {url_family(SITE + path) for path in paths.split()}
    assert family is not None


@pytest.mark.parametrize(
    "path",
    [
        "/",
        "/article/12345",
        "/?id=7",
        "/?p=7",
        "/?page=Asthma",
        "/?page_id=3",
        "/2020/01/01/flu",
        "/2020/01/123.html",
        "/wiki/1984",
        "/1/9/8/1984.html",
        "/wiki/Calendar",
        "/calendar?event_id=5",
        "/forum?f=3",
        "/abs/2101.12345",
    ],
)
def test_ordinary_urls_have_no_family(path):
    assert url_family(SITE + path) is None


def test_different_lists_are_different_families():
    urls = [f"{SITE}/l?q=flu&page=2", f"{SITE}/l?q=pox&page=2", "http://b.test/l?q=flu&page=2"]
    assert len(set(map(url_family, urls))) == 3
