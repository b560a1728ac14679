"""What the pages read so far say of each URL, for a link model that learns words and places."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from semcrawl.language.embeddings import Vectors
from semcrawl.strategies.examples.judge import Embed, as_page
from semcrawl.strategies.examples.kernels import Part, Row, part
from semcrawl.strategies.examples.traits import shape, url_places, url_wording, words
from semcrawl.strategies.view import SeenPage
from semcrawl.web.urls import target_of, url_words

# Of the anchors, their shapes, the text around them, the URL's words, its place, the linking
# pages, and their titles.
PART_SHARES = (1, 0.3, 0.5, 1, 1, 1, 0.5)
VECTOR_SHARES = (1,)

_MAX_PARENTS = 16
_MAX_ANCHORS = 3
_MAX_ANCHOR_LENGTH = 100
_LINKS_OF_A_FRONT_PAGE = 20
_CONTEXT = 60  # characters on each side
_MAX_DESCRIBED = 10_000  # 6 kB each


@dataclass(slots=True)
class Note:
    parents: tuple[int, ...] = ()
    anchors: tuple[str, ...] = ()
    context: Part = b""  # of the first link to it, as is the next
    source_title: Part = b""
    is_below: bool = False  # in the directory of each page that links to it: a part of that page
    prominence: float = 0  # 1 for a link on a front page that has few: an entry in its contents
    listed_with: int = 0  # the most links of its form that one of them has
    listed_on: int = 0  # that one


class Description(NamedTuple):
    row: Row
    as_page: Row
    anchor: Vectors


_NO_NOTE = Note()


class LinkNotes:
    def __init__(self, embed: Embed) -> None:
        self._embed = embed
        self._notes: dict[int, Note] = {}
        self._descriptions: dict[int, Description] = {}
        self.names: dict[int, str] = {}  # of each page: its title, and the anchors that led to it
        self.found_on: dict[int, list[int]] = {}  # the URLs that each page was first to link to

    def of(self, url_id: int) -> Note:
        return self._notes.get(url_id, _NO_NOTE)

    def add(self, page: SeenPage) -> None:
        for alias in page.aliases:
            if alias in self._notes and page.id not in self._notes:
                self._notes[page.id] = self._notes[alias]
        links = {link.target: link for link in reversed(page.links) if link.target != page.id}
        forms = {target: _form(link.url) for target, link in links.items()}
        alike, title = Counter(forms.values()), part("source", words(page.title[:200]))
        directory = page.url.rpartition("/")[0] + "/"
        has_own_directory = target_of(directory) != "/"
        is_front = (page.via is None and page.example_of is None) or target_of(page.url) == "/"
        prominence = is_front * min(1, _LINKS_OF_A_FRONT_PAGE / (len(links) or 1))
        self.names[page.id] = " ".join([page.title[:_MAX_ANCHOR_LENGTH], *self.of(page.id).anchors])
        found = self.found_on.setdefault(page.id, [])
        for target, link in links.items():
            if (note := self._notes.get(target)) is None:
                context = part("context", words(page.around(link, _CONTEXT)))
                note = self._notes[target] = Note((), (), context, title, True)
                found.append(target)
            if len(note.parents) >= _MAX_PARENTS or page.id in note.parents:
                continue
            anchor = (link.text or link.title)[:_MAX_ANCHOR_LENGTH]
            if anchor and anchor not in note.anchors and len(note.anchors) < _MAX_ANCHORS:
                note.anchors += (anchor,)
            note.parents += (page.id,)
            note.is_below &= has_own_directory and link.url.startswith(directory)
            note.prominence = max(note.prominence, prominence)
            if alike[forms[target]] > note.listed_with:
                note.listed_with, note.listed_on = alike[forms[target]], page.id
            self._descriptions.pop(target, None)

    def describe(self, url_id: int, url: str, title: str = "") -> Description:
        """The title stands in for the anchors of a page that nothing links to."""
        if (known := self._descriptions.get(url_id)) is not None:
            return known
        if len(self._descriptions) >= _MAX_DESCRIBED:
            self._descriptions.clear()
        note = self.of(url_id)
        text, wording = " ".join(note.anchors) or title, part("url", url_wording(url))
        vector = self._embed(f"{text} {url_words(url)[:_MAX_ANCHOR_LENGTH]}")
        parts = [
            part("anchor", words(text)),
            part("shape", (shape(anchor)[:8] for anchor in note.anchors)),
            note.context,
            wording,
            part("place", url_places(url)),
            part("parent", map(str, note.parents)),
            note.source_title,
        ]
        description = self._descriptions[url_id] = Description(
            Row(parts, vector[None]), as_page(text, wording, vector), self._embed(text)
        )
        return description


def _form(url: str) -> str:
    """The entries of a list mostly share their top directory, unless that is a user's own."""
    top, slash, _ = target_of(url)[1:200].partition("/")
    return top if slash and len(top) > 2 and top[0].isalpha() else shape(top.lower())[:1]
