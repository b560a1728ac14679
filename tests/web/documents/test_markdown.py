import pytest
from hypothesis import given
from hypothesis import strategies as st

from semcrawl.records import Anchor, Heading
from semcrawl.web.documents.local_files import read_file
from semcrawl.web.documents.markdown import blank_markup

NOTES = """<!-- draft -->
# Fevers

**Yellow** fever is [spread](/malaria_map "A map")
by _mosquitoes_ &amp; ![a photo](cholera.png) more.

Signs
-----

| Sign | Days |
|---|---|
| Rash | 3 |

<div>In a <b>box</b>.<script>run()</script></div>
"""


@pytest.mark.parametrize(("name", "declared"), [("a.md?raw", "text/plain"), ("a", "text/markdown")])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_markdown(read, name, declared, line_end):
    document = read(NOTES.replace("\n", line_end), declared, url=f"http://site.test/{name}")
    assert (document.title, document.headings) == ("Fevers", (Heading(1, 2),))
    assert document.text.split("\n") == [
        "Yellow fever is spread by mosquitoes & more.",
        *["Signs", "Sign", "Days", "Rash", "3", "In a box."],
    ]
    assert document.anchors == (Anchor("http://site.test/malaria_map", "spread", "", 16),)


def test_front_matter(read):
    document = read("---\ntitle: 'Nets'\ndate: 2021-03-09\n---\nThey help.", "text/markdown")
    assert (document.title, document.published, document.text) == (
        "Nets",
        "2021-03-09",
        "They help.",
    )


def test_a_web_page_that_shows_markdown_is_html(read):
    page = "<html><nav>Menu</nav><p>Hi."
    assert read(page, "text/html", url="http://site.test/a.md").text == "Hi."


def test_a_file_keeps_its_offsets_and_loses_its_markup(tmp_path):
    (tmp_path / "a.md").write_bytes(NOTES.encode())
    text = read_file(tmp_path / "a.md").text
    assert text.index("mosquitoes") == NOTES.index("mosquitoes")
    assert "Yellow fever is spread by mosquitoes" in " ".join(text.split())
    assert "malaria" not in text and "cholera" not in text


@given(st.text('ab *_[]()<>!-`"\n:'))
def test_blanking_moves_nothing(text):
    assert all(new in (old, " ") for old, new in zip(text, blank_markup(text), strict=True))
