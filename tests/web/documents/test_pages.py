import pytest

from semcrawl.records import Anchor, Reason
from semcrawl.web.documents.anchors import MAX_ANCHORS

BODY = '<p>Ticks carry <a href="/lyme">Lyme disease</a>.</p>'
ENGLISH = "The parasite is carried by mosquitoes, and it can be treated with drugs that are cheap."
GERMAN = (
    "Die Krankheit wird von Mücken übertragen und ist in den Tropen weit verbreitet. Sie lässt "
    "sich mit Medikamenten gut behandeln, wenn man sie früh erkennt und nicht zu lange wartet."
)
RUSSIAN = "Малярия передаётся человеку через укусы комаров и сопровождается лихорадкой и ознобом."
JAPANESE = "マラリアは蚊によって人にうつる病気です。早く見つければ薬で治すことができます。" * 2


def paths(document):
    return [anchor.url.removeprefix("http://site.test") for anchor in document.anchors]


def test_anchors(read):
    document = read("""<nav><a href="/lyme">Menu</a><a href="/"><img alt="Home"></a></nav>
        <p>First.<p>See <a href="/lyme#x" title=" A  title"> Lyme <b>disease</b> </a>now.""")
    assert document.text == "First.\nSee Lyme disease now."
    assert tuple(Anchor(*anchor[:4]) for anchor in document.anchors) == (
        Anchor("http://site.test/", "Home"),
        Anchor("http://site.test/lyme", "Lyme disease", "A title", 11),
    )


def test_which_links_are_followed(read):
    document = read("""<a href="a">a</a><a href="http://[bad">b</a><a href="mailto:x@y.test">c</a>
        <a href="#top">d</a><a href="page">e</a><a href="/no" rel="ugc NoFollow">f</a>
        <div hidden><a href="/hidden">g</a></div><map><area href="/area"></map>
        <iframe src="/frame"></iframe><iframe src="/pixel" width="0"></iframe>
        <nav><ul style="display:none"><li><a href="/collapsed">h</a></ul>
        <a href="/trap" style="display:none">i</a></nav>""")
    assert paths(document) == ["/dir/a", "/area", "/frame", "/collapsed"]


def test_base(read):
    assert paths(read('<base href="../other/"><base href="/x/"><a href="a">a</a>')) == ["/other/a"]


def test_a_card_is_named_by_its_heading(read):
    (anchor,) = read('<a href="/a"><p>News</p><h3>Ticks</h3><p>They bite.</p></a>').anchors
    assert (anchor.text, anchor.start) == ("Ticks", 5)


def test_anchors_are_capped(read):
    page = "".join(f'<a href="/{n}">x</a>' for n in range(MAX_ANCHORS + 5))
    assert len(read(page).anchors) == MAX_ANCHORS


@pytest.mark.parametrize(
    ("value", "indexed", "followed"),
    [
        ("NOINDEX", False, True),
        ("index, nofollow", True, False),
        ("none", False, False),
        ("max-image-preview: none, max-snippet:-1", True, True),
        ("unavailable_after: 25 Jun 2090 15:00:00 GMT, nofollow", True, False),
        ("otherbot: noindex, nofollow", True, True),
        ("otherbot: nofollow, Semcrawl: noindex", False, True),
    ],
)
def test_robots_directives(read, value, indexed, followed):
    for document in (
        read(f'<meta name="Robots" content="{value}">{BODY}'),
        read(f'<meta name="semcrawl" content="{value}">{BODY}'),
        read(BODY, headers=[("X-Robots-Tag", "all"), ("x-robots-tag", value)]),
    ):
        assert document.flaw is (None if indexed else Reason.NOINDEX)
        assert bool(document.anchors) is followed


@pytest.mark.parametrize(
    ("title", "markup", "expected"),
    [
        ("Malaria - Some Site", "<h1>Malaria</h1>", "Malaria"),
        ("Some Site: Malaria", "<h1>Malaria</h1>", "Malaria"),
        ("Malaria - Some Site", '<meta property="og:title" content="Malaria">', "Malaria"),
        ("Malaria - Some Site", '<h1><a href="/">Some Site</a></h1>', "Malaria"),
        ("Some Site - Malaria", '<h1><a href="/">Some Site</a></h1><h2>Malaria</h2>', "Malaria"),
        ("Acme » Malaria", '<meta property="og:site_name" content="Acme">', "Malaria"),
        ("Malaria | Some Site", "", "Malaria"),
        ("Ticks - a guide - Acme", "<h1>Ticks – a guide</h1>", "Ticks - a guide"),
        ("Course 101 - Biology", "", "Course 101 - Biology"),
        ("", "<h1>Malaria</h1>", "Malaria"),
        ("=1+\x1b2 <b>", "", "=1+2 <b>"),
    ],
)
def test_title(read, title, markup, expected):
    assert read(f"<title>{title}</title>{markup}{BODY}").title == expected


@pytest.mark.parametrize(
    "markup",
    [
        '<meta name="author" content="A. Writer"><meta name="DC.date" content="2020/3/4">',
        '<script type="application/ld+json">{"@graph": [{"author": [{"name": "A. Writer"}],'
        '"datePublished": "2020-03-04T23:00:00-05:00"}]}</script>',
        '<span itemprop="author">A. Writer</span><time itemprop="datePublished" '
        'datetime="4 March 2020">today</time>',
    ],
)
def test_author_and_date(read, markup):
    document = read(markup + BODY)
    assert (document.author, document.published) == ("A. Writer", "2020-03-04")


