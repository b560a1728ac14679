"""Tells the links to a listing's other pages: by `rel`, by their URLs, or by where they stand."""

import re

from semcrawl.web.documents.blocks import Block, Sign
from semcrawl.web.documents.layout import LinkElement
from semcrawl.web.documents.metadata import SEQUENCE
from semcrawl.web.urls import origin_of, target_of

_MAX_LABEL = 40  # characters; a longer link names a page
_NUMBER = re.compile(r"\W*\d{1,3}\W*")
_ARROW = re.compile(r"^[«‹←<⟨]|[»›→>⟩]$")
_ONWARD = re.compile(r"\W*(?:older|newer|earlier|next|prev(?:ious)?|(?:load|show) more)\b", re.I)
_FILE = r"(?:/index|/default)?(?:\.[a-z]{3,4})?/*$"
_INDEX_FILE = re.compile(_FILE)
# /page/2/, /seite/2, /page2.html, /index_2.html, /news-2
_NUMBERED = re.compile(rf"(?:[-_/][^\W\d_]{{1,10}})?[-_/]?\d{{1,5}}{_FILE}")
_LAST_NUMBER = re.compile(rf"(\d{{1,5}}){_FILE}")
_BARE_NUMBER = re.compile(rf"[-_/]\d{{1,5}}{_FILE}")
# What publishing systems call a page in their translations. Any other word is known by its number.
_PAGE = "page|pg|pagina|pagine|seite|strona|strana|stranka|stranica|stranitsa|sayfa|sida|sivu|oldal"
_PAGE_IN_PATH = re.compile(rf"/(?:{_PAGE})[-_/]?\d+{_FILE}")
_STATED_NUMBER = re.compile(rf"(?:=|(?:{_PAGE})[-_/]?)(\d{{1,7}}){_FILE}")
_PAGE_PARAMETER = re.compile(
    rf"(?:^|&)(?:\w*page[d]?|{_PAGE}|pagen_\d|page_?(?:no|nr|num\w*)|offset|\w*start|skip|cursor|after|before"
    r"|\w*from|\w*until|updated-m(?:ax|in))=[^&]*",
    re.I,
)


def is_later_page(url: str) -> bool:
    """Whether a URL says in a usual way that it is a part of a list."""
    address, _, query = url.partition("?")
    return bool(_PAGE_IN_PATH.search(address) or _PAGE_PARAMETER.search(query))


def page_number(url: str) -> int | None:
    """The page or offset that a listing's URL states: 0 if it has none, None for a cursor."""
    address, _, query = url.partition("?")
    if not (stated := _PAGE_PARAMETER.search(query) or _PAGE_IN_PATH.search(address)):
        return 0
    digits = _STATED_NUMBER.search(stated[0])
    return int(digits[1]) if digits else None


def is_pagination(link: LinkElement, block: Block, target: str, url: str) -> bool:
    """`url` is the page's own, and `target` the link's."""
    if target == url or origin_of(target) != origin_of(url):
        return False
    if link.rel and not SEQUENCE.isdisjoint(link.rel.split()):
        return True
    if len(link.text) > _MAX_LABEL:
        return False
    if block.signs_of(link) & Sign.PAGER:  # which may also have a link to the home page
        return target_of(target) != "/" or _is_same_list(target, url)
    is_onward = bool(_ARROW.search(link.text) or _ONWARD.match(link.text))
    if is_onward and (is_later_page(target) or target.partition("?")[0] == url.partition("?")[0]):
        return True
    is_numbered = _NUMBER.fullmatch(link.text) is not None
    # A label in another language says nothing, but its URL counts on by one.
    is_adjacent = abs(_last_number(target) - _last_number(url)) == 1
    has_sign = is_onward or is_numbered or is_adjacent or is_later_page(target)
    return has_sign and _is_same_list(target, url)


def _last_number(url: str) -> int:
    found = _LAST_NUMBER.search(target_of(url))
    return int(found[1]) if found else 1


def _is_same_list(one: str, other: str) -> bool:
    return not _stems(one).isdisjoint(_stems(other))


def _stems(url: str) -> set[str]:
    """What the URL may be without its page number. A query counts only for its words."""
    address, _, query = url.partition("?")
    pairs = _PAGE_PARAMETER.sub("", query).split("&")
    words = "&".join(
        sorted(pair for pair in pairs if not pair.partition("=")[2].isdigit() and pair)
    )
    origin = origin_of(address)
    path = address[len(origin) :]
    endings = (_INDEX_FILE, _NUMBERED, _BARE_NUMBER)
    return {f"{ending.sub('', path, count=1)}?{words}" for ending in endings}
