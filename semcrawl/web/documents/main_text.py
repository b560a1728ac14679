"""Chooses the lines of a page that are its content.

Boxes whose role is beside the content are set aside. Then, from the body down, the choice narrows
to any box that holds most of the text that is left.
"""

import re
from collections import defaultdict

from semcrawl.web.documents.layout import HEADINGS, Box, Layout, Line
from semcrawl.web.documents.roles import Role

_CHROME = frozenset([Role.CHROME, Role.MENU])
_BESIDE = _CHROME | {Role.DETAIL, Role.ASIDE}
_CONTAINERS = frozenset(["div", "section", "article", "main", "td", "form", "center"])
_FLOW = HEADINGS | {"p", "ul", "ol", "dl", "pre", "blockquote"}
_WORDS = re.compile(r"[^\W\d_]+")

# A weight is about a character of running text.
_LINK_WEIGHT = 0.2
_FULL_LINE = 80
_ARTICLE_WEIGHT = 600
_DOMINANT_SHARE = 0.65
_WRAPPER_SHARE = 0.4
_PEER_SHARE = 0.05

_Weights = defaultdict[Box, float]


def main_lines(layout: Layout, heading: int | None) -> list[int]:
    """The numbers of the content's lines. `heading` is that of the line with the page's title."""
    lines = layout.lines
    own: _Weights = defaultdict(float)
    for number, line in enumerate(lines):
        if number != heading:
            own[line.box] += _weight(line)
    spine = set(lines[heading].box.lineage()) if heading is not None else set()
    _clear_misnamed(layout, own, spine)
    container = _container(layout, own, spine)
    kept = {container}
    for box in layout.boxes:
        if box.parent in kept and box.role not in _BESIDE:
            kept.add(box)
    skipped = _navigation_lines(layout, heading)
    numbers = range(container.first_line, container.end_line)
    return [number for number in numbers if lines[number].box in kept and number not in skipped]


def _weight(line: Line) -> float:
    prose = len(line.text) - line.link_chars
    fullness = 1.0 if prose >= _FULL_LINE else 0.3 + 0.7 * prose / _FULL_LINE
    return prose * fullness + line.link_chars * _LINK_WEIGHT


def _totals(layout: Layout, own: _Weights, without: frozenset[Role], spared: set[Box]) -> _Weights:
    totals = own.copy()
    for box in reversed(layout.boxes):
        if box in totals and box.parent and (box.role not in without or box in spared):
            totals[box.parent] += totals[box]
    return totals


def _clear_misnamed(layout: Layout, own: _Weights, spine: set[Box]) -> None:
    """Whatever its name, a box around the content is no menu or sidebar."""
    wrappers = set(spine)
    for box in layout.boxes:
        if box.role is Role.MAIN and not box.hidden and box not in wrappers:
            wrappers.update(box.lineage())
    totals = _totals(layout, own, _CHROME, wrappers)
    whole = totals[layout.boxes[0]]
    trusted = _totals(layout, own, _BESIDE, wrappers)[layout.boxes[0]]
    for box in layout.boxes:
        if box.role not in _BESIDE or not (weight := totals.get(box)):
            continue
        if box in wrappers:
            misnamed = weight >= _WRAPPER_SHARE * whole
        elif box.role in _CHROME or weight <= whole / 2 or (trusted and box.tag == "aside"):
            misnamed = _is_named_for_its_heading(box, layout.lines[box.first_line])
        else:
            misnamed = not trusted or (weight >= _ARTICLE_WEIGHT and weight > 3 * trusted)
        if misnamed:
            box.role = Role.PLAIN


def _is_named_for_its_heading(box: Box, first: Line) -> bool:
    """As in generated documentation: <section id="social-effects"><h2>Social effects</h2>."""
    if first.box.tag not in HEADINGS or box.tag not in ("section", "div"):
        return False
    words = _WORDS.findall((box.attributes.get("id") or "").lower())
    return len(words) > 1 and words == _WORDS.findall(first.text.lower())


def _container(layout: Layout, own: _Weights, spine: set[Box]) -> Box:
    totals = _totals(layout, own, _BESIDE, set())
    children = defaultdict(list)
    for box in layout.boxes:
        if box in totals and box.role not in _BESIDE:
            children[box.parent].append(box)
    container = box = layout.boxes[0]
    while box in children:
        child = max(children[box], key=totals.__getitem__)
        weight = totals[child]
        others = [other for other in children[box] if other is not child]
        if child.role is not Role.MAIN or weight < _WRAPPER_SHARE * totals[box]:
            peers = sum(totals[other] for other in others if _is_peer(other, child))
            if weight <= _DOMINANT_SHARE * totals[box] or (
                child not in spine and peers + own[box] > _PEER_SHARE * weight
            ):
                break
        box = child
        if box.role is Role.MAIN or (
            box.tag in _CONTAINERS and (box in spine or weight >= _ARTICLE_WEIGHT)
        ):
            container = box
    return container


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


def _navigation_lines(layout: Layout, heading: int | None) -> set[int]:
    """Lines of links above the title, and lone links to a place on the same page."""
    lines = layout.lines
    found = {n for n in range(heading or 0) if lines[n].link_chars > len(lines[n].text) / 2}
    for link in layout.links:
        if link.href.startswith("#") and link.line >= 0 and link.box.tag not in HEADINGS:
            line = lines[link.line]
            if line.text == link.text and line.box.tag not in HEADINGS:
                found.add(link.line)
    return found
