import json

import pytest

PROSE = "<p>" + "The clinic treated forty people for malaria, and all of them went home. " * 6
COMMENT = """<div itemscope itemtype="https://schema.org/Comment"><p>Thanks.
    <span itemprop="author">Bob Reader</span><meta itemprop="datePublished" content="2023-01-01">
    <p>Posted <time datetime="2023-01-01">1 January 2023</time> by Bob Reader</div>"""
OTHERS = """<aside><p>Published <time datetime="2020-02-02">2 Feb 2020</time>
    <a rel="author" href="/c">Cy Other</a></aside>"""
OWN = ("Ana Ruiz", "2021-03-09")


def page(byline="", end="", head=""):
    article = f"<article><h1>Malaria</h1>{byline}{PROSE}{end}{COMMENT}</article>"
    return f"<title>Malaria</title>{head}<p>Monday 5 June 2024</p>{OTHERS}{article}"


def json_ld(*nodes):
    return f'<script type="application/ld+json">{json.dumps({"@graph": nodes})}</script>'


def stated(document):
    return document.author, document.published


@pytest.mark.parametrize(
    "byline",
    [
        '<p class=byline>Published <time datetime="2021-03-09">yesterday</time> | By Ana Ruiz',
        "<p>By Ana Ruiz March 9, 2021",
        '<meta name="author" content="Ana Ruiz,"><p>March 9, 2021',
        "<p>By Ana Ruiz<p>9th March 2021, 10:30",
        "<p>Updated 1 May 2022<p>Posted on 2021-03-09 by Ana Ruiz",
        "<p>Por Ana Ruiz · 9 de marzo de 2021",
        '<div class="author">Ana Ruiz</div><div class="date">09.03.2021</div>',
        '<p><a rel="author" href="/a">Ana Ruiz</a> <time datetime="2021-03-09T08:00Z"></time>',
        '<p><span class="p-author">Ana Ruiz</span><abbr class="published" title="2021-03-09">',
        """<p itemprop="author"><span itemprop="name">Ana Ruiz</span>, health desk
           <meta itemprop="datePublished" content="2021-03-09">""",
        '<p property="dc:creator">Ana Ruiz<p property="dc:date" content="2021-03-09">Tuesday',
        "<address>Ana Ruiz</address><p>Tue 9 Mar 2021 06.00 GMT",
        "<p>By Ana Ruiz<p>Updated 4 May 2022. First published 9th March 2021",
        "<p>Ana Ruiz · Mar 9, 2021 · 5 min read",
        "<dl><dt>Author<dd>Ana Ruiz<dt>Published:<dd>9 March 2021</dl>",
        "<div>Written by</div><div>Ana Ruiz</div><div>Posted on</div><div>2021-03-09</div>",
    ],
)
def test_a_byline_in_any_usual_form(read, byline):
    assert stated(read(page(byline))) == OWN


def test_a_byline_after_the_text(read):
    assert stated(read(page(end="<footer>Posted on March 9, 2021 by Ana Ruiz</footer>"))) == OWN


def test_the_url_gives_the_day_if_nothing_else_does(read):
    url = "http://site.test/2020/01/02/malaria/"
    assert read(page(), url=url).published == "2020-01-02"
    assert read(page("<p>9 March 2021"), url=url).published == "2021-03-09"


def test_json_ld_gives_the_articles_and_not_a_comments(read):
    head = json_ld(
        {"@type": "Comment", "author": "Bob Reader", "datePublished": "2023-01-01"},
        {"@type": "VideoObject", "author": "A Studio", "datePublished": "2019-01-01"},
        {"@type": "NewsArticle", "author": {"@id": "#ana"}, "datePublished": "2021-03-09"},
        {"@type": "Person", "@id": "#ana", "name": "Ana Ruiz"},
    )
    assert stated(read(page(head=head))) == OWN


@pytest.mark.parametrize(
    "markup",
    [
        "",
        "<p>Last updated 9 March 2021",
        "<p class=date>03/09/2021",
        "<table><tr><th>Born<td>9 March 2021</table>",
        '<p>The outbreak began on <time datetime="2021-03-09">9 March 2021</time> in the north.',
        "<figure><figcaption>By Ana Ruiz, 9 March 2021</figcaption></figure>",
    ],
)
def test_no_other_date_or_name_is_taken(read, markup):
    assert stated(read(page(markup))) == ("", "")
