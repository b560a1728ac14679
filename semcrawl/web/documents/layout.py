"""One walk over a parsed page, which gives its lines of text, its links and the boxes they lie in.

This is the hot path of a crawl: each node is touched once, and nothing recurses.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from semcrawl.web.documents.controls import Controls
from semcrawl.web.documents.lines import is_citation_mark, one_line
from semcrawl.web.documents.roles import TAG_ROLES, BoxRole, role_of

_BLOCK_TAGS = (
    "address article aside blockquote caption center dd details dialog dir div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main menu "
    "nav noscript ol p plaintext pre search section summary table td th tr ul xmp"
)
_UNREAD_TAGS = (
    "-comment annotation audio canvas datalist head label link meta noembed noframes rp rt "
    "script select style svg template textarea title video"
)
_BLOCKS = frozenset(_BLOCK_TAGS.split())
_UNREAD = frozenset(_UNREAD_TAGS.split())
_NOTABLE = _BLOCKS | {"button", "sup"}  # even with no attributes
_LINK_OUT = 'a[href]:not([href^="#"])'
_SOURCES = {"a": "href", "area": "href", "frame": "src", "iframe": "src"}
_TELLING_ATTRIBUTES = frozenset(
    ["class", "id", "style", "role", "hidden", "aria-hidden", "itemprop"]
)
_ROWS = frozenset(["li", "tr", "dd", "dt"])  # many, and never the main content: they get no box
HEADINGS = frozenset(["h1", "h2", "h3", "h4", "h5", "h6"])
_NAMED_BY_ID = _BLOCKS - HEADINGS - {"dt"}
_ENTRIES = frozenset(["ul", "ol", "dl", "li", "td", "th", "dd", "dt"])
_PLAIN, _CONTENT, _DETAIL = BoxRole.PLAIN, BoxRole.CONTENT, BoxRole.DETAIL  # quicker to look up
_LINK_EDGE = "\0"  # the parser lets no NUL into a text node


@dataclass(slots=True, eq=False)
class Box:
    """A block element, or an inline one with a role. It holds `lines[first_line:end_line]`."""

    node: LexborNode
    tag: str
    attributes: dict[str, str | None]
    role: BoxRole
    parent: "Box | None"
    hidden: bool
    first_line: int
    end_line: int = 0

    def lineage(self) -> Iterator["Box"]:
        """This box, then each one around it."""
        box: Box | None = self
        while box:
            yield box
            box = box.parent


@dataclass(slots=True)
class LinkElement:
    href: str
    title: str
    box: Box
    followable: bool = True
    rel: str = ""
    classes: str = ""
    text: str = ""
    alt: str = ""
    line: int = -1
    column: int = 0


@dataclass(slots=True)
class Line:
    text: str
    link_chars: int
    box: Box


_Attributes = dict[str, str | None]
_Opened = (
    Box | LinkElement | bool | None
)  # True: only a line. False: skip the content. None: nothing


class PageLayout:
    """`boxes`, `lines` and `links` of a page's body, each in document order."""

    def __init__(self, body: LexborNode) -> None:
        self._box = Box(body, "body", {}, BoxRole.PLAIN, None, False, 0)
        self.boxes = [self._box]
        self.lines: list[Line] = []
        self.links: list[LinkElement] = []
        self._pieces: list[str] = []  # of the line being built
        self._line_links: list[LinkElement] = []
        self._link: LinkElement | None = None
        self._controls = Controls(body)
        self._walk(body)
        self._close_box()

    def _walk(self, body: LexborNode) -> None:
        pieces = self._pieces
        ancestors: list[tuple[LexborNode, _Opened]] = []
        node = body.first_child
        while True:
            if node is None:
                if not ancestors:
                    return
                node, opened = ancestors.pop()
                if opened is None:
                    pass
                elif opened is self._box:
                    self._close_box()
                elif opened is self._link:
                    self._link = None
                    pieces.append(_LINK_EDGE)
                elif pieces:
                    self._end_line()
            elif (text := node.text_content) is not None:
                if pieces or not text.isspace():
                    pieces.append(text)
            elif (tag := node.tag or "") not in _UNREAD:
                child = node.first_child
                if child is not None or tag in _SOURCES:
                    attributes = node.attributes
                    opened = (
                        self._open(node, tag, attributes) if attributes or tag in _NOTABLE else None
                    )
                    if opened is not False:
                        ancestors.append((node, opened))
                        node = child
                        continue
                elif tag == "img":
                    if self._link and not self._link.alt:
                        self._link.alt = one_line(node.attributes.get("alt") or "")
                elif pieces and (tag == "br" or tag in _BLOCKS):
                    self._end_line()
            node = node.next

    def _open(self, node: LexborNode, tag: str, attributes: _Attributes) -> _Opened:
        role, hidden = TAG_ROLES.get(tag, _PLAIN), False
        if not _TELLING_ATTRIBUTES.isdisjoint(attributes):
            role, hidden = role_of(role, attributes, tag in _NAMED_BY_ID)
            hidden = hidden and (self._box.hidden or not self._controls.opens(node, attributes))
        if tag == "dialog" and "open" not in attributes:
            own_role = role_of(_PLAIN, attributes, True)[0]  # a cookie notice stays out
            hidden = own_role > _CONTENT or not self._controls.opens(node, attributes)
            role = role if hidden else own_role
        if tag == "button":
            return None if not hidden and _is_question(node, attributes, self._box) else False
        if self._pieces and _is_raised(tag, attributes) and self._is_citation_mark(node):
            if node.css_first(_LINK_OUT) is None:
                return False
            self._pieces.append(" ")  # the link stays, apart from the word
        if tag in _SOURCES:
            return False if hidden else self._open_link(tag, attributes)
        if role is _DETAIL and (tag in _ENTRIES or self._box.tag in _ENTRIES):
            role = _PLAIN
        if tag not in _BLOCKS:
            if not hidden and (role <= _CONTENT or self._box.tag == "pre"):
                return None
            if self._pieces and "-" not in tag:  # a box would break the sentence
                return False if hidden else None
        if self._pieces:
            self._end_line()
        if tag in _ROWS and role is _PLAIN and not hidden:
            return True
        parent = self._box
        hidden = hidden or parent.hidden
        self._box = box = Box(node, tag, attributes, role, parent, hidden, len(self.lines))
        self.boxes.append(box)
        return box

    def _is_citation_mark(self, node: LexborNode) -> bool:
        before = "".join(self._pieces[-3:]).replace(_LINK_EDGE, "")
        after = (node.next and node.next.text_content) or ""
        return is_citation_mark(before, node.text(), after)

    def _close_box(self) -> None:
        if self._pieces:
            self._end_line()
        box = self._box
        box.end_line = len(self.lines)
        self._box = box.parent or box

    def _open_link(self, tag: str, attributes: _Attributes) -> _Opened:
        href = attributes.get(_SOURCES[tag])
        if href is None or (tag == "a" and self._link):
            return None if tag == "a" else False
        title, rel = attributes.get("title"), (attributes.get("rel") or "").lower()
        if title and href.startswith("#") and self._pieces and self._box.tag in HEADINGS:
            return False  # the "¶" after a heading
        title, classes = one_line(title) if title else "", attributes.get("class") or ""
        link = LinkElement(href, title, self._box, "nofollow" not in rel, rel, classes)
        self.links.append(link)
        if tag != "a":
            link.alt = one_line(attributes.get("alt") or "")
            link.followable &= not {attributes.get("width"), attributes.get("height")} & {"0", "1"}
            return False
        self._link = link
        self._line_links.append(link)
        self._pieces.append(_LINK_EDGE)
        return link

    def _end_line(self) -> None:
        raw = "".join(self._pieces)
        self._pieces.clear()
        if self._line_links:
            text, link_chars = self._place_links(raw.split(_LINK_EDGE))
            self._line_links.clear()
            if self._link:  # a link around several blocks goes on in the next line
                self._line_links.append(self._link)
                self._pieces.append(_LINK_EDGE)
        else:
            text, link_chars = one_line(raw), 0
        if text and not self._box.hidden:
            self.lines.append(Line(text, link_chars, self._box))

    def _place_links(self, segments: list[str]) -> tuple[str, int]:
        """Join segments that lie in turn outside and inside links, noting where each link falls."""
        text, link_chars, spaced = "", 0, False
        for index, segment in enumerate(segments):
            if not segment:
                continue
            words = one_line(segment)
            if words and text and (spaced or segment[0].isspace()):
                text += " "
            if words and index & 1:
                link_chars += len(words)
                link = self._line_links[index >> 1]
                if not link.text or self._box.tag in HEADINGS:  # a card is named by its heading
                    link.text, link.column = words, len(text)
                    link.line = -1 if self._box.hidden else len(self.lines)
            spaced = segment[-1].isspace() or (spaced and not words)
            text += words
        return text, link_chars


def _is_raised(tag: str, attributes: _Attributes) -> bool:
    """A link within the page may be, by a style sheet."""
    if tag == "a":
        return (attributes.get("href") or "").startswith("#")
    if tag == "span":
        return "super" in f"{attributes.get('style')}{attributes.get('class')}"
    return tag == "sup"


def _is_question(button: LexborNode, attributes: _Attributes, box: Box) -> bool:
    """The text of a button is content only if it heads what the button opens."""
    is_toggle = "aria-expanded" in attributes or "aria-controls" in attributes
    return is_toggle and (box.tag in HEADINGS or button.text().rstrip().endswith("?"))
