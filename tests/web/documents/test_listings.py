"""Listings, their entries and their pagination are told by their shape, on any site."""

import pytest

from semcrawl.records import LinkRole
from semcrawl.web.documents.pagination import page_number
from semcrawl.web.urls import normalize_url
from tests.crawl.pages import OFF_TOPIC
from tests.themes import Post, WordPress, each_theme

SITE = "http://site.test"
SECTIONS = {"health": [True] * 22, "travel": [False] * 6}


def urls(document, role):
    return {anchor.url for anchor in document.anchors if anchor.role is role}


def absolute(path):
    return normalize_url(SITE + path)


@pytest.mark.parametrize("page", [0, 1, 3])
@pytest.mark.parametrize("theme", **each_theme)
def test_a_listing_gives_its_entries_and_its_next_page(read, theme, page):
    path = theme.listing_url("health", page)
    document = read(theme.routes(SECTIONS)[path], url=absolute(path))
    posts = [Post(n, "health", True) for n in range(1, 23)][6 * page : 6 * page + 6]
    assert (document.is_listing, document.flaw) == (True, None)
    assert (document.author, document.published) == ("", "")
    entries = {a.url: a.text for a in document.anchors if a.role is LinkRole.ENTRY}
    assert entries == {absolute(theme.post_url(post)): post.title for post in posts}
    pager = urls(document, LinkRole.PAGINATION)
    assert pager <= {absolute(theme.listing_url("health", n)) for n in range(4)}
    assert page == 3 or absolute(theme.listing_url("health", page + 1)) in pager


@pytest.mark.parametrize("theme", **each_theme)
def test_an_article_is_no_listing_and_says_where_it_is_filed(read, theme):
    path = theme.post_url(Post(9, "health", True))
    document = read(theme.routes(SECTIONS)[path], url=absolute(path))
    assert (document.is_listing, document.filed) == (False, ("health",))
    assert urls(document, LinkRole.TAG) == {absolute(theme.listing_url("health", 0))}


def test_an_article_with_cards_of_others_below_it_is_no_listing(read):
    cards = WordPress().entries([Post(n, "health", True) for n in range(4)])
    html = f"<main><h1>The ferry</h1>{f'<p>{OFF_TOPIC}</p>' * 5}<h2>Read on</h2>{cards}</main>"
    assert not read(html).is_listing


def test_an_encyclopaedias_list_is_an_article(read):
    items = "".join(f'<li><a href="/wiki/Fever_{n}">Fever {n}</a></li>' for n in range(30))
    html = f"<h1>List of fevers</h1><p>This is a list of fevers.</p><ul>{items}</ul>"
    assert not read(html, url=f"{SITE}/wiki/List_of_fevers").is_listing


@pytest.mark.parametrize("item", ["<li>{}</li>", "{} ", "<div>{} (12)</div>"])
@pytest.mark.parametrize("link", ['<a href="/tag/{0}/">{0}</a>', '<a rel=tag href="/{0}">{0}</a>'])
def test_a_page_of_tag_links_is_a_listing_with_no_date(read, item, link):
    tags = "".join(item.format(link.format(name)) for name in ("salud", "dengue", "agua", "cine"))
    head = '<meta property="article:published_time" content="2021-03-09">'
    document = read(f"<html lang=es>{head}<h1>Temas</h1><div>{tags}</div>", url=f"{SITE}/temas")
    assert (document.is_listing, document.flaw, document.published) == (True, None, "")
    assert len(urls(document, LinkRole.ENTRY)) == 4


@pytest.mark.parametrize(
    "markup",
    [
        "<link rel=next href=/x>",
        "<link rel='Prev' href=/x>",
        "<link rel=up href=/x>",
        "<link rel=alternate hreflang=es href=/x>",
        "<link rel=alternate type=application/pdf href=/x>",
        "<object data=/x type=application/pdf></object>",
        "<embed src=/x>",
        "<blockquote cite=/x>So they say.</blockquote>",
        "<p><q cite=/x>So</q> <del cite=/x>they</del> say.</p>",
        "<img src=a.png longdesc=/x>",
        "<svg><a xlink:href=/x><text>North</text></a></svg>",
        "<svg><a href=/x><text>North</text></a></svg>",
        "<map><area href=/x alt=North></map>",
        "<iframe src=/x></iframe>",
        '<meta http-equiv=refresh content="60; url=/x">',
    ],
)
def test_every_way_of_pointing_at_a_document_is_a_link(read, markup):
    document = read(f"<p>{OFF_TOPIC}</p>{markup}")
    assert [anchor.url for anchor in document.anchors] == [f"{SITE}/x"]


@pytest.mark.parametrize(
    "markup",
    [
        "<link rel=stylesheet href=/x>",
        "<link rel='alternate stylesheet' href=/x>",
        "<link rel=alternate media=print href=/x>",
        "<link rel=alternate type=application/json+oembed href=/x>",
        "<link rel='next nofollow' href=/x>",
        "<link rel=preload href=/x><link rel=shortlink href=/x>",
        "<embed src=/x type=video/mp4>",
        "<link rel=next href=/x><meta name=robots content=nofollow>",
    ],
)
def test_a_pages_own_parts_are_no_links(read, markup):
    assert read(f"<p>{OFF_TOPIC}</p>{markup}").anchors == ()


@pytest.mark.parametrize(
    ("path", "number"),
    [("/a/", 0), ("/a/page/12/", 12), ("/a/page3.html", 3), ("/f?id=7&start=40", 40)]
    + [("/search?updated-max=2021-03-09T10:00:00Z", None)],
)
def test_a_listings_number_is_read_from_its_url(path, number):
    assert page_number(SITE + path) == number


@pytest.mark.parametrize(("title", "is_listing"), [("Etiquetas", True), ("Fiebres", False)])
def test_a_title_tells_that_bare_links_are_tags(read, title, is_listing):
    links = "".join(f'<li><a href="/t/{word}">{word}</a>' for word in ["salud", "cine", "arte"])
    page = f'<meta name="date" content="2020-01-01"><h1>{title}</h1><ul>{links}</ul>'
    assert (read(page).is_listing, not read(page).published) == (is_listing, is_listing)
