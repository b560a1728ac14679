"""Documents as programs save them, made in memory."""

import io
import zipfile

import docx
import odfdo
import pptx


def saved(document):
    document.save(stream := io.BytesIO())
    return stream.getvalue()


def word(title, *paragraphs):
    """A paragraph that starts with # is a heading."""
    document = docx.Document()
    if title:
        document.add_heading(title, 0)
    for text in paragraphs:
        level = len(text) - len(text.lstrip("#"))
        document.add_heading(text[level:], level) if level else document.add_paragraph(text)
    return saved(document)


def slides(*contents):
    """Each is a title, a text and the speaker's notes."""
    deck = pptx.Presentation()
    for title, text, notes in contents:
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, text
        if notes:
            slide.notes_slide.notes_text_frame.text = notes
    return saved(deck)


def opendocument(*elements, kind="text"):
    document = odfdo.Document(kind)
    document.body.clear()
    document.body.extend([odfdo.Element.from_tag(element) for element in elements])
    return saved(document)


def repacked(body, changes, compression=zipfile.ZIP_DEFLATED):
    """`changes` has, by a part's name, a function from its old content to its new."""
    with zipfile.ZipFile(io.BytesIO(body)) as old:
        parts = {name: old.read(name) for name in old.namelist()}
    parts |= {name: change(parts.get(name, b"")) for name, change in changes.items()}
    with zipfile.ZipFile(stream := io.BytesIO(), "w", compression, compresslevel=1) as new:
        for name, part in parts.items():
            new.writestr(name, part)
    return stream.getvalue()


def drawn_pdf(*runs):
    """One page with no stated title. A run is x, y and text, then a size and "B" for bold."""

    def draw(x, y, text, size=10, font="F"):
        return f"BT /{font} {size} Tf {x} {y} Td ({text}) Tj ET"

    drawing = " ".join(draw(*run) for run in runs)
    fonts = "".join(
        f"/{key}<</Type/Font/Subtype/Type1/BaseFont/{name}>>"
        for key, name in [("F", "Helvetica"), ("B", "Helvetica-Bold")]
    )
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Count 1/Kids[4 0 R]>>",
        f"<</Length {len(drawing)}>>stream\n{drawing}\nendstream",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 800 800]/Contents 3 0 R"
        f"/Resources<</Font<<{fonts}>>>>>>",
    ]
    body = "".join(f"{n} 0 obj\n{text}\nendobj\n" for n, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()
