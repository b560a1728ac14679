"""Recognises what kind of document some bytes are, and reads it."""

from pathlib import Path

from semcrawl.errors import InputError
from semcrawl.records import Document, Response
from semcrawl.web.documents.decoding import decode
from semcrawl.web.documents.pages import read_page


def read_document(response: Response) -> Document:
    return read_page(decode(response.body, response.header("Content-Type")), response.url)


def read_file(path: Path) -> Document:
    try:
        text = decode(path.read_bytes())
    except OSError as error:
        raise InputError(f"Can't read {path}: {error.strerror}.") from error
    if text.lstrip().startswith("<"):
        return read_page(text, path.resolve().as_uri())
    return Document(text=text, media_type="text/plain")
