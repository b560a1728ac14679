import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semcrawl.errors import InputError
from semcrawl.records import Anchor, Reason
from semcrawl.web.documents.feeds import MAX_FEED_URLS
from semcrawl.web.documents.local_files import read_file
from semcrawl.web.documents.pdf import MAX_PDF_PAGES
from semcrawl.web.documents.reading import MAX_INFLATED

WRAPPED = [
    "Mosquitoes carry the parasite from one person to the",
    "next, and most of them bite between dusk and dawn in",
    "Africa.",
    "Nets help.",
]
REJOINED = " ".join(WRAPPED[:3]) + "\nNets help."
SITEMAP = """<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"
    xmlns:i="urn:image"><url><i:image><i:loc>http://site.test/a.png</i:loc></i:image>
    <loc> http://site.test/a?x=1&y=2&amp;z=3 </loc></url><url><loc>http://[</loc></url>
    <url><loc><![CDATA[http://site.test/b?x&y]]></loc></url></urlset>"""
LISTED = ["http://site.test/a?x=1&y=2&z=3", "http://site.test/b?x&y"]
FEEDS = [
    """<rss><channel><title>News</title><link>/</link><image><url>http://site.test/i</url></image>
    <item><title>Ticks &eacute;</title><link>/ticks</link>
    <description>&lt;p&gt;They bite.&lt;/p&gt;</description></item></channel></rss>""",
    """<feed xmlns="http://www.w3.org/2005/Atom" xml:base="/"><title>News</title><entry>
    <link rel="edit" href="edit"/><link href="ticks"/><title>Ticks é</title><summary type="xhtml">
    <div>They <b>bite</b>.</div></summary></entry></feed>""",
    """<rdf:RDF xmlns:rdf="urn:rdf" xmlns="http://purl.org/rss/1.0/"><channel><title>News</title>
    </channel><item><title>Ticks é</title><link>http://site.test/ticks</link>
    <description>They bite.</description></item></rdf:RDF>""",
]


