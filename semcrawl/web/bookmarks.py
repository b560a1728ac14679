"""A browser's exported bookmarks. Every browser writes Netscape's format."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# The places in which a browser keeps bookmarks, which say nothing of their subject.
_MARKS_A_PLACE = {"personal_toolbar_folder", "unfiled_bookmarks_folder"}
_NAMES_A_PLACE = re.compile(
    r"(other |mobile |imported )?(bookmarks|favou?rites)( ?(bar|menu|toolbar))?|reading list"
    r"|imported( from .*)?|speed dial|unsorted bookmarks",
    re.IGNORECASE,
)
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\ufffe\uffff]")
_DEEPEST = 50
_LONGEST_NAME = 200


class Bookmark(NamedTuple):
    url: str
    folders: tuple[str, ...] = ()  # the outermost first


def read_bookmarks(html: str) -> Iterator[Bookmark]:
    """In the file's order, with each address as it is written."""
    from selectolax.lexbor import LexborHTMLParser

    paths: dict[int, tuple[str, ...]] = {}
    heading, is_place = "", False
    for node in LexborHTMLParser(html).css("h3, dl, a"):
        above = node.parent
        while above is not None and above.mem_id not in paths:
            above = above.parent
        path = () if above is None else paths[above.mem_id]
        if node.tag == "h3":  # it names the list that follows
            heading = " ".join(_UNPRINTABLE.sub(" ", node.text()).split())[:_LONGEST_NAME]
            is_place = not _MARKS_A_PLACE.isdisjoint(node.attributes)
            continue
        if node.tag == "dl":
            is_place = is_place or bool(not path and _NAMES_A_PLACE.fullmatch(heading))
            paths[node.mem_id] = (*path, heading)[:_DEEPEST] if heading and not is_place else path
        else:
            yield Bookmark(node.attributes.get("href") or "", path)
        heading, is_place = "", False
