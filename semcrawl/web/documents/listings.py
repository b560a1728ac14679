"""Recognises a listing: a page of a section, a tag, an author or an archive.

A listing is a run of entries in one block of the template, with little text of its own around it.
An entry is a link that stands alone, and may head an excerpt or a whole post. A bare list of links
needs a further sign, since an encyclopaedia's list is an article.
"""

import re
from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from semcrawl.records import LinkRole
from semcrawl.web.documents.blocks import Blocks, Sign
from semcrawl.web.documents.cards import name_cards
from semcrawl.web.documents.layout import HEADINGS, Box, Line, PageLayout
from semcrawl.web.documents.metadata import SEQUENCE, Metadata
from semcrawl.web.documents.pagination import is_later_page, is_pagination
from semcrawl.web.urls import host_of, normalize_url, registrable_domain, target_of

MIN_ENTRIES = 3  # where nothing but its shape says that the page is a listing

# Characters of a page's own prose. Further signs allow for a longer introduction.
_MAX_PROSE_OF_A_BARE_LIST = 200
_MAX_PROSE = 600
_PROSE_FOR_A_SIGN = 1500
_MIN_SENTENCE = 60
_MAX_BESIDE_AN_ENTRY = 40  # characters on its line: a date, a count, an author
_MIN_HEADLINE_WORDS = 3
_MAX_EXCERPT = 500
_MAX_LINES_OF_AN_EXCERPT = 4
_MAX_CARD_DEPTH = 8
_CARDS = frozenset(["article", "div", "section"])

_DATE = re.compile(
    r"\b\d\d?(?:\D{1,14}| de \w+ del? )(?:19|20)\d\d\b"
    r"|(?:\b|(?<=[^\x00-\x7f]))(?:19|20)\d\d\D{1,2}\d\d?\D{1,2}\d\d?(?:\b|[日일])"
)
# A word, or in a script without spaces, as many characters as a word has.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]{1,3}|[\u0e00-\u0eff]{1,6}|\S+")
_HOME = re.compile(r"/(?:index\.\w+)?")
_LISTING_URL = re.compile(
    r"/(?:categor(?:y|ies)|tag(?:s|ged)?|authors?|archives?|labels?|sections?"
    r"|search|taxonomy/term|etiquetas?|categor[ií]as?|autor(?:es)?|schlagwort|kategorien?"
    r"|categorie|rubriques?|auteurs?|autore|archiv(?:io|os?)?|kategori(?:a|ya|ja|er)?|rubrika)"
    r"(?:[/?]|\.html?$|$)|[/=]Category(?::|%3A)|[?&](?:cat|tag|author|s)="
    r"|/(?:19|20)\d\d(?:/\d\d){0,2}/?$"
)
_TITLE_OF_TAGS = re.compile(
    r"(?:\S+ ){0,2}(?:tags|topics|categor\w+s|categorie|kategori\w+|archiv\w*|etiquetas|temas"
    r"|étiquettes|mots-clés|rubriques|schlagw\w+|themen|теги|метки|タグ|标签)(?: \S+)?",
    re.IGNORECASE,
)
# What WordPress, Ghost, Drupal and MediaWiki call the <body> of a listing, in any language.
_LISTING_CLASSES = frozenset(
    ["archive", "paged", "search-results", "home-template", "tag-template", "author-template"]
    + ["page-taxonomy", "path-taxonomy", "ns-14"]
)
_LISTING_TYPES = frozenset(["CollectionPage", "SearchResultsPage"])
_ARTICLE_CLASSES = frozenset(["single", "single-post", "post-template", "ns-0", "item-view"])


class PageParts(NamedTuple):
    url: str
    meta: Metadata
    layout: PageLayout
    blocks: Blocks
    body: LexborNode
    title_line: int | None
    main_lines: list[int]


class Listing(NamedTuple):
    roles: dict[int, LinkRole]  # of its entries and pagination, by place among the page's links
    lines: list[int]  # that the entries take up


