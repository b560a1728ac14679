"""HTML to a Document."""

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from semcrawl.records import Anchor, Document, Reason
from semcrawl.web.documents.layout import Layout
from semcrawl.web.documents.lines import one_line
from semcrawl.web.documents.main_text import main_lines
from semcrawl.web.documents.nesting import safe_to_parse
from semcrawl.web.urls import normalize_url


def read_page(html: str, url: str) -> Document:
    safe = safe_to_parse(html)
    if safe is None:
        return Document(flaw=Reason.TOO_NESTED)
    tree = LexborHTMLParser(safe, options=LexborDocumentOptions.WO_EVENTS)
    layout = Layout(tree.body or tree.root)
    node = tree.css_first("h1") or tree.css_first("title")
    title = one_line(node.text()) if node else ""
    starts, texts, offset = {}, [], 0
    for number in main_lines(layout, None):
        if (text := layout.lines[number].text) != title:
            starts[number] = offset
            texts.append(text)
            offset += len(text) + 1
    anchors: dict[str, Anchor] = {}
    for link in layout.links:
        if link.followable and (target := normalize_url(link.href, url)) and target != url:
            start = starts[link.line] + link.column if link.line in starts else -1
            if target not in anchors or anchors[target].start < 0 <= start:
                anchors[target] = Anchor(target, link.text or link.alt, link.title, start)
    return Document(title, "\n".join(texts), tuple(anchors.values()))
