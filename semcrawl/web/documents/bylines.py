"""An article's own author and date, as opposed to those of its comments and of other articles.

Each is from the first that has it: meta tags, JSON-LD, marked elements, a line of text, the URL.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice

from selectolax.lexbor import LexborNode

from semcrawl.web.documents.dates import iso_date, written_date
from semcrawl.web.documents.layout import Line, PageLayout
from semcrawl.web.documents.lines import one_line
from semcrawl.web.documents.metadata import Metadata
from semcrawl.web.documents.roles import BoxRole, class_words

_MAX_AUTHOR_LENGTH = 300
_MAX_BYLINE_LENGTH = 160
_MAX_CANDIDATES = 12
_MAX_LINES_OF_COMMENTS = 100  # that nothing but their microdata tells from the main text
_LINES_BEFORE, _LINES_AFTER, _LINES_AT_THE_END = 3, 10, 3  # of the title; after the main text

_AUTHOR_NAMES = (
    *("citation_author", "author", "dc.creator", "dcterms.creator", "article:author"),
    *("parsely-author", "sailthru.author", "byl"),
)
_DATE_NAMES = (
    *("article:published_time", "citation_publication_date", "citation_date", "datepublished"),
    *("dcterms.issued", "dc.date.issued", "dc.date", "dcterms.date", "date", "pubdate"),
    *("og:published_time", "publishdate", "publish-date", "parsely-pub-date", "dcterms.created"),
)
# Microdata, RDFa and microformats
_MARKED_AUTHOR = (
    "[itemprop~=author], [property$=author], [property$=creator], a[rel~=author], .p-author, "
    ".author.vcard"
)
_MARKED_DATE = (
    "[itemprop~=datePublished], [property$=datePublished], [property$=':issued'], "
    "[property='dc:date'], time[pubdate], .dt-published, time.published, abbr.published"
)
_NAME_INSIDE = "[itemprop=name], [property$=name], .fn, .p-name"
_OTHERS_TAGS = frozenset(["article", "aside", "nav", "blockquote", "figure"])
_OTHERS_WORDS = re.compile(r"comment|repl[yi]|review|answer|citation|related|sidebar|recommend")
_PUBLISHED = re.compile(r"\b(?:publi|posted|written|filed|date\b|fecha|veröffentlicht)", re.I)
_UPDATED = re.compile(r"updated|modifi|revi[se]|edited|a[ck]tuali|mis à jour", re.I)
_FIRST_PUBLISHED = re.compile(r"\b(?:publi|posted)", re.I)
# What stands beside a date: a weekday, the time of day, the time that it takes to read.
_BESIDE_A_DATE = re.compile(
    r"\b(?:mon|tue|wed|thu|fri|sat|sun)(?:\w*day)?\b|\d\d?[:.]\d\d(?: ?[ap]m)?(?: [A-Z]{2,4}\b)?"
    r"|\d+[ -]min\w*(?: read)?",
    re.I,
)
_DATE_IN_URL = re.compile(r"/([12]\d{3}/\d\d/\d\d)/[^/]")
_WORD = r"[A-ZÀ-Þ][\w'’.-]*"
_NAME = rf"{_WORD}(?: (?:(?:de|del|van|von|der|da|la|al|bin) )*{_WORD}){{0,3}}"
_NAMES = rf"{_NAME}(?:(?:, {_NAME})*,? (?:and|&|y|et|und|e) {_NAME})?"
_BY = r"(?i:(?:(?:written|posted|words|story|escrito) )?(?:by|por|par|von)|auth?ors?):? ?"
_BYLINE = re.compile(rf"(?:^|[|·•] ?|\d[.,]? (?:[–—-] )?|[ap]m ){_BY}\b({_NAMES})")
_LABEL = re.compile(rf"(?:{_BY}|(?i:(?:date )?(?:published|posted)(?: on)?):?)")
_NAME_AND_DATE = re.compile(rf"({_WORD} {_NAME}) ?[·•] ?\|")
_AROUND_A_NAME = re.compile(r"^[Bb]y | ?[,;|]$")
_AFTER_A_NAME = re.compile(r" (?:Published|Posted|Updated|On|[A-Z][a-z]+day)\b.*")


class Byline:
    def __init__(
        self, meta: Metadata, layout: PageLayout, title: int | None, main: list[int]
    ) -> None:
        """`title` and `main` are the numbers of the title's line and of the main text's."""
        self._meta, self._layout, self._main = meta, layout, main
        self._title = main[0] - 1 if title is None and main else title

    def author(self) -> str:
        stated = chain(map(self._meta.all, _AUTHOR_NAMES), self._meta.stated_authors())
        return next(filter(None, map(_joined, chain(stated, self._shown_authors()))), "")

    def date(self) -> str:
        stated = chain(self._meta.all(*_DATE_NAMES), self._meta.stated_dates())
        in_url = map(iso_date, _DATE_IN_URL.findall(self._meta.url))
        return next(filter(None, chain(map(iso_date, stated), self._shown_dates(), in_url)), "")

    def _shown_authors(self) -> Iterator[list[str]]:
        marked = [node.css_first(_NAME_INSIDE) or node for node in self._own(_MARKED_AUTHOR)]
        yield [name for name in map(_value, marked) if len(name) <= _MAX_BYLINE_LENGTH // 2]
        for line, is_under_title in self._bylines:
            if found := _BYLINE.search(line.text):
                yield [_AFTER_A_NAME.sub("", _before_any_date(line.text, found))]
            elif is_under_title and (found := _NAME_AND_DATE.match(written_date(line.text)[1])):
                yield [found[1]]
            elif {"author", "byline"} & set(_classes(line)) or (
                is_under_title and line.box.tag == "address"
            ):
                yield [line.text] * bool(" " in line.text and re.fullmatch(_NAMES, line.text))

    def _shown_dates(self) -> Iterator[str]:
        for node in self._own(_MARKED_DATE):
            yield iso_date(_value(node)) or iso_date(node.attributes.get("title") or "")
        for line, is_under_title in self._bylines:
            published = _without_any_update(line.text)
            is_marked = line.box.role in (BoxRole.DETAIL, BoxRole.ASIDE) or line.box.tag == "time"
            is_cued = _PUBLISHED.search(published) or _BYLINE.search(published)
            day, rest = written_date(published)
            is_alone = len(re.findall(r"\w\S*", _BESIDE_A_DATE.sub("", rest))) < 3
            if is_cued or (is_under_title and (is_marked or is_alone)):
                yield self._time_in(line, published) or day

    def _time_in(self, line: Line, text: str) -> str:
        """<time> gives the day even where its words don't, as in "yesterday"."""
        times = islice(line.box.node.css("time[datetime]"), _MAX_CANDIDATES)
        shown = (node for node in times if one_line(node.text()) in text)
        return next((iso_date(_value(node)) for node in shown if self._is_own(node)), "")

    @cached_property
    def _bylines(self) -> list[tuple[Line, bool]]:
        """The short lines where one may stand, and whether each is between title and prose."""
        if self._title is None:
            return []
        lines, first = self._layout.lines, self._title + 1
        opening = range(first, min(len(lines), first + _LINES_AFTER))
        prose = next((n for n in opening if len(lines[n].text) > 2 * _MAX_BYLINE_LENGTH), None)
        under = range(first, opening.stop if prose is None else prose)
        ending = reversed(self._main[-_MAX_LINES_OF_COMMENTS:])
        last = next((n for n in ending if self._is_own(lines[n].box.node)), first)
        others = [*range(max(0, first - 1 - _LINES_BEFORE), first - 1)]
        others += range(max(under.stop, last - 1), min(len(lines), last + 1 + _LINES_AT_THE_END))
        return [
            (self._with_label(number), number in under)
            for number in [*under, *others]
            if len(lines[number].text) <= _MAX_BYLINE_LENGTH
            and lines[number].box.tag not in ("td", "th", "dd")
            and self._is_own(lines[number].box.node)
        ]

    def _with_label(self, number: int) -> Line:
        """A line of "Author" or "Published" alone, as in a <dl>, belongs to the one after it."""
        line, label = self._layout.lines[number], self._layout.lines[max(0, number - 1)].text
        return replace(line, text=f"{label} {line.text}") if _LABEL.fullmatch(label) else line

    def _own(self, selector: str) -> list[LexborNode]:
        return list(
            filter(self._is_own, self._layout.boxes[0].node.css(selector)[:_MAX_CANDIDATES])
        )

    def _is_own(self, element: LexborNode) -> bool:
        """Whatever its name, what is around the article is no comment or sidebar."""
        for node in _lineage(element):
            if node.mem_id in self._around_article:
                break
            if _is_of_others(node):
                return False
        return True

    @cached_property
    def _around_article(self) -> set[int]:
        lines = self._layout.lines
        prose = [n for n in self._main if len(lines[n].text) > _MAX_BYLINE_LENGTH] or self._main
        numbers = [n for n in (self._title, *prose[:1]) if n is not None and n >= 0]
        nodes = [self._layout.boxes[0].node, *(lines[number].box.node for number in numbers)]
        return {around.mem_id for node in nodes for around in _lineage(node)}


