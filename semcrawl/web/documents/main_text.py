"""Chooses the lines of a page that are its content.

Boxes whose role is beside the content are set aside. Then, from the body down, the choice narrows
to any box that holds most of the text that is left.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from itertools import takewhile

from selectolax.lexbor import LexborNode

from semcrawl.web.documents.layout import HEADINGS, Box, Line, PageLayout
from semcrawl.web.documents.roles import TAG_ROLES, BoxRole, class_words

_CHROME = frozenset([BoxRole.CHROME, BoxRole.MENU])
_BESIDE = _CHROME | {BoxRole.DETAIL, BoxRole.ASIDE}
_CONTAINERS = frozenset(["div", "section", "article", "main", "td", "form", "center"])
_FLOW = HEADINGS | {"p", "ul", "ol", "dl", "pre", "blockquote"}
_MAIN = BoxRole.MAIN
_FULL_STOPS = (".", "!", "?", "。", '."', ".”", ".)")
_ADVERTISEMENT = re.compile(
    r"\W{0,3}(?:advert(?:isement)?|sponsored(?: links| content)?|publicidad|publicité|anzeige"
    r"|(?:article|story) continues (?:below|after)[a-z ]{0,25}|continue reading below)\W{0,3}",
    re.IGNORECASE,
)
_ADVERTISEMENT_WORDS = frozenset(["ad", "ads", "advert", "advertisement", "adsbygoogle"])
_WORDS = re.compile(r"[^\W\d_]+")

# A weight is about a character of running text.
_LINK_WEIGHT = 0.2
_FULL_LINE = 80
_ARTICLE_WEIGHT = 600
_DOMINANT_SHARE = 0.65
_WRAPPER_SHARE = 0.4
_PEER_SHARE = 0.05

_Weights = defaultdict[Box, float]


def main_lines(layout: PageLayout, heading: int | None) -> list[int]:
    """The numbers of the content's lines. `heading` is that of the line with the page's title."""
    lines = layout.lines
    own: _Weights = defaultdict(float)
    for number, line in enumerate(lines):
        if number != heading:
            prose = len(line.text) - line.link_chars
            fullness = 1.0 if prose >= _FULL_LINE else 0.3 + 0.7 * prose / _FULL_LINE
            own[line.box] += prose * fullness + line.link_chars * _LINK_WEIGHT
    spine = set(lines[heading].box.lineage()) if heading is not None else set()
    if beside := [box for box in layout.boxes if box.role in _BESIDE]:
        _clear_misnamed(beside, layout, own, spine)
    kept = {layout.boxes[0]}
    for box in layout.boxes:
        if box.parent in kept and box.role not in _BESIDE:
            kept.add(box)
    numbers = [number for number, line in enumerate(lines) if line.box in kept]
    sentences = [n for n in numbers if n != heading and _is_sentence(lines[n])]
    container = _container(layout, own, spine, sentences)
    skipped = _navigation_lines(layout, heading)
    skipped.update(n for n in numbers if _ADVERTISEMENT.fullmatch(lines[n].text))
    return [
        n for n in numbers if container.first_line <= n < container.end_line and n not in skipped
    ]


def _is_sentence(line: Line) -> bool:
    prose = len(line.text) - line.link_chars
    return prose >= _FULL_LINE or (prose > 0 and line.text.endswith(_FULL_STOPS))


def _totals(
    layout: PageLayout, own: _Weights, without: frozenset[BoxRole], spared: set[Box]
) -> _Weights:
    totals = own.copy()
    for box in reversed(layout.boxes):
        if box in totals and box.parent and (box.role not in without or box in spared):
            totals[box.parent] += totals[box]
    return totals


def _clear_misnamed(beside: list[Box], layout: PageLayout, own: _Weights, spine: set[Box]) -> None:
    """Whatever its name, a box around the content is no menu or sidebar."""
    body, wrappers = layout.boxes[0], set(spine)
    for box in layout.boxes:
        if box.role is _MAIN and not box.hidden:
            wrappers.update(takewhile(lambda outer: outer not in wrappers, box.lineage()))
    totals = _totals(layout, own, _CHROME, wrappers)
    trusted: float | None = None
    for box in beside:
        if not (weight := totals.get(box)):
            continue
        if box in wrappers:
            misnamed = weight >= _WRAPPER_SHARE * totals[body]
        elif weight > totals[body] / 2 and _may_be_content(box, weight, layout.lines):
            if trusted is None:
                trusted = _totals(layout, own, _BESIDE, wrappers)[body]
                marked = _marked_content(layout, wrappers)
            # A long sidebar outweighs a stub too, but lies outside what is marked as content.
            misnamed = (
                weight > 3 * trusted and marked.first_line <= box.first_line < marked.end_line
            )
        else:
            misnamed = _is_named_for_its_heading(box, layout.lines[box.first_line])
        if misnamed:
            box.role = BoxRole.PLAIN


def _may_be_content(box: Box, weight: float, lines: list[Line]) -> bool:
    if box.tag == "noscript":
        return True
    if (box.tag in TAG_ROLES and box.tag != "article") or weight < _ARTICLE_WEIGHT:
        return False
    if box.role is BoxRole.MENU:
        inside = lines[box.first_line : box.end_line]
        return "role" not in box.attributes and sum(map(_is_sentence, inside)) > len(inside) / 2
    return box.role is not BoxRole.CHROME


def _marked_content(layout: PageLayout, wrappers: set[Box]) -> Box:
    """The outermost of `wrappers` that is marked as content and has a paragraph of its own."""
    for box in layout.boxes:
        if box in wrappers and box.role in (BoxRole.CONTENT, _MAIN):
            lines = layout.lines[box.first_line : box.end_line]
            if any(line.box.tag == "p" and _is_sentence(line) for line in lines):
                return box
    return layout.boxes[0]


def _is_named_for_its_heading(box: Box, first: Line) -> bool:
    """As in generated documentation: <section id="social-effects"><h2>Social effects</h2>."""
    if first.box.tag not in HEADINGS or box.tag not in ("section", "div"):
        return False
    words = _WORDS.findall((box.attributes.get("id") or "").lower())
    return len(words) > 1 and words == _WORDS.findall(first.text.lower())


def _container(layout: PageLayout, own: _Weights, spine: set[Box], sentences: list[int]) -> Box:
    totals = _totals(layout, own, _BESIDE, set())
    children = defaultdict(list)
    for box in layout.boxes:
        if box in totals and box.role not in _BESIDE:
            children[box.parent].append(box)
    container = box = layout.boxes[0]
    while box in children:
        child = _marked_child(box, children[box], spine, sentences)
        if (
            child is None
            and (child := _dominant_child(box, children[box], own, totals, sentences)) is None
        ):
            break
        box = child
        is_marked = box.role is _MAIN or (box.role is BoxRole.CONTENT and box in spine)
        is_framed = box in spine and container.role is BoxRole.PLAIN
        if is_marked or (box.tag in _CONTAINERS and (is_framed or totals[box] >= _ARTICLE_WEIGHT)):
            container = box
    return container


def _marked_child(
    box: Box, children: list[Box], spine: set[Box], sentences: list[int]
) -> Box | None:
    """The child that is marked as content, if it has most of the sentences.

    This is what finds a stub's one sentence among menus that bear no telling name.
    """

    def count(within: Box) -> int:
        return _count(sentences, within.first_line, within.end_line)

    for child in children:
        if child.role is _MAIN or (
            child in spine and (child.role is BoxRole.CONTENT or child.tag == "td")
        ):
            if any(_is_other_half(other, child, sentences) for other in children):
                continue
            inside, outside = count(child), count(box) - count(child)
            if inside > outside * (1 if child.role is _MAIN else 2):
                return child
            if not outside and child.end_line - child.first_line > 2 and child.tag != "td":
                return child
    return None


def _dominant_child(
    box: Box, children: list[Box], own: _Weights, totals: _Weights, sentences: list[int]
) -> Box | None:
    child = max(children, key=totals.__getitem__)
    if totals[child] <= _DOMINANT_SHARE * totals[box]:
        return None
    peers = sum(
        totals[other]
        for other in children
        if other is not child
        and (_is_peer(other, child) or _is_other_half(other, child, sentences))
    )
    return child if peers + own[box] <= _PEER_SHARE * totals[child] else None


def _is_peer(other: Box, box: Box) -> bool:
    """Whether `other` goes on with the text that `box` holds, as another section does."""
    if other.tag in _FLOW:
        return other.tag != "h1"
    name = box.attributes.get("class")
    return (
        other.tag == box.tag
        and other.attributes.get("class") == name
        and (bool(name) or box.tag in ("section", "article"))
    )


def _is_other_half(other: Box, box: Box, sentences: list[int]) -> bool:
    """Of an article that an advertisement divides. Generated class names differ between the two."""
    first, second = sorted((other, box), key=lambda each: each.first_line)
    if other is box or other.tag != box.tag or _count(sentences, first.end_line, second.first_line):
        return False
    is_prose = (
        2 * _count(sentences, other.first_line, other.end_line) > other.end_line - other.first_line
    )
    if not is_prose or (
        (divider := _next_element(first.node)) and divider.mem_id == second.node.mem_id
    ):
        return False
    is_alike = not _classes(other).isdisjoint(_classes(box)) or _is_advertisement(divider)
    return is_alike and not (other.node.css_first("form") or second.node.css_first("h1"))


def _next_element(element: LexborNode) -> LexborNode | None:
    """An advertisement's slot is mostly empty, and so has no box."""
    node = element.next
    while node is not None and not node.is_element_node:
        node = node.next
    return node


def _is_advertisement(node: LexborNode | None) -> bool:
    names = " ".join(node.attributes.get(key) or "" for key in ("class", "id")) if node else ""
    return not _ADVERTISEMENT_WORDS.isdisjoint(class_words(names))


def _classes(box: Box) -> set[str]:
    """Each up to its first hyphen, as "css" of "css-1x9z". A box with none has the empty one."""
    return {name.partition("-")[0] for name in (box.attributes.get("class") or "").split()} or {""}


def _count(sentences: list[int], first_line: int, end_line: int) -> int:
    return bisect_left(sentences, end_line) - bisect_left(sentences, first_line)


def _navigation_lines(layout: PageLayout, heading: int | None) -> set[int]:
    """Lines of links above the title, and lone links to a place on the same page."""
    lines = layout.lines
    found = {n for n in range(heading or 0) if lines[n].link_chars > len(lines[n].text) / 2}
    for link in layout.links:
        if link.href.startswith("#") and link.line >= 0 and link.box.tag not in HEADINGS:
            line = lines[link.line]
            if line.text == link.text and line.box.tag not in HEADINGS:
                found.add(link.line)
    return found