class _EntryLink(NamedTuple):
    place: int  # among the page's links
    line: int
    is_headline: bool


class _Run(NamedTuple):
    """The entries of one block."""

    entries: list[_EntryLink]
    lines: list[int]  # of the entries, with their excerpts
    is_headed: bool  # whether they are headlines, or head cards of their own
    is_dated: bool
    is_beside: bool


class _Signs(NamedTuple):
    """What says that a page is a listing, apart from its shape."""

    is_declared: bool  # by its markup
    is_named: bool  # by its markup, its URL, or its pagination's URLs
    is_home: bool
    has_pager: bool


def find_listing(page: PageParts) -> Listing | None:
    return _listing_of_entries(page) or _listing_of_tags(page)


def _listing_of_tags(page: PageParts) -> Listing | None:
    """An index of a site's tags, sections or authors, which may all stand on one line."""
    if not _is_bare(page):
        return None
    own = {
        index: link
        for index, link in enumerate(page.layout.links)
        if link.line >= 0 and not (page.blocks[link.box].in_frame or page.blocks[link.box].in_menu)
    }
    lines = page.layout.lines
    is_titled = _TITLE_OF_TAGS.fullmatch(
        page.meta.title if page.title_line is None else lines[page.title_line].text
    )
    tags = {
        index: link.line
        for index, link in own.items()
        if is_titled
        or page.blocks[link.box].role_of(link) is LinkRole.TAG
        or _LISTING_URL.search(link.href)
    }
    taken = set(tags.values())
    other_text = sum(len(lines[n].text) for n in page.main_lines if n not in taken)
    if len(tags) < MIN_ENTRIES or 2 * len(tags) <= len(own) or other_text > _MIN_SENTENCE:
        return None
    return Listing(dict.fromkeys(tags, LinkRole.ENTRY), sorted(taken))


def _listing_of_entries(page: PageParts) -> Listing | None:
    classes = set((page.body.attributes.get("class") or "").split())
    is_declared = bool(classes & _LISTING_CLASSES or page.meta.types() & _LISTING_TYPES)
    if classes & _ARTICLE_CLASSES and not is_declared:
        return None
    target = target_of(page.url)
    is_named = is_declared or bool(_LISTING_URL.search(target)) or is_later_page(target)
    # Some themes call every page an article, so this only raises the bar.
    says_article = not is_declared and _says_article(page.meta)
    if says_article and not is_named and not _may_be_paged(page):
        return None
    name_cards(page.layout, page.title_line)
    runs = [run for group in _groups(page) if (run := _run(group, page))]
    if not runs or not (any(map(_is_marked, runs)) or is_declared or _is_bare(page)):
        return None
    pager = _pagination(page)
    runs = [run._replace(entries=left) for run in runs if (left := _without(run.entries, pager))]
    is_named = is_named or any(map(is_later_page, pager.values()))
    if says_article:
        runs = [run for run in runs if is_named and _is_marked(run) and _is_long(run)]
        signs = _Signs(False, False, False, False)
    else:
        signs = _Signs(is_declared, is_named, _HOME.fullmatch(target) is not None, bool(pager))
    if not (chosen := _content(runs, page, signs)):
        return None
    roles = {entry.place: LinkRole.ENTRY for run in chosen for entry in run.entries}
    lines = sorted({number for run in chosen for number in run.lines})
    return Listing(roles | dict.fromkeys(pager, LinkRole.PAGINATION), lines)


