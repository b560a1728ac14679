"""Names a card's link by the card's heading, where the heading itself is no link.

Many themes lay an empty link over the whole card, or link only a picture, a date or "Read more".
"""

from semcrawl.web.documents.layout import HEADINGS, Box, LinkElement, PageLayout
from semcrawl.web.documents.roles import class_words

_CARD_WORDS = frozenset(["card", "teaser", "post", "entry", "preview", "excerpt"])
_MAX_DEPTH = 4  # of a heading or a link in its card
_MAX_LABEL = 30  # characters


def name_cards(layout: PageLayout, title_line: int | None) -> None:
    headings: dict[Box, int | None] = {}  # None for a card that needs no name
    for number, line in enumerate(layout.lines):
        if line.box.tag in HEADINGS and (card := _card_around(line.box)):
            headings.setdefault(card, None if line.link_chars or number == title_line else number)
    if not any(number is not None for number in headings.values()):
        return
    chosen: dict[Box, tuple[int, LinkElement]] = {}
    for link in layout.links:
        card = _card_around(link.box)
        rank = _rank(link, layout) if card and headings.get(card) is not None else 0
        if card and rank > chosen.get(card, (0, link))[0]:
            chosen[card] = rank, link
    for card, (_, link) in chosen.items():
        if (heading := headings[card]) is not None:
            link.text, link.line, link.column = layout.lines[heading].text, heading, 0


def _card_around(box: Box) -> Box | None:
    """An <article> if there is one near, else the outermost box that is named as a card."""
    card = None
    for _, outer in zip(range(_MAX_DEPTH), box.lineage(), strict=False):
        if outer.tag == "article":
            return outer
        names = (outer.attributes.get("class") or "").split()[:1]
        if outer.tag == "div" and names and _CARD_WORDS.intersection(class_words(names[0])[-1:]):
            card = outer
    return card


def _rank(link: LinkElement, layout: PageLayout) -> int:
    """How surely the link leads to what its card tells of; 0 if not at all."""
    if link.href.startswith("#") or link.box.hidden:
        return 0
    words = class_words(f"{link.rel} {link.classes[:200]}")
    if "bookmark" in words or "permalink" in words or "more" in words:
        return 3
    if link.line < 0:
        return 2
    is_alone = layout.lines[link.line].text == link.text
    return int(is_alone and len(link.text) <= _MAX_LABEL and not link.rel)
