"""Bytes to text: the BOM decides, then the header, then the document itself, then detection."""

import codecs
import re

import webencodings

_BOMS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),  # begins with UTF-16's, so it comes first
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16le"),
    (codecs.BOM_UTF16_BE, "utf-16be"),
)
_DECLARATION_BYTES = 65_536
_DETECTION_BYTES = 32_768
_CHARSET = re.compile(r"""charset\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s;"'][^\s;]*))""", re.I)
_XML_DECLARATION = re.compile(r"""\s*<\?xml[^>]*?encoding\s*=\s*["']([^"']*)""")
_ATTRIBUTE = r"""[\s/]*+([^\s/>][^\s/>=]*+)(?:\s*+=\s*+(?:"([^"]*+)"?|'([^']*+)'?|([^\s>]*+)))?+"""
_MARKUP = re.compile(
    rf"<!(?=--).*?(?:-->|\Z)|</?[a-z][^\s/>]*+(?:{_ATTRIBUTE})*+[\s/]*+>?|<[!/?][^>]*+",
    re.I | re.S | re.A,
)
_ATTRIBUTES = re.compile(_ATTRIBUTE, re.A)
_META = re.compile(r"<meta[\s/]", re.I)
_HIGH_BYTES = re.compile(rb"[\x80-\xff]+")
# Python's codecs of these names are narrower than the WHATWG's.
_WIDER_CODECS = {"gbk": "gb18030", "iso-2022-jp": "iso2022_jp_ext"}
_DETECTABLE = (
    "cp1252 cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp1257 cp874 iso8859_2 koi8_r "
    "cp932 euc_jp gb18030 big5hkscs cp949"
)


def decode(body: bytes, content_type: str = "", *, is_markup: bool = True) -> str:
    encoding = choose_encoding(body, content_type, is_markup=is_markup)
    known = webencodings.lookup(encoding)
    if known is None or encoding in _WIDER_CODECS:
        text = body.decode(_WIDER_CODECS.get(encoding, encoding), "replace")
    else:
        text = known.codec_info.decode(body, "replace")[0]
    return text.removeprefix("\ufeff")


def choose_encoding(body: bytes, content_type: str = "", *, is_markup: bool = True) -> str:
    """The encoding's WHATWG name, or Python's for one that was detected."""
    if encoding := unicode_signature(body) or _named(_charset_in(content_type)):
        return encoding
    if not body.isascii() and _is_utf8(body):
        return "utf-8"  # no accident: the page was converted, and its meta tag forgotten
    declared = _declared(body[:_DECLARATION_BYTES].decode("latin-1")) if is_markup else ""
    if declared and (declared != "utf-8" or body.isascii()):
        return declared
    return _detect(body)


def unicode_signature(body: bytes) -> str:
    """The encoding that a BOM names, or that the zero bytes of UTF-16 without one give away."""
    for bom, encoding in _BOMS:
        if body.startswith(bom):
            return encoding
    if b"\0" in body[:2] and len(body) >= 8:
        even, odd = body[0:64:2], body[1:64:2]
        for high, low, encoding in ((odd, even, "utf-16le"), (even, odd, "utf-16be")):
            if high.count(0) > 0.8 * len(high) and min(low) >= 9:
                return encoding
    return ""


def _named(label: str) -> str:
    encoding = webencodings.lookup(label) if label and label.isascii() else None
    return encoding.name if encoding else ""


def _charset_in(content_type: str) -> str:
    match = _CHARSET.search(content_type)
    return match[match.lastindex or 0] if match else ""


def _is_utf8(body: bytes) -> bool:
    """Allows for a few stray bytes, as when a template cuts a summary inside a character."""
    text = body.decode("utf-8", "replace")
    broken = text.count("\ufffd") - body.count("\ufffd".encode())
    return not broken or len(text) - len(text.encode("ascii", "ignore")) >= 2 * broken


def _declared(start: str) -> str:
    """The HTML Standard's prescan, which goes on past 1,024 bytes as a browser's parser does."""
    tags = (match[0] for match in _MARKUP.finditer(start))
    encodings = (_meta_encoding(tag) for tag in tags if _META.match(tag) and tag.endswith(">"))
    encoding = next(filter(None, encodings), "")
    if not encoding and (match := _XML_DECLARATION.match(start)):
        encoding = _named(match[1])
    if encoding.startswith("utf-16"):  # it could not have been read if it were
        return "utf-8"
    return "windows-1252" if encoding == "x-user-defined" else encoding


def _meta_encoding(tag: str) -> str:
    found = _ATTRIBUTES.findall(tag, len("<meta"))
    attributes = {name.lower(): "".join(value) for name, *value in reversed(found)}
    if "charset" in attributes:
        return _named(attributes["charset"])
    if attributes.get("http-equiv", "").lower() == "content-type":
        return _named(_charset_in(attributes.get("content", "")))
    return ""


def _detect(body: bytes) -> str:
    first = _HIGH_BYTES.search(body)
    if first is None:
        return "iso-2022-jp" if b"\x1b$B" in body else "windows-1252"
    start = max(first.start() - 64, 0)
    sample = body[start : start + _DETECTION_BYTES]
    if len(sample) == _DETECTION_BYTES:  # end between characters
        sample = (
            sample[: max(sample.rfind(b" "), sample.rfind(b"<"), sample.rfind(b"\n"))] or sample
        )
    if _looks_western(sample):
        return "windows-1252"
    from charset_normalizer import from_bytes

    words = re.sub(rb"<[^<>]*>", b" ", sample)
    best = from_bytes(
        sample if words.isascii() else words,
        cp_isolation=_DETECTABLE.split(),
        preemptive_behaviour=False,
    ).best()
    return best.encoding if best else "windows-1252"


def _looks_western(sample: bytes) -> bool:
    """Lone accents and quotes among ASCII: too little for a detector, which guesses wildly."""
    runs = _HIGH_BYTES.findall(sample.replace(b"\xa0", b" "))
    high = b"".join(runs)
    # As windows-1252, the common letters of Central Europe and Turkey are these rare signs.
    rare = len(high) - len(high.translate(None, b"\x81\x8d\x8f\x90\x9d\x9a\x9e\xb1\xb3\xb9\xfd"))
    return len(high) <= 1.5 * len(runs) + 1 and rare <= max(1, len(high) // 10)