def _content(runs: list[_Run], page: PageParts, signs: _Signs) -> list[_Run]:
    """The runs that make the page a listing, if any do."""
    marked = [run for run in runs if _is_marked(run) and not run.is_beside]
    if signs.is_named and not marked:  # class names such as "widget" and "menu" may have misled
        marked = [run for run in runs if run.is_headed]
        if _prose(page, marked) > _MAX_PROSE_OF_A_BARE_LIST:
            marked = []
    if not marked:
        is_listing = signs.is_named and (_is_bare(page) or signs.is_declared)
        main = set(page.main_lines) if is_listing else set()
        return [run for run in runs if not run.is_beside and run.entries[0].line in main]
    if signs.is_named:
        allowed = _MAX_PROSE + _PROSE_FOR_A_SIGN * (signs.is_declared + signs.has_pager)
        return marked if _prose(page, _brief(marked, page, unless_dated=True)) <= allowed else []
    if not any(map(_is_long, marked)):
        is_sure = any(run.is_headed and run.is_dated for run in marked)
        return marked if is_sure and not _prose(page, _brief(marked, page)) else []
    if not (signs.is_home or signs.has_pager or any(run.is_headed for run in marked)):
        return [] if _prose(page, marked) else marked
    allowed = _MAX_PROSE + _PROSE_FOR_A_SIGN * (signs.is_home + signs.has_pager) // 2
    return marked if _prose(page, _brief(marked, page)) <= allowed else []


def _brief(runs: list[_Run], page: PageParts, *, unless_dated: bool = False) -> list[_Run]:
    """Without a lone link over a long text, which may be the page's own."""
    lines = page.layout.lines
    return [
        run
        for run in runs
        if len(run.entries) > 1
        or (unless_dated and run.is_headed and run.is_dated)
        or sum(len(lines[n].text) for n in run.lines) <= _MAX_EXCERPT
    ]


def _is_marked(run: _Run) -> bool:
    return run.is_headed or run.is_dated


def _is_long(run: _Run) -> bool:
    return len(run.entries) >= MIN_ENTRIES


def _is_bare(page: PageParts) -> bool:
    return _prose(page, []) <= _MAX_PROSE_OF_A_BARE_LIST


def _says_article(meta: Metadata) -> bool:
    kind = meta.first("og:type").lower()
    return (
        kind == "article"
        or any(name.endswith(("Article", "Posting")) for name in meta.types())
        or (kind != "website" and bool(meta.all("article:published_time", "citation_title")))
    )


def _may_be_paged(page: PageParts) -> bool:
    return any(is_later_page(link.href) for link in page.layout.links)


def _groups(page: PageParts) -> list[list[_EntryLink]]:
    """The links that stand alone on a line, by block."""
    lines, groups = page.layout.lines, defaultdict(list)
    last_line = -1
    for index, link in enumerate(page.layout.links):
        if link.line < 0 or link.line == last_line or link.href.startswith("#"):
            continue
        line = lines[link.line]
        if len(line.text) - len(link.text) > _MAX_BESIDE_AN_ENTRY:
            continue
        block = page.blocks[line.box]
        signs = block.signs_of(link)
        is_headline = line.box.tag in HEADINGS or bool(signs & Sign.HEADLINE)
        is_whole = 2 * len(link.text) > len(line.text)
        if block.in_frame or (block.in_menu and not is_headline):
            continue
        if block.role_of(link) is not LinkRole.TAG and (is_whole or _DATE.search(line.text)):
            groups[block.key].append(_EntryLink(index, link.line, is_headline and is_whole))
            last_line = link.line
    return list(groups.values())


