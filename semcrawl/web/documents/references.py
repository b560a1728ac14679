"""The ways in which HTML points at another document without showing a link."""

from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser

from semcrawl.records import Anchor, LinkRole
from semcrawl.web.documents.anchors import MAX_ANCHOR_TEXT
from semcrawl.web.documents.blocks import block_key
from semcrawl.web.documents.lines import one_line
from semcrawl.web.documents.metadata import SEQUENCE, Metadata

_ADDRESSES = {
    **dict.fromkeys(["blockquote", "q", "ins", "del"], "cite"),
    **dict.fromkeys(["img", "frame", "iframe"], "longdesc"),
    "object": "data",
    "embed": "src",
    "a": "href",  # in an SVG drawing
}
_SELECTOR = "[cite], [longdesc], object[data], embed[src], svg a"


def references(tree: LexborHTMLParser, meta: Metadata, is_listing: bool) -> Iterator[Anchor]:
    """With their URLs still as the page writes them."""
    for relation, href, title in meta.related():
        role = LinkRole.MENU
        if relation in SEQUENCE:
            role = LinkRole.PAGINATION if is_listing else LinkRole.PLAIN
        yield Anchor(href, "", title[:MAX_ANCHOR_TEXT], role=role, block=block_key(0, relation))
    for node in tree.css(_SELECTOR):
        tag, attributes = node.tag or "", node.attributes
        address = attributes.get(_ADDRESSES.get(tag, "")) or attributes.get("xlink:href")
        is_refused = "nofollow" in (attributes.get("rel") or "").lower()
        if address and not is_refused and meta.is_document(attributes.get("type")):
            text = one_line(node.text()) if tag == "a" else attributes.get("title") or ""
            yield Anchor(address, text[:MAX_ANCHOR_TEXT], block=block_key(0, tag))
