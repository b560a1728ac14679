import runpy
from pathlib import Path
from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semcrawl.records import Reason
from semcrawl.web.documents.reading import read_document

SENTENCE = "Mosquitoes carry the parasite from one person to the next, mostly at night."
PROSE = " ".join([SENTENCE] * 5)
BAIT = "Cholera and typhoid and measles are words that belong to the site and not the page. " * 12


def links(count, name="Topic"):
    return "".join(f'<li><a href="/{name}{n}">{name} number {n}</a></li>' for n in range(count))


@pytest.mark.parametrize(
    "block",
    [
        "<nav>{}</nav>",
        "<footer>{}</footer>",
        "<aside>{}</aside>",
        '<div id="pageFooter">{}</div>',
        '<div class="leftsidebar">{}</div>',
        '<div role="navigation">{}</div>',
        '<div class="cookie-banner">{}</div>',
        '<section id="comments"><article>{}</article></section>',
        "<div hidden>{}</div>",
        '<div aria-hidden="true">{}</div>',
        '<span style="color: red; DISPLAY : none">{}</span>',
        '<div class="sr-only">{}</div>',
        "<dialog>{}</dialog>",
        "<template>{}</template>",
        "<script>{}</script>",
        "<!-- {} -->",
    ],
)
@pytest.mark.parametrize("wrapper", ["main", 'div id="content"'])
def test_a_stub_is_its_one_sentence(read, block, wrapper):
    content = f"<{wrapper}><h1>Malaria</h1><p>Malaria is a disease.</p></{wrapper.split()[0]}>"
    document = read("<title>Malaria</title><body>" + content + block.format(BAIT))
    assert (document.text, document.flaw) == ("Malaria is a disease.", None)


def test_a_stub_beats_a_menu_with_no_telling_name(read):
    page = f'<div id="content"><h1>Sark</h1><p>An island.</p></div><div><ul>{links(80)}</ul></div>'
    assert read(page).text == "An island."


def test_an_article_loses_its_surroundings(read):
    document = read(f"""<title>Malaria - Some Site</title><header><h1><a href="/">Some Site</a></h1>
        </header><div><ul>{links(9)}</ul></div><div class="content-sidebar-wrap"><div>
        <h1>Malaria</h1><h3>From Some Site</h3><p class="byline">By A. Writer</p><p>{PROSE}</p>
        <div class="share">Share this</div><p>{PROSE}</p><p>We use cookies to count visits.</p>
        </div><div class="sidebar">Elsewhere</div></div>""")
    assert (document.title, document.text) == ("Malaria", f"{PROSE}\n{PROSE}")


@pytest.mark.parametrize("name", ["widget", "text pagination-first"])
def test_an_article_in_a_misnamed_box_is_found(read, name):
    heading = '<div class="post-title"><h1 class="entry-title">Malaria</h1></div>'
    page = f'{heading}<div class="{name}"><p>{PROSE * 3}</p></div><aside>{PROSE}</aside>'
    assert read(page).text == PROSE * 3


def test_a_hub_keeps_its_links(read):
    document = read(f"<main><h1>A to Z</h1><div>{PROSE * 3}</div><ul>{links(30)}</ul></main>")
    assert len(document.anchors) == 30
    assert all(anchor.start >= 0 for anchor in document.anchors)


def test_tables_in_the_content_are_content(read):
    table = '<table><tr><td class="date">1897</td><td class="author">Ross</td></tr></table>'
    assert read(f"<p>{SENTENCE}</p>{table}").text == f"{SENTENCE}\n1897\nRoss"


def test_documentation_keeps_every_section(read):
    document = read(f"""<main><h1>Guide</h1><section id="use"><p>{PROSE * 3}</p></section>
        <section id="social-effects"><h2>Social effects<a href="#s" title="Link">¶</a></h2>
        <h3 id="menu">The menu</h3><p>{SENTENCE}</p><pre>run <span class="comment"># now</span>
        </pre></section><p><a href="#top">Back to top</a></p></main>""")
    assert document.text.split("\n")[1:] == ["Social effects", "The menu", SENTENCE, "run # now"]


def test_table_layout(read):
    page = f"<table><tr><td><ul>{links(9)}</ul><td><h1>Ticks</h1><font>They bite.<br>Often.</table>"
    assert read(page).text == "They bite.\nOften."


def test_framesets_give_their_frames_and_fallback(read):
    frames = '<frameset><frame src="menu.html"><frame name="b" src="body.html"><noframes>{}'
    document = read(frames.format('<p>Ticks <a href="/bite">bite</a>.</noframes>'))
    assert document.text == "Ticks bite."
    names = [anchor.url.rpartition("/")[2] for anchor in document.anchors]
    assert names == ["menu.html", "body.html", "bite"]
    assert read(frames.format("Your browser lacks frames.</noframes>")).flaw is Reason.EMPTY


def test_text_is_clean(read):
    page = "<p>=a\x00b \x1b[31m&#7;c&nbsp;\n d&shy;e <b>f</b><i>g</i> e\u0301<p>&lt;script&gt;"
    assert read(page).text == "=ab [31mc de fg é\n<script>"


PIECES = st.sampled_from(
    ["<p>", "</p>", "<div>", "</div>", "<br>", "<h1>", "</h1>", "<h2>", "<li>", "<td>", "<table>"]
    + ["<nav>", "</nav>", "<span hidden>", "<span class=share>", "</span>", "<img alt=x>", "</a>"]
    + ["<a href=/1>", "<a href=/2>", "<a href=/3>", "<svg>", "<main>", "<x-y>", "<object>"]
    + [" ", "\n", "word", "é.", "\u0301", "\x00", "&#0;", "&#1;", "\u200b", "&nbsp;"]
)


@given(st.lists(st.lists(PIECES, max_size=40), min_size=5, max_size=5))
def test_offsets_and_lines_hold_for_any_markup(read, pages):
    for pieces in pages:
        document = read("<body>" + "".join(pieces))
        assert document.flaw in (None, Reason.EMPTY)
        for line in document.text.splitlines():
            assert line and line.isprintable() and line == " ".join(line.split())
        for _, text, _, start, *_ in document.anchors:
            assert start == -1 or document.text[start : start + len(text)] == text


@pytest.mark.slow
def test_f1_on_the_gold_pages(shared):
    benchmark = runpy.run_path(str(Path(__file__).parents[3] / "benchmarks" / "main_text.py"))
    scores = []
    for page, gold in benchmark["gold_pages"](shared):
        document = read_document(page)
        assert document.flaw in (None, Reason.NOINDEX)
        scores.append(benchmark["precision_and_recall"](document.text, gold))
    precision, recall = map(mean, zip(*scores, strict=True))
    assert 2 * precision * recall / (precision + recall) >= 0.92
