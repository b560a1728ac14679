import io
import struct
import zipfile

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semcrawl.errors import InputError
from semcrawl.records import Anchor, Heading, Reason
from semcrawl.web.documents.local_files import read_file
from semcrawl.web.documents.office.package import MAX_PARTS, MAX_TAGS, MAX_UNPACKED
from tests.documents import opendocument, repacked, saved, slides, word

REPORT = word("Field report", "Rain fell.", "#Findings", "##Cholera", "Wells were closed.")
BODY = "word/document.xml"
RELATIONSHIP = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def with_body(xml, body=None):
    insert = {BODY: lambda old: old.replace(b"<w:body>", b"<w:body>" + xml.encode())}
    return repacked(body or word(""), insert)


def related(body, kind, target, mode="Internal"):
    link = f'<Relationship Id="x" Type="{RELATIONSHIP}/{kind}" Target="{target}" '
    link += f'TargetMode="{mode}"/></Relationships>'
    add = {"word/_rels/document.xml.rels": lambda r: r.replace(b"</Relationships>", link.encode())}
    return repacked(body, add)


def run(text, tag="t"):
    return f'<w:r><w:{tag} xml:space="preserve">{text}</w:{tag}></w:r>'


@pytest.mark.parametrize("declared", ["application/octet-stream", "text/html", ""])
def test_word(read, declared):
    document = read(REPORT, declared)
    assert (document.title, document.flaw) == ("Field report", None)
    assert document.text == "Rain fell.\nFindings\nCholera\nWells were closed."
    assert document.headings == (Heading(1, 1), Heading(2, 2))
    assert document.media_type.endswith("wordprocessingml.document")


def test_word_is_read_as_it_shows_with_changes_accepted(read):
    box = f"<w:txbxContent><w:p>{run('In a box.')}</w:p></w:txbxContent>"
    xml = f"""<w:p>{run("Mal")}{run("aria ")}<w:del>{run("fell", "delText")}</w:del>
        <w:ins>{run("rose")}</w:ins><w:r><w:tab/></w:r>{run("PAGE", "instrText")}
        <w:r><w:rPr><w:vanish/></w:rPr><w:t>unseen</w:t></w:r>
        <w:sdt><w:sdtContent>{run("again.")}</w:sdtContent></w:sdt>
        <w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>
        </mc:AlternateContent></w:r></w:p>
        <w:tbl><w:tr><w:tc><w:p>{run("Kenya")}</w:p></w:tc></w:tr></w:tbl>"""
    assert read(with_body(xml)).text == "Malaria rose again.\nIn a box.\nKenya"


def test_word_footnotes_and_links(read):
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    notes = f'<w:footnotes xmlns:w="{space}"><w:p>{run("A note.")}</w:p></w:footnotes>'
    noted = repacked(word("", "Text."), {"word/footnotes.xml": lambda _: notes.encode()})
    assert read(related(noted, "footnotes", "footnotes.xml")).text == "Text.\nA note."
    linked = with_body(f'<w:p>{run("See ")}<w:hyperlink r:id="x">{run("it")}</w:hyperlink></w:p>')
    web, local = (related(linked, "hyperlink", to, "External") for to in ("/a", "file:///a.txt"))
    assert read(web).anchors == (Anchor("http://site.test/a", "it", "", 4),)
    assert read(local).anchors == ()


def test_a_title_is_the_stated_one_else_a_heading_else_the_name(read):
    document = docx.Document()
    document.add_paragraph("Rain fell.")
    assert read(saved(document), url="http://site.test/A%20b.docx?v=1").title == "A b.docx"
    document.add_heading("Findings")
    assert read(saved(document)).title == "Findings"
    document.core_properties.title, document.core_properties.author = "Stated", "A. Writer"
    assert (read(saved(document)).title, read(saved(document)).author) == ("Stated", "A. Writer")


def test_powerpoint(read):
    document = read(slides(("Dengue", "A talk", ""), ("Signs", "Fever\nRash", "Say it slowly.")))
    assert (document.title, document.headings) == ("Dengue", (Heading(1, 1),))
    assert document.text == "A talk\nSigns\nFever\nRash\nSay it slowly."


def test_opendocument_text(read):
    document = read(
        opendocument(
            "<text:tracked-changes><text:p>Deleted.</text:p></text:tracked-changes>",
            '<text:p text:style-name="Title">Measles</text:p>',
            '<text:h text:outline-level="2">Spread</text:h>',
            """<text:p>By<text:s/><text:a xlink:href="http://site.test/air">air</text:a><text:note
            ><text:note-citation>1</text:note-citation><text:note-body><text:p>Mostly.</text:p
            ></text:note-body></text:note><office:annotation><text:p>Check!</text:p
            ></office:annotation>, fast.</text:p>""",
        )
    )
    assert (document.title, document.text) == ("Measles", "Spread\nBy air, fast.\nMostly.")
    assert document.headings == (Heading(0, 2),)
    assert document.anchors == (Anchor("http://site.test/air", "air", "", 10),)


