"""Chooses the lines of a page that are its content."""

from semcrawl.web.documents.layout import Box, Layout, Line
from semcrawl.web.documents.roles import Role

_TRUST = {Role.ASIDE: 0.1, Role.CHROME: 0.005, Role.MENU: 0.005}
_CONTAINERS = frozenset(["body", "div", "section", "article", "main", "td", "form", "center"])
_LINK_WEIGHT = 0.2
_SHORT_LINE = 60
_DOMINANT_SHARE = 0.65
_ARTICLE_WEIGHT = 400


def main_lines(layout: Layout, heading: Line | None) -> list[int]:
    """The numbers of the content's lines. `heading` is the line that shows the page's title."""
    _clear_wrappers(layout, heading)
    _weigh(layout)
    container = _container(layout.boxes[0])
    container.kept = True
    for box in layout.boxes:
        if box.parent and box.parent.kept:
            box.kept = box.role not in _TRUST
    lines = layout.lines
    return [n for n in range(container.first_line, container.end_line) if lines[n].box.kept]


def _clear_wrappers(layout: Layout, heading: Line | None) -> None:
    """Whatever its name, a box around the main content is no menu or sidebar."""
    for box in layout.boxes:
        if box.role is Role.MAIN:
            parent = box.parent
            while parent:
                if parent.role in _TRUST:
                    parent.role = Role.PLAIN
                parent = parent.parent


def _weigh(layout: Layout) -> None:
    for box in layout.boxes:
        if box.parent:
            box.trust = box.parent.trust * _TRUST.get(box.role, 1.0)
    for line in layout.lines:
        box, chars = line.box, len(line.text)
        prose = chars - line.link_chars
        weight = prose * min(1.0, 0.3 + prose / _SHORT_LINE / 2) + line.link_chars * _LINK_WEIGHT
        box.weight += weight * box.trust
        box.chars += chars
        box.link_chars += line.link_chars
    for box in reversed(layout.boxes):
        if parent := box.parent:
            parent.weight += box.weight
            parent.chars += box.chars
            parent.link_chars += box.link_chars
            if parent.heaviest is None or box.weight >= parent.heaviest.weight:
                parent.heaviest = box


def _container(body: Box) -> Box:
    container = box = body
    while (child := box.heaviest) and child.weight > _DOMINANT_SHARE * box.weight:
        box = child
        named = box.role is not Role.PLAIN
        if named or (box.tag in _CONTAINERS and box.weight >= _ARTICLE_WEIGHT * box.trust):
            container = box
    return container
