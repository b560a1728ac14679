"""The user's own files, made to look like responses so that they are read as crawled pages are."""

import time
from pathlib import Path, PurePath

from semcrawl.errors import InputError
from semcrawl.records import Document, Reason, Response
from semcrawl.textio import read_bytes
from semcrawl.web.documents.decoding import decode
from semcrawl.web.documents.kinds import (
    MARKDOWN,
    MARKDOWN_ENDINGS,
    DocumentKind,
    is_binary,
    is_pdf,
    recognise,
)
from semcrawl.web.documents.languages import language_of
from semcrawl.web.documents.office.package import MAX_PARTS, MAX_TAGS, MAX_UNPACKED
from semcrawl.web.documents.reading import read_document

MAX_FILE = 100 * 1024 * 1024
PACKAGED_ENDINGS = (".pdf", ".docx", ".docm", ".pptx", ".pptm", ".ppsx", ".odt", ".odp", ".ods")
MEDIA_TYPES = {
    **dict.fromkeys((".html", ".htm"), "text/html"),
    ".xhtml": "application/xhtml+xml",
    **dict.fromkeys((".txt", ".text"), "text/plain"),
    **dict.fromkeys(MARKDOWN_ENDINGS, MARKDOWN),
    **dict.fromkeys(PACKAGED_ENDINGS, ""),  # their content tells
}

_OLD_OFFICE = (b"\xd0\xcf\x11\xe0", b"{\\rtf")  # the first also wraps a file that has a password
_COMPLAINTS = {
    Reason.TOO_NESTED: "its tags are nested too deeply",
    Reason.UNREADABLE: "it is damaged, or locked with a password",
    Reason.UNSUPPORTED_TYPE: "it is not plain text, Markdown, HTML, PDF or an office document",
    Reason.TOO_LARGE: (
        f"it unpacks to more than the limit of {MAX_UNPACKED >> 20} MiB of XML, "
        f"{MAX_TAGS:,} tags or {MAX_PARTS:,} parts"
    ),
}


def file_response(name: str, url: str, body: bytes) -> Response:
    """Raises InputError for a file whose first bytes show that it can't be read."""
    ending = PurePath(name).suffix.lower()
    if body.startswith(_OLD_OFFICE):
        raise InputError(
            f"Can't read {name}: it is in an old office format, or locked with a password. "
            "Save it as .docx, .pptx or PDF."
        )
    if ending in (".xlsx", ".xlsm"):
        raise InputError(f"Can't read {name}: it is an Excel file. Save it as .ods or PDF.")
    if ending in PACKAGED_ENDINGS and not (is_pdf(body) or is_binary(body)):
        raise InputError(f"Can't read {name}: it is damaged, or no {ending} file.")
    return Response(url, 200, (("Content-Type", MEDIA_TYPES.get(ending, "")),), body, time.time())


def require_readable(name: str, document: Document) -> None:
    flaw = Reason.UNSUPPORTED_TYPE if document.is_feed else document.flaw
    if flaw and flaw in _COMPLAINTS:
        raise InputError(f"Can't read {name}: {_COMPLAINTS[flaw]}.")


def read_file(path: Path) -> Document:
    """Text and Markdown keep every character's place, so that offsets fit the file."""
    response = file_response(str(path), "", body := read_bytes(path, MAX_FILE))
    media_type = response.header("Content-Type")
    if not ("html" in media_type or is_pdf(body) or is_binary(body)):
        text = decode(body, is_markup=False)
        if media_type == MARKDOWN:
            from semcrawl.web.documents.markdown import blank_markup

            text = blank_markup(text)
        if media_type or recognise(text, "").kind is not DocumentKind.HTML:
            return Document(text=text, media_type="text/plain", language=language_of(text))
    document = read_document(response)
    require_readable(str(path), document)
    return document
