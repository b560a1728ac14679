"""Plain text to a Document."""

from dataclasses import replace

from semcrawl.records import Document, Response
from semcrawl.web.documents.lines import paragraphs
from semcrawl.web.documents.paragraphs import MAX_TEXT, FileProperties, Paragraph, assemble


def read_plain(text: str, response: Response) -> Document:
    properties = FileProperties(language=response.header("Content-Language"))
    found = map(Paragraph, paragraphs(text[:MAX_TEXT]))
    document = assemble(found, properties, "text/plain", response.url)
    # A text's address is seldom a name that someone gave it.
    return replace(document, title="") if document.is_untitled else document
