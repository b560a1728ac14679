"""Plain text to a Document."""

from semcrawl.records import Document, Reason, Response
from semcrawl.web.documents.anchors import distinct_anchors, written_urls
from semcrawl.web.documents.languages import language_of
from semcrawl.web.documents.lines import paragraphs

MAX_TEXT = 5_000_000
_MAX_FIRST_LINE_TITLE_LENGTH = 200


def read_plain(text: str, response: Response) -> Document:
    title, text = title_and_text(paragraphs(text[:MAX_TEXT]))
    return Document(
        title=title,
        text=text,
        anchors=distinct_anchors(written_urls(text), "", response.url),
        media_type="text/plain",
        language=language_of(text, response.header("Content-Language")),
        flaw=None if text else Reason.EMPTY,
    )


def title_and_text(blocks: list[str], title: str = "") -> tuple[str, str]:
    """Where no title is known, a first block that is short and no sentence serves as one."""
    if len(blocks) > 1:
        first = blocks[0]
        looks_like_title = len(first) <= _MAX_FIRST_LINE_TITLE_LENGTH and not first.endswith(".")
        if first == title or (not title and looks_like_title and "://" not in first):
            return first.lstrip("# "), "\n".join(blocks[1:])
    return title, "\n".join(blocks)