def _run(entries: list[_EntryLink], page: PageParts) -> _Run | None:
    lines, links = page.layout.lines, page.layout.links
    first = lines[entries[0].line].box
    words = sum(len(_WORD.findall(links[entry.place].text)) for entry in entries) / len(entries)
    are_headlines = _mostly([entry.is_headline for entry in entries])
    if not are_headlines and words < _MIN_HEADLINE_WORDS:
        return _Run(
            entries, [entry.line for entry in entries], False, False, page.blocks[first].is_beside
        )
    if not (entries := [e for e in entries if _is_other_page_of_site(links[e.place].href, page)]):
        return None
    cards = [_card(entries, place, page) for place in range(len(entries))]
    pairs = list(zip(entries, cards, strict=True))
    is_dated = _mostly([_is_dated(entry, card, lines) for entry, card in pairs])
    is_carded = _mostly([card is not None for card in cards])
    gaps = [later.line - earlier.line for earlier, later in pairwise(entries)]
    gaps.append(min(max(gaps, default=1), len(lines) - entries[-1].line))
    # With no box of its own, only a dated headline can head a whole post.
    most = len(lines) if is_dated and are_headlines else _MAX_LINES_OF_AN_EXCERPT
    taken: list[int] = []
    for (entry, card), gap in zip(pairs, gaps, strict=True):
        end = card.end_line if card else entry.line + min(gap, most)
        taken += range(card.first_line if card else entry.line, end)
    if is_carded:
        is_headed = are_headlines or len(entries) >= MIN_ENTRIES
    else:  # linked headings over long paragraphs are the sections of one text
        is_short = sum(len(lines[n].text) for n in taken) <= _MAX_EXCERPT * len(entries)
        have_excerpts = len(entries) >= MIN_ENTRIES and _mostly(
            [_is_sentence(lines, entry.line + 1) for entry in entries]
        )
        is_worded = is_short and words >= _MIN_HEADLINE_WORDS
        is_headed = (are_headlines and is_dated) or (is_worded and (are_headlines or have_excerpts))
    return _Run(entries, taken, is_headed, is_dated, page.blocks[first].is_beside)


def _is_sentence(lines: list[Line], number: int) -> bool:
    line = lines[min(number, len(lines) - 1)]
    return len(line.text) - line.link_chars >= _MIN_SENTENCE


def _card(entries: list[_EntryLink], place: int, page: PageParts) -> Box | None:
    """The largest box with this entry, more than its line, and neither another nor the title."""
    line = entries[place].line
    others = [entry.line for entry in entries[max(0, place - 1) : place + 2]]
    apart = [n for n in (*others, page.title_line) if n is not None and n != line]
    card = None
    for depth, box in enumerate(page.layout.lines[line].box.lineage()):
        if depth == _MAX_CARD_DEPTH or any(box.first_line <= n < box.end_line for n in apart):
            break
        if box.tag in _CARDS and box.end_line - box.first_line > 1:
            card = box
            if box.tag == "article":
                break
    return card


def _is_dated(entry: _EntryLink, card: Box | None, lines: list[Line]) -> bool:
    first, end = (card.first_line, card.end_line) if card else (entry.line - 1, entry.line + 2)
    near = (
        lines[n] for n in range(max(0, first, entry.line - 3), min(end, entry.line + 4, len(lines)))
    )
    return any(
        len(line.text) - line.link_chars <= _MAX_BESIDE_AN_ENTRY and _DATE.search(line.text)
        for line in near
    )


def _is_other_page_of_site(href: str, page: PageParts) -> bool:
    target = normalize_url(href, page.meta.base or None)
    if target is None or target.rstrip("/") == page.url.rstrip("/") or target_of(target) == "/":
        return False
    host, own = host_of(target), host_of(page.url)
    return host == own or registrable_domain(host) == registrable_domain(own)


def _prose(page: PageParts, runs: list[_Run]) -> int:
    """How many characters of the main text are sentences outside the runs."""
    lines, taken = page.layout.lines, {number for run in runs for number in run.lines}
    lengths = (len(lines[n].text) - lines[n].link_chars for n in page.main_lines if n not in taken)
    return sum(length for length in lengths if length >= _MIN_SENTENCE)


def _pagination(page: PageParts) -> dict[int, str]:
    """The URLs by the links' places. Those of <link> elements have negative places."""
    found = {}
    for place, (relation, href, _) in enumerate(page.meta.related(), 1):
        if relation in SEQUENCE and (target := normalize_url(href, page.meta.base or None)):
            found[-place] = target
    for index, link in enumerate(page.layout.links):
        target = normalize_url(link.href, page.meta.base or None)
        if target and is_pagination(link, page.blocks[link.box], target, page.url):
            found[index] = target
    return found


def _without(entries: list[_EntryLink], pager: dict[int, str]) -> list[_EntryLink]:
    return [entry for entry in entries if entry.place not in pager]


def _mostly(answers: list[bool]) -> bool:
    return 2 * sum(answers) > len(answers)