def pdf(lines=WRAPPED, pages=1, title="Malaria"):
    drawing = "BT /F 12 Tf 14 TL 50 700 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
    page = """<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 3 0 R
        /Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Courier>>>>>>
        /Annots[<</Subtype/Link/Rect[50 698 122 710]/A<</S/URI/URI(http://site.test/m)>>>>]>>"""
    kids = " ".join(f"{5 + n} 0 R" for n in range(pages))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {pages}/Kids[{kids}]>>",
        f"<</Length {len(drawing)}>>stream\n{drawing}\nendstream",
        f"<</Title({title})/Author(A. Writer)/CreationDate(D:20200304120000Z)>>",
        *[page] * pages,
    ]
    body = "".join(f"{n} 0 obj\n{text}\nendobj\n" for n, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R/Info 4 0 R>>\n%%EOF".encode()


def urls(document):
    return [anchor.url for anchor in document.anchors]


@pytest.mark.parametrize("declared", ["text/html", "text/plain", "image/png", "text/xml", ""])
def test_kinds_are_recognised_by_content(read, declared):
    xhtml = '<?xml version="1.0"?><!-- c --><!DOCTYPE html><html><body><p>Hi.</p></body></html>'
    assert read(xhtml, declared).text == "Hi."
    assert read(pdf(), declared).text == REJOINED
    assert read("\n".join(WRAPPED), declared).text == REJOINED
    assert urls(read(SITEMAP, declared)) == LISTED
    for body in (
        b"\x89PNG\r\n\x1a\n" + bytes(40),
        bytes(range(256)),
        gzip.compress(b"An archive."),
        '{"a": 1}',
        "<svg><text>Hi</text></svg>",
    ):
        assert read(body, declared).flaw is Reason.UNSUPPORTED_TYPE


def test_xhtml_with_self_closed_tags(read):
    page = '<html xmlns="http://www.w3.org/1999/xhtml"><head><script src="a"/><title/></head><p>Hi.'
    assert read(page, "application/xhtml+xml").text == "Hi."


def test_pdf(read):
    document = read(pdf())
    assert (document.title, document.author) == ("Malaria", "A. Writer")
    assert (document.published, document.language) == ("2020-03-04", "en")
    assert document.anchors == (Anchor("http://site.test/m", "Mosquitoes", "", 0),)
    assert read(pdf(["Nets", *WRAPPED], title="draft.docx")).title == "Nets"


def test_awkward_pdfs(read):
    assert read(pdf()[:60]).flaw is Reason.UNREADABLE
    assert read(pdf([])).flaw is Reason.EMPTY
    assert read(pdf(["Page."], MAX_PDF_PAGES + 9)).text.count("Page.") == MAX_PDF_PAGES


def test_plain_text(read):
    lines = ["Malaria", "=======", *WRAPPED, "", "- see <b> (http://site.test/m).", "- more"]
    document = read("\r\n".join(lines), "text/plain")
    assert document.title == "Malaria"
    assert document.text == f"{REJOINED}\n- see <b> (http://site.test/m).\n- more"
    assert urls(document) == ["http://site.test/m"]


@pytest.mark.parametrize("text", [SITEMAP, "\r\n".join(LISTED)], ids=["xml", "text"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_sitemaps(read, text, encoding, pack):
    document = read(pack(text.encode(encoding)), "", headers=[("X-Robots-Tag", "noindex")])
    assert (urls(document), document.is_feed, document.flaw) == (LISTED, True, None)


def test_a_gzipped_sitemap_that_is_cut_off_is_unreadable(read):
    assert read(gzip.compress(SITEMAP.encode())[:-9], "").flaw is Reason.UNREADABLE


def test_a_stray_byte_does_not_spoil_a_utf8_text_file(tmp_path):
    (tmp_path / "a.txt").write_bytes("Sjögren".encode() + b" \x96 dry eyes")
    assert read_file(tmp_path / "a.txt").text == "Sjögren \ufffd dry eyes"


def test_sitemap_index(read):
    document = read("<sitemapindex><sitemap><loc>/a.xml</loc></sitemap></sitemapindex>")
    assert (document.feeds, document.anchors) == (("http://site.test/a.xml",), ())


@pytest.mark.parametrize("feed", FEEDS, ids=["rss", "atom", "rdf"])
def test_feeds(read, feed):
    document = read(feed)
    assert (document.title, document.is_feed) == ("News", True)
    assert document.anchors == (Anchor("http://site.test/ticks", "Ticks é", "They bite."),)


def test_entities_are_neither_expanded_nor_read(read, tmp_path):
    (tmp_path / "private").write_text("secret", encoding="utf-8")
    document = read(f"""<!DOCTYPE rss [<!ENTITY a "secret">
        <!ENTITY b SYSTEM "{(tmp_path / "private").as_uri()}">]>
        <rss><channel><item><title>&a;&b;</title><link>/x</link></item></channel></rss>""")
    assert [anchor.text for anchor in document.anchors] == ["&a;&b;"]


def test_feeds_are_bounded(read):
    bomb = gzip.compress(b"<urlset>" + b" " * MAX_INFLATED, compresslevel=1)
    assert read(bomb).flaw is Reason.TOO_LARGE
    entries = "".join(f"<url><loc>/{n}</loc></url>" for n in range(MAX_FEED_URLS + 9))
    assert len(read(f"<urlset>{entries}").anchors) == MAX_FEED_URLS
    assert read("<urlset>" + "<a>" * 100_000).anchors == ()


@pytest.mark.parametrize(
    ("name", "count"),
    [("atom.xml", 1), ("sitemap-with-bom.txt", 2), ("sitemap.badns.xml", 2), ("sitemap.ns.xml", 2)]
    + [("sitemap.txt", 2), ("sitemap.txt.gz", 5), ("xmlSitemap.gz", 5), ("sitemap.index.xml", 15)],
)
def test_crawler_commons_sitemaps(read, shared, name, count):
    document = read((shared / "conformance" / "crawler-commons" / name).read_bytes(), "")
    assert document.is_feed
    assert len(document.feeds if "index" in name else document.anchors) == count


@given(
    st.sampled_from(
        [b"", b"<html>", b"<rss><item>", b"%PDF-", b"\x1f\x8b", b"\xff\xfe", b"<meta "]
    ),
    st.binary(max_size=200),
    st.text(max_size=20),
)
def test_any_bytes_give_text_links_or_a_flaw(read, start, body, declared):
    document = read(start + body, declared)
    assert document.text or document.is_feed or document.flaw
    assert document.flaw is not Reason.UNREADABLE or start in (b"%PDF-", b"\x1f\x8b")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_text_file_is_kept_exactly(tmp_path, encoding):
    text = "  Café <5%\r\n\r\nhttp://site.test/\twrapped\nline \n"
    (tmp_path / "notes").write_bytes(text.encode(encoding))
    assert read_file(tmp_path / "notes").text == text


def test_html_and_pdf_files(tmp_path):
    (tmp_path / "a").write_bytes(b"<html><nav>Menu</nav><p>Ticks <a href=b>bite</a>.")
    (tmp_path / "b").write_bytes(pdf())
    assert [read_file(tmp_path / name).text for name in "ab"] == ["Ticks bite.", REJOINED]


@pytest.mark.parametrize(
    ("body", "cause"), [(None, "No such file"), (b"\x89PNG", "not plain"), (b"%PDF-", "damaged")]
)
def test_unreadable_files(tmp_path, body, cause):
    if body:
        (tmp_path / "file").write_bytes(body)
    with pytest.raises(InputError, match=cause):
        read_file(tmp_path / "file")
    with pytest.raises(InputError, match="folder"):
        read_file(tmp_path)
