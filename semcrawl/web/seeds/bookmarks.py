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
_NEVER_CLOSED = re.compile(r"</?(?:dt|dd|p)>", re.IGNORECASE)  # they would nest ever deeper
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\ufffe\uffff]")
_DEEPEST = 50
_MAX_NAME_LENGTH = 200


class Bookmark(NamedTuple):
    url: str
    folders: tuple[str, ...] = ()  # the outermost first


def read_bookmarks(html: str) -> Iterator[Bookmark]:
    """In the file's order, with each address as it is written."""
    from bs4 import BeautifulSoup

    # Python's own parser would decode "&copy=2" in a URL.
    soup = BeautifulSoup("<body>" + _NEVER_CLOSED.sub("", html), "lxml")
    paths: dict[int, tuple[str, ...]] = {}
    heading, is_place = "", False
    for node in soup.find_all(["h3", "dl", "a"]):
        path = next((paths[id(above)] for above in node.parents if id(above) in paths), ())
        if node.name == "h3":  # it names the list that follows
            heading = " ".join(_UNPRINTABLE.sub(" ", node.get_text()).split())[:_MAX_NAME_LENGTH]
            is_place = not _MARKS_A_PLACE.isdisjoint(node.attrs)
            continue
        if node.name == "dl":
            is_place = is_place or bool(not path and _NAMES_A_PLACE.fullmatch(heading))
            paths[id(node)] = (*path, heading)[:_DEEPEST] if heading and not is_place else path
        else:
            yield Bookmark(str(node.get("href", "")), path)
        heading, is_place = "", False
