"""Where a link stands in its site's template: in a menu, a row of tags, a pager or a sidebar."""

import re
import zlib
from enum import IntFlag, auto
from functools import lru_cache
from typing import NamedTuple

from semcrawl.records import LinkRole
from semcrawl.web.documents.layout import Box, LinkElement, PageLayout
from semcrawl.web.documents.roles import BoxRole, class_words


class Sign(IntFlag):
    """What an element's class, id or `rel` says of the links in it."""

    NONE = 0
    SUBJECT = auto()
    AUTHOR = auto()
    PAGER = auto()
    HEADLINE = auto()


_SIGNS = {
    word: sign
    for sign, words in {
        Sign.SUBJECT: "tag tags taglist cat cats catlinks category categories label labels topics "
        "terms taxonomy kicker breadcrumb breadcrumbs",
        Sign.AUTHOR: "author authors byline",
        Sign.PAGER: "pagination paginator paginate pager paging pagenavi pagenav older newer",
        Sign.HEADLINE: "title headline heading bookmark",
    }.items()
    for word in words.split()
}
_FILLERS = frozenset(
    ["link", "links", "list", "item", "items", "name", "wrap", "wrapper", "container", "inner"]
)
_ARTICLE_WORDS = frozenset(["article", "entry", "post", "story", "node", "card"])
_ENDS = frozenset(["header", "footer"])
_NUMBERS = re.compile(r"\d+")
_MAX_NAMES = 200  # characters
_MAX_LINES_OF_A_ROW = 25  # a larger box is named for what the page is, not for its links


class Block(NamedTuple):
    key: int  # the same on every page of the site that has this block
    signs: int
    in_article: bool = False
    in_menu: bool = False
    in_frame: bool = False  # the site's header, its footer or an <aside>
    in_sidebar: bool = False  # by a name, which may mislead

    @property
    def is_beside(self) -> bool:
        return self.in_menu or self.in_frame or self.in_sidebar

    def role_of(self, link: LinkElement) -> LinkRole:
        if self.signs_of(link) & _FILING:
            return LinkRole.TAG
        return LinkRole.MENU if self.in_menu or self.in_frame else LinkRole.PLAIN

    def names_subject(self, link: LinkElement) -> bool:
        return bool(self.signs_of(link) & _SUBJECT) and not link.box.hidden

    def signs_of(self, link: LinkElement) -> int:
        if not (link.rel or link.classes):
            return self.signs
        own = signs_in(f"{link.rel} {link.classes[:_MAX_NAMES]}")
        return self.signs | (own & ~_FILING if self.is_beside else own)


# As plain numbers, since a flag's operators are slow.
_SUBJECT, _FILING = int(Sign.SUBJECT), int(Sign.SUBJECT | Sign.AUTHOR)
_INHERITED = int(Sign.SUBJECT | Sign.AUTHOR | Sign.PAGER)
_BODY = Block(1, 0)


class Blocks(dict[Box, Block]):
    """The block of each of a page's boxes, worked out for those that are asked about."""

    def __init__(self, layout: PageLayout) -> None:
        super().__init__({layout.boxes[0]: _BODY})

    def __missing__(self, box: Box) -> Block:
        unknown = []
        while box not in self and box.parent:
            unknown.append(box)
            box = box.parent
        block = self[box]
        for inner in reversed(unknown):
            attributes = inner.attributes
            names = (attributes.get("class") or attributes.get("id") or "")[:_MAX_NAMES]
            is_row = inner.end_line - inner.first_line <= _MAX_LINES_OF_A_ROW
            self[inner] = block = _within(block, inner.tag, names, inner.role, is_row)
        return block


def block_key(outer: int, name: str) -> int:
    """Never 0, which stands for no block. Numbers in names tell posts apart, not templates."""
    return zlib.crc32(_NUMBERS.sub("", name).encode(errors="replace"), outer) or 1


@lru_cache(maxsize=8192)
def signs_in(names: str) -> int:
    """Only a name's last words say what it is: "tag-recipes" is a post, and "post-tags" is not."""
    signs = 0
    for name in names.split():
        words = [word for word in class_words(name) if word not in _FILLERS]
        signs |= _SIGNS.get(words[-1], 0) if words else 0
        signs |= Sign.PAGER * any(_SIGNS.get(word) is Sign.PAGER for word in words)
    return int(signs)


@lru_cache(maxsize=8192)
def _within(outer: Block, tag: str, names: str, role: BoxRole, is_row: bool) -> Block:
    words = {word for name in names.split() for word in class_words(name)}
    signs = signs_in(names) if is_row else 0
    in_article = outer.in_article or tag == "article" or (is_row and bool(words & _ARTICLE_WORDS))
    is_end = tag in _ENDS or bool(words & _ENDS)
    # A breadcrumb or a row of tags is the page's own, and so are an article's header and footer.
    is_own = bool(signs & _FILING) or (is_end and in_article)
    is_apart = role in (BoxRole.ASIDE, BoxRole.CHROME) and not is_own
    is_frame = is_apart and (tag in ("aside", "footer") or (is_end and role is BoxRole.CHROME))
    block = Block(
        block_key(outer.key, f"{tag}.{''.join(names.split()[:1])}"),
        signs | (outer.signs & _INHERITED),
        in_article,
        (outer.in_menu and tag != "article") or (role is BoxRole.MENU and not is_own),
        outer.in_frame or is_frame,
        outer.in_sidebar or is_apart,
    )
    # A sidebar's tags are the whole site's.
    return block._replace(signs=block.signs & ~_FILING) if block.is_beside else block
