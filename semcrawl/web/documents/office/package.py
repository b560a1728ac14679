"""The zip file that every office document is: what it holds, and how much of it may be unpacked."""

import re
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from semcrawl.records import Document, Reason

MAX_PARTS = 10_000
MAX_UNPACKED = 50 * 1024 * 1024  # of XML: pictures and the like are never unpacked
MAX_TAGS = 2_000_000  # each costs a parser some 200 bytes

_OFFICE_OPEN_XML = "application/vnd.openxmlformats-officedocument."
_WORD = f"{_OFFICE_OPEN_XML}wordprocessingml.document"
_POWERPOINT = f"{_OFFICE_OPEN_XML}presentationml.presentation"
_OPENDOCUMENT = [
    f"application/vnd.oasis.opendocument.{kind}" for kind in ("text", "presentation", "spreadsheet")
]
_MAIN_PART = re.compile(rb"application/vnd\.[\w.-]{1,80}\.main\+xml")


def read_office(body: bytes, url: str) -> Document:
    with ZipFile(BytesIO(body)) as package:
        if not (media_type := _media_type(package)):
            return Document(media_type="application/zip", flaw=Reason.UNSUPPORTED_TYPE)
        if not (unpacked := _unpacked(package, media_type)):
            return Document(media_type=media_type, flaw=Reason.TOO_LARGE)
    if media_type == _WORD:
        from semcrawl.web.documents.office.word import read_word as read
    elif media_type == _POWERPOINT:
        from semcrawl.web.documents.office.powerpoint import read_powerpoint as read
    else:
        from semcrawl.web.documents.office.opendocument import read_opendocument as read
    return read(unpacked, media_type, url)


def _media_type(package: ZipFile) -> str:
    names = package.namelist()
    if "mimetype" in names:
        stated = _read(package, "mimetype", 100).decode("latin-1").strip()
        stated = stated.removesuffix("-template")
        return stated if stated in _OPENDOCUMENT else ""
    if "[Content_Types].xml" not in names:
        return ""
    folders = {name.partition("/")[0] for name in names}
    return _WORD if "word" in folders else _POWERPOINT if "ppt" in folders else ""


def _unpacked(package: ZipFile, media_type: str) -> BytesIO | None:
    """A copy that is safe to give a library, which would unpack anything. None past the limits."""
    if len(package.namelist()) > MAX_PARTS:
        return None
    room, tags, copy = MAX_UNPACKED, 0, BytesIO()
    with ZipFile(copy, "w") as stored:
        for name in dict.fromkeys(package.namelist()):
            is_markup = name.lower().endswith((".xml", ".rels", "mimetype"))
            part = _read(package, name, room + 1) if is_markup else b""
            room, tags = room - len(part), tags + part.count(b"<")
            if room < 0 or tags > MAX_TAGS:
                return None
            if name == "[Content_Types].xml":  # else a template, or a file with macros, is refused
                part = _MAIN_PART.sub(f"{media_type}.main+xml".encode(), part)
            stored.writestr(name, part)
    copy.seek(0)
    return copy


def _read(package: ZipFile, name: str, limit: int) -> bytes:
    """The size that a part declares may be a lie, and zipfile can bound only deflate."""
    if package.getinfo(name).compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise BadZipFile(f"{name} is compressed as no office program does it")
    with package.open(name) as part:
        return part.read(limit)