def _lineage(element: LexborNode) -> Iterator[LexborNode]:
    node: LexborNode | None = element
    while node is not None:
        yield node
        node = node.parent


def _is_of_others(node: LexborNode) -> bool:
    if node.tag in _OTHERS_TAGS:
        return True
    if not (attributes := node.attributes):
        return False
    names = " ".join(attributes.get(key) or "" for key in ("class", "id", "itemprop"))
    kind = (attributes.get("itemtype") or attributes.get("typeof") or "").lower()
    is_article = "article" in kind or "posting" in kind
    return is_article or bool(_OTHERS_WORDS.search(f"{names} {kind}".lower()))


def _classes(line: Line) -> list[str]:
    return class_words(line.box.attributes.get("class") or "")


def _value(node: LexborNode) -> str:
    return one_line(
        node.attributes.get("content") or node.attributes.get("datetime") or node.text()
    )


def _without_any_update(text: str) -> str:
    before, *after = _UPDATED.split(text, 1)
    published = _FIRST_PUBLISHED.search(after[0]) if after else None
    return after[0][published.start() :] if published else before


def _before_any_date(text: str, byline: re.Match[str]) -> str:
    """A month is written like a name: "By Ana Ruiz March 9, 2021"."""
    rest = written_date(text[byline.start(1) :])[1]
    names = re.match(_NAMES, rest)
    return names[0].rstrip(".") if names else ""


def _joined(names: list[str]) -> str:
    people = (_AROUND_A_NAME.sub("", one_line(name)) for name in names if "://" not in name)
    return "; ".join(dict.fromkeys(filter(None, people)))[:_MAX_AUTHOR_LENGTH]