@pytest.mark.parametrize("day", ["03/04/2020", "2020-13-40", "soon", ""])
def test_a_doubtful_date_is_left_out(read, day):
    document = read(f'<meta name="date" content="{day}">{BODY}')
    assert (document.published, document.flaw) == ("", None)


def test_canonical_and_feeds(read):
    document = read("""<link rel="Canonical" href="/c"><link rel="alternate" href="/de">
        <link rel="alternate" type="application/atom+xml" href="/feed">""")
    assert (document.canonical, document.feeds) == (
        "http://site.test/c",
        ("http://site.test/feed",),
    )


@pytest.mark.parametrize(
    ("content", "path"),
    [("0;URL='/new'", "/new"), ("3, new", "/dir/new"), ("300; url=/new", ""), ("0;url=page", "")]
    + [("5", ""), ("50", ""), ("0; url=javascript:x()", "")],
)
def test_meta_refresh(read, content, path):
    redirect = read(f'<meta http-equiv="Refresh" content="{content}">').redirect
    assert redirect.removeprefix("http://site.test") == path


@pytest.mark.parametrize(
    ("declared", "text", "language"),
    [
        ("en", GERMAN, "de"),
        ("", RUSSIAN, "ru"),
        ("en", JAPANESE, "ja"),
        ("de", ENGLISH, "en"),
        ("pt-BR", "Bom dia.", "pt"),
        ("", "Cholera kills.", ""),
        ("en", "Ana de la Cruz, Jan van der Berg, José da Silva, Otto von Müller. " * 9, "en"),
        ("en", f"{ENGLISH} Its Russian name is малярия.", "en"),
        ("en", f"This is a poem. {GERMAN}", "en"),
        ("{{lang}}", "Cholera kills.", ""),
    ],
)
def test_language(read, declared, text, language):
    assert read(f'<html lang="{declared}"><p>{text}').language == language


@pytest.mark.parametrize(
    ("page", "flaw"),
    [
        ("<title>Just a moment...</title><meta name=robots content=noindex>", "bot-challenge"),
        ("<h1>Acme</h1><p>Please verify you are a human to go on.", "bot-challenge"),
        ("<title>Before you continue</title><p>We use cookies. Accept all?", "consent-wall"),
        ("<div class=consent>We and our partners use cookies.</div>", "consent-wall"),
        ("<title>Page not found | Acme</title><p>Try the search.", "soft-not-found"),
        ("<title>Acme</title><h1>404 - Not Found</h1>", "soft-not-found"),
        ("<h1>404</h1><p>Sorry, the page you asked for could not be found.", "soft-not-found"),
        ('<title>App</title><div id="root"></div><script src="a.js"></script>', "needs-javascript"),
        ("<noscript>You need to enable JavaScript to run this app.</noscript>", "needs-javascript"),
        ("<p>Loading...</p><script>go()</script>", "needs-javascript"),
        ("<h1>Photo</h1><img src=a.png><script>count()</script>", "empty"),
        ("", "empty"),
        ("<title>404 Not Found</title><p>404 Not Found is an HTTP status code.", None),
        ("<title>404</title><h1>404</h1><p>Events of the year.", None),
        ("<title>CAPTCHA</title><p>A CAPTCHA asks you to prove that you are human.", None),
        (f"<title>Access denied</title><p>{ENGLISH * 20}", None),
        ("<title>Cookies</title><p>Cookies are baked. Most recipes use butter.", None),
        ("<p>Ticks bite.</p><noscript>Please enable JavaScript.</noscript>", None),
        ("<p>Ticks bite.</p><div>This site uses cookies.</div>", None),
    ],
)
def test_flaws(read, page, flaw):
    assert read(page).flaw == flaw


def test_a_page_without_text_keeps_its_links(read):
    document = read('<nav><a href="/a">A</a></nav><div id="app"></div><script src=a></script>')
    assert (document.flaw, paths(document)) == (Reason.NEEDS_JAVASCRIPT, ["/a"])


@pytest.mark.parametrize(
    "tag",
    ["<div>", "<ul><li>", "<span></x>", "<div><!--</div>-->", "<li><dd>", "<i-i><div></i-i></div>"],
)
def test_deep_nesting_is_refused(read, tag):
    assert read("<body>" + tag * 100_000 + "text").flaw is Reason.TOO_NESTED


def test_a_tag_with_endless_attributes_is_refused(read):
    attributes = " ".join(f'a{n}=">"' for n in range(100_000))
    assert read(f"<p {attributes}>text").flaw is Reason.TOO_NESTED


def test_sloppy_markup_is_still_read(read):
    assert read("<div>" * 3000 + "Deep.").text == "Deep."
    unclosed = "".join(f"<p><font size={n}>Line." for n in range(20_000))
    assert read(unclosed).text.count("Line.") == 20_000


def test_a_link_header_says_what_a_link_element_would(read):
    links = '<2>; REL="next", </c>; rel=canonical, </s.css>; rel=preload, </x>; rel=up; anchor="/y"'
    document = read('<base href="/elsewhere/"><p>Text', headers=[("link", links), ("Link", "")])
    assert [anchor.url for anchor in document.anchors] == ["http://site.test/dir/2"]
    assert document.canonical == "http://site.test/c"
