"""HTML to a Document."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from semcrawl.records import Anchor, Document, Heading, LinkRole, Reason, Response
from semcrawl.web.documents.anchors import MAX_ANCHOR_TEXT, distinct_anchors
from semcrawl.web.documents.blocks import Blocks
from semcrawl.web.documents.bylines import Byline
from semcrawl.web.documents.directives import AGENT, obey
from semcrawl.web.documents.flaws import find_flaw, is_cookie_notice
from semcrawl.web.documents.languages import language_of
from semcrawl.web.documents.layout import HEADINGS, Line, PageLayout
from semcrawl.web.documents.lines import one_line
from semcrawl.web.documents.listings import Listing, PageParts, find_listing
from semcrawl.web.documents.main_text import main_lines
from semcrawl.web.documents.metadata import Metadata
from semcrawl.web.documents.nesting import parse
from semcrawl.web.documents.references import references
from semcrawl.web.documents.titles import Title, find_title, same_words
from semcrawl.web.urls import host_of, normalize_url

MAX_FILED = 20
_MAX_FILING_NAME = 60
_TAGLINE_EXTRA = 12
_OPENING_LINES = 3
# In HTML these would stay open, and swallow the rest of the page.
_SELF_CLOSED = re.compile(r"<(a|div|iframe|script|span|style|textarea|title)(\s[^<>]*)?/>")


def read_page(html: str, response: Response) -> Document:
    is_xhtml = html.startswith("<?xml") or "xml" in response.header("Content-Type")
    tree = parse(_SELF_CLOSED.sub(r"<\1\2></\1>", html) if is_xhtml else html)
    if tree is None or (root := _body(tree)) is None:
        return Document(flaw=Reason.TOO_NESTED)
    url = normalize_url(response.url) or ""
    meta, layout = Metadata(tree, url, response.headers), PageLayout(root)
    lines = layout.lines
    title = find_title(
        meta.title, meta.first("og:title"), meta.first("og:site_name"), host_of(url), lines
    )
    numbers = _without_repeats(main_lines(layout, title.line), lines, title)
    blocks = Blocks(layout)
    listing = find_listing(PageParts(url, meta, layout, blocks, root, title.line, numbers))
    if listing:
        numbers = sorted({*numbers, *listing.lines})
    text = "\n".join([lines[number].text for number in numbers])
    heading = "" if title.line is None else lines[title.line].text
    byline = Byline(meta, layout, title.line, numbers)
    flaw = find_flaw(title.text, heading, text, lines, tree)
    anchors = [*_anchors(layout, numbers, blocks, listing), *references(tree, meta, bool(listing))]
    redirect = meta.redirect(response.header("Refresh"))
    document = Document(
        title=title.text,
        text=text,
        anchors=distinct_anchors(anchors, meta.base, url),
        headings=tuple(
            Heading(place, int(tag[1]))
            for place, number in enumerate(numbers)
            if (tag := lines[number].box.tag) in HEADINGS
        ),
        language=language_of(text, meta.language() or response.header("Content-Language")),
        author="" if listing else byline.author(),
        published="" if listing else byline.date(),
        canonical=meta.canonical(),
        redirect="" if redirect == url else redirect,
        feeds=meta.feeds(),
        filed=() if listing else _filed(meta, layout, blocks),
        is_listing=listing is not None and flaw is None,
        flaw=flaw,
    )
    return obey(document, meta.all("robots", AGENT))


def _body(tree: LexborHTMLParser) -> LexborNode | None:
    """For a frameset, its frames as links and its <noframes>, which the parser leaves raw."""
    if tree.body is not None and tree.body.tag == "body":
        return tree.body
    frames = "".join(node.html or "" for node in tree.tags("frame"))
    frames = frames.replace("<frame ", "<area ").replace(' src="', ' href="')
    fallback = parse(frames + "".join(node.text() for node in tree.tags("noframes")))
    return fallback.body if fallback else None


def _without_repeats(numbers: list[int], lines: list[Line], title: Title) -> list[int]:
    opening = numbers[:_OPENING_LINES]
    repeats = {n for n in opening if _is_tagline(lines[n], title.site)}
    for number in opening if title.line is None else [*opening, title.line]:
        text = lines[number].text
        if len(text) <= 2 * len(title.text) and same_words(text, title.text):
            repeats.add(number)
    return [n for n in numbers if n not in repeats and not is_cookie_notice(lines[n].text)]


def _is_tagline(line: Line, site: str) -> bool:
    """The site's name and little else."""
    if not site or site not in line.text or len(line.text) > len(site) + _TAGLINE_EXTRA:
        return False
    return line.box.tag in HEADINGS or not line.text.endswith(".")


def _anchors(
    layout: PageLayout, numbers: list[int], blocks: Blocks, listing: Listing | None
) -> Iterator[Anchor]:
    """With their URLs still as the page writes them."""
    starts, offset = {}, 0
    for number in numbers:
        starts[number] = offset
        offset += len(layout.lines[number].text) + 1
    for index, link in enumerate(layout.links):
        block = blocks[link.box]
        if link.followable and (not link.box.hidden or block.in_menu):
            role = block.role_of(link)
            if listing:  # its entries' tags are not its own
                role = listing.roles.get(index, min(role, LinkRole.PLAIN))
            yield Anchor(
                link.href,
                (link.text or link.alt)[:MAX_ANCHOR_TEXT],
                link.title[:MAX_ANCHOR_TEXT],
                starts[link.line] + link.column if link.line in starts else -1,
                role,
                block.key,
            )


def _filed(meta: Metadata, layout: PageLayout, blocks: Blocks) -> tuple[str, ...]:
    stated = map(one_line, meta.all("article:section", "article:tag"))
    linked = (link.text for link in layout.links if blocks[link.box].names_subject(link))
    names = (name for name in (*stated, *linked) if 1 < len(name) <= _MAX_FILING_NAME)
    return tuple(dict.fromkeys(names))[:MAX_FILED]