def test_opendocument_slides(read):
    def frame(role, text):
        box = f"<draw:text-box><text:p>{text}</text:p></draw:text-box>"
        return f'<draw:frame presentation:class="{role}">{box}</draw:frame>'

    pages = [
        f"<draw:page>{frame('outline', text)}{frame('title', title)}{frame('footer', 'x')}"
        "</draw:page>"
        for title, text in [("Dengue</text:p><text:p>today", "A talk"), ("Signs", "Fever")]
    ]
    document = read(opendocument(*pages, kind="presentation"))
    assert (document.title, document.text) == ("Dengue today", "A talk\nSigns\nFever")
    assert document.headings == (Heading(1, 1),)


def test_word_leaves_out_citation_marks_and_a_table_of_contents(read):
    def raised(text):
        return f'<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>{text}</w:t></w:r>'

    gallery = '<w:docPartObj><w:docPartGallery w:val="Table of Contents"/></w:docPartObj>'
    xml = f"""<w:sdt><w:sdtPr>{gallery}</w:sdtPr><w:sdtContent><w:p>{run("Contents")}</w:p>
        </w:sdtContent></w:sdt><w:p>{run("Chol")}{run("era")}{raised("2,")}{raised("3")}
        {run(" in 5 km")}{raised("2")}{run(".")}</w:p>"""
    assert read(with_body(xml)).text == "Cholera in 5 km2."


def test_powerpoint_leaves_out_citation_marks(read):
    mark = b'Cholera</a:t></a:r><a:r><a:rPr baseline="30000"/><a:t>12'
    change = {"ppt/slides/slide1.xml": lambda old: old.replace(b"Cholera", mark)}
    assert read(repacked(slides(("Fevers", "Cholera", "")), change)).text == "Cholera"


def test_opendocument_leaves_out_citation_marks_and_hidden_text(read):
    looks = ['text:display="none"', *(f'style:text-position="{it} 58%"' for it in ("33%", "sub"))]
    styles = "".join(
        f'<style:style style:name="T{n}"><style:text-properties {look}/></style:style>'
        for n, look in enumerate(looks)
    )
    hidden, raised, low = (f'<text:span text:style-name="T{n}">2</text:span>' for n in range(3))
    body = opendocument(
        f"<text:p>Cholera{raised} {hidden}and non\u2011toxic CO{low}.</text:p>",
        '<text:section text:display="none"><text:p>A draft.</text:p></text:section>',
    )
    styled = f"<office:automatic-styles>{styles}</office:automatic-styles><office:body".encode()
    body = repacked(body, {"content.xml": lambda old: old.replace(b"<office:body", styled)})
    assert read(body).text == "Cholera and non-toxic CO2."


def test_a_file_with_macros_is_read_as_any_other(read):
    usual = b"openxmlformats-officedocument.wordprocessingml.document.main"
    kind = b"ms-word.document.macroEnabled.main"
    body = repacked(REPORT, {"[Content_Types].xml": lambda old: old.replace(usual, kind)})
    assert read(body) == read(REPORT)


def test_packages_are_bounded(read):
    spaces = repacked(REPORT, {BODY: lambda old: old + b" " * MAX_UNPACKED})
    tags = with_body("<w:p/>" * MAX_TAGS)
    parts = repacked(REPORT, dict.fromkeys(map(str, range(MAX_PARTS)), bytes))
    assert {read(body).flaw for body in (spaces, tags, parts)} == {Reason.TOO_LARGE}
    with zipfile.ZipFile(io.BytesIO(spaces)) as package:
        size = struct.pack("<I", package.getinfo(BODY).file_size)
    assert read(spaces.replace(size, struct.pack("<I", 9))).flaw is Reason.UNREADABLE
    assert read(repacked(word("", "Hi."), {}, zipfile.ZIP_BZIP2)).flaw is Reason.UNREADABLE
    picture = repacked(REPORT, {"word/media/a.png": lambda _: bytes(MAX_UNPACKED + 1)})
    assert read(picture).title == "Field report"


def test_an_entity_reads_no_file(read, tmp_path):
    (tmp_path / "private").write_text("secret", encoding="utf-8")
    doctype = f'?><!DOCTYPE d [<!ENTITY e SYSTEM "{(tmp_path / "private").as_uri()}">]>'.encode()

    def with_entity(xml):
        return xml.replace(b"?>", doctype, 1).replace(b"Here", b"&e;")

    for body, part in [
        (word("", "Here"), BODY),
        (slides(("A", "Here", "")), "ppt/slides/slide1.xml"),
        (opendocument("<text:p>Here</text:p>"), "content.xml"),
    ]:
        assert "Here" in read(body).text
        assert "secret" not in repr(read(repacked(body, {part: with_entity})))


@given(st.integers(4, len(REPORT) - 1))
def test_a_file_that_is_cut_short_is_unreadable(read, length):
    assert read(REPORT[:length]).flaw is Reason.UNREADABLE


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"\xd0\xcf\x11\xe0" + bytes(99), "old office format, or locked with a password"),
        (b"Some words.", "damaged, or no .docx file"),
        (REPORT[:999], "damaged"),
        (repacked(opendocument(), {"mimetype": lambda _: b"application/epub+zip"}), "not plain"),
    ],
    ids=["old", "text", "cut", "epub"],
)
def test_the_cause_is_named(tmp_path, body, cause):
    (tmp_path / "a.docx").write_bytes(body)
    with pytest.raises(InputError, match=f"a.docx: it is .*{cause}"):
        read_file(tmp_path / "a.docx")
