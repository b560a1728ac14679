"""The immutable records that pass between packages."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import NamedTuple


class Reason(StrEnum):
    """Why a URL was skipped, failed, or is kept out of the results. Crawl folders store these."""

    # Never requested
    ROBOTS = "robots-forbidden"
    ROBOTS_UNREACHABLE = "robots-unreachable"
    TDM_RESERVED = "tdm-reserved"  # or requested, if only the answer says so
    PRIVATE_ADDRESS = "private-address"
    FILTERED = "filtered"
    TOO_DEEP = "too-deep"
    TUNNEL_TOO_LONG = "tunnel-too-long"
    TRAP = "trap"
    NOT_A_DOCUMENT = "not-a-document"
    NOT_ARCHIVED = "not-archived"
    # No usable answer
    DNS = "dns-error"
    CONNECTION = "connection-error"
    CERTIFICATE = "certificate-error"
    PROXY = "proxy-error"
    TIMEOUT = "timeout"
    TOO_LARGE = "too-large"
    BAD_RESPONSE = "bad-response"
    BAD_REDIRECT = "bad-redirect"
    REDIRECT_LOOP = "redirect-loop"
    NOT_FOUND = "not-found"
    HTTP_ERROR = "http-error"
    RATE_LIMITED = "rate-limited"
    BLOCKED = "blocked"
    WORKER_FAILED = "worker-failed"
    # Answered, but no page to judge
    UNSUPPORTED_TYPE = "unsupported-type"
    UNREADABLE = "unreadable"
    TOO_NESTED = "too-nested"
    BOT_CHALLENGE = "bot-challenge"
    CONSENT_WALL = "consent-wall"
    SOFT_NOT_FOUND = "soft-not-found"
    NEEDS_JAVASCRIPT = "needs-javascript"
    EMPTY = "empty"
    OTHER_LANGUAGE = "other-language"
    NOINDEX = "noindex"
    LISTING = "listing"
    DUPLICATE = "duplicate"
    VANISHED = "vanished"


def is_local(url: str) -> bool:
    """Whether it names one of the user's own documents, which no crawl ever requests."""
    return url.startswith("file:")


@dataclass(frozen=True, slots=True)
class Request:
    """One GET, for one hop."""

    url: str
    allow_private: bool = False
    headers: tuple[tuple[str, str], ...] = ()


class LanguageData(NamedTuple):
    """What is at hand for reading a language other than English."""

    model: bool = False  # the multilingual one
    recognizer: str = ""  # the name of a model of spaCy's


@dataclass(frozen=True, slots=True)
class Response:
    """The answer to one Request. The body is free of transfer and content codings."""

    url: str
    status: int
    headers: tuple[tuple[str, str], ...]
    body: bytes
    fetched_at: float  # seconds since the epoch
    is_wanted: bool = False  # analysis gives its mentions, however low its score
    languages: Mapping[str, LanguageData] | None = None  # that analysis reads; None for any
    is_article: bool = False  # by the user's mark, though it may look like a listing

    def header(self, name: str) -> str:
        """The first header of this name, or an empty string."""
        return next((value for key, value in self.headers if key.lower() == name.lower()), "")


class LinkRole(IntEnum):
    """What a link is there for. Of a page's links to one URL, the later member tells most."""

    MENU = 0
    PLAIN = 1
    TAG = 2  # to where the page is filed: its section, a tag, its author
    ENTRY = 3  # one of the pages that a listing lists
    PAGINATION = 4  # to another page of the same listing


class Anchor(NamedTuple):
    """A link as a document gives it. A tuple, since a page has hundreds."""

    url: str  # absolute and normalised
    text: str
    title: str = ""
    start: int = -1  # where `text` starts in the main text; -1 for a link outside it
    role: LinkRole = LinkRole.PLAIN
    block: int = 0  # its place in the site's template: a hash of the elements around it


class Heading(NamedTuple):
    line: int  # of the main text, from 0
    level: int  # 1 is the highest


@dataclass(frozen=True, slots=True)
class Document:
    """What a response says, before any topic is applied."""

    title: str = ""  # without the site's name
    is_untitled: bool = False  # its file's name stands in for a title
    text: str = ""  # the main text, one block to a line, without the title
    anchors: tuple[Anchor, ...] = ()  # links that may be followed, in document order
    headings: tuple[Heading, ...] = ()
    media_type: str = "text/html"
    language: str = ""  # a primary subtag such as "en"; empty when unknown
    author: str = ""
    published: str = ""  # an ISO 8601 date
    canonical: str = ""
    redirect: str = ""  # the target of a meta refresh
    feeds: tuple[str, ...] = ()  # feeds and sitemaps that the document points to
    filed: tuple[str, ...] = ()  # the sections and tags that the page says it is under
    is_feed: bool = False  # a sitemap or feed: it has links and is no page
    is_listing: bool = False  # a page of a section, a tag, an author or an archive
    is_cut: bool = False  # it went on past a reader's limit
    flaw: Reason | None = None  # why it must not be judged; its anchors still count


class Mention(NamedTuple):
    """A concept named in a page. Offsets count characters of `Page.text`."""

    start: int
    end: int
    concept: str  # an IRI
    method: str
    sense: str  # a WordNet sense key, or ""
    negated: bool
    sentence_start: int
    sentence_end: int
    confidence: float | None = None  # that it means the concept; unknown in a folder of format 1


def by_sentence(mentions: Iterable[Mention]) -> dict[tuple[int, int], list[Mention]]:
    """Of mentions that are in order.

    In an endless sentence each has a stretch of its own, but here it joins one that holds it.
    """
    groups: dict[tuple[int, int], list[Mention]] = {}
    span = (0, 0)
    for mention in mentions:
        if mention.end > span[1]:
            span = mention.sentence_start, mention.sentence_end
        groups.setdefault(span, []).append(mention)
    return groups


@dataclass(frozen=True)
class Annotation:
    """A mention as users get it."""

    start: int
    end: int
    text: str
    concept: str
    label: str
    method: str
    sense: str
    negated: bool
    confidence: float | None = None


@dataclass(frozen=True)
class Subject:
    """A concept that a whole text is about."""

    concept: str
    label: str
    score: float  # from 0 to 1


@dataclass(frozen=True)
class Claim:
    """A fact that a text states or denies, as users get it."""

    subject: str  # this and the next two are IRIs
    property: str
    object: str
    confidence: float
    evidence: str


def annotation_of(mention: Mention, text: str, label: str) -> Annotation:
    start, end, concept, method, sense, negated, _, _, confidence = mention
    words = " ".join(text[start:end].split())
    return Annotation(start, end, words, concept, label, method, sense, bool(negated), confidence)


class EntityKind(StrEnum):
    PERSON = "person"
    ORGANIZATION = "organization"
    PLACE = "place"
    COUNTRY = "country"
    DATE = "date"


class Entity(NamedTuple):
    """A person, organisation, place or date named in a page."""

    start: int
    end: int
    kind: EntityKind
    key: str  # the same on every page: "marie-curie", a country's "BR", a date's "2019-05"
    name: str
    concept: str  # the IRI of a country that the ontology has as a concept, or ""
    negated: bool
    sentence_start: int
    sentence_end: int


LINK_VECTOR_SIZE = 384
LINK_VECTOR_SCALE = 500  # a unit vector times this, rounded to signed bytes


class Link(NamedTuple):
    """A link, with what its page says about the target. Matches run from 0 to 1."""

    url: str
    text: str
    in_main_text: bool
    anchor_match: float  # how well the anchor names a concept
    target_match: float  # the same for the title attribute and the URL's words
    context_match: float  # concepts in the text around it
    block_match: float  # concepts in its paragraph, list or table
    position: float  # how far down the main text it is
    gloss_match: float  # of WordNet's glosses of its words; negative if they are on other things
    topic_similarity: float  # of its words to the topic by embedding, in standard deviations
    nearness: float  # of its words to the nearest concepts' names
    vector: bytes  # its words' embedding; empty without the model, or for a hopeless link
    title: str = ""
    start: int = -1  # this and the next two are as in Anchor
    role: LinkRole = LinkRole.PLAIN
    block: int = 0
    adjacent_similarity: float = 0  # `topic_similarity` of the links around it in the main text
    commonness: float = 0  # how near its words are to everyday nouns that are off the topic
    is_place: bool = False  # by NER, and no concept


EVIDENCE_VECTOR_SIZE = 768
EVIDENCE_VECTOR_SCALE = 400


class PageEvidence(NamedTuple):
    """What the verdict needs to know of a page. It depends on the page and the topic alone."""

    entry_odds: float  # the log-odds that it is relevant, weighed as a reference work's entry
    prose_odds: float  # the same, weighed as any other prose
    is_entry: bool  # which of the two it looks like
    veto: bool  # only its own mark can make it relevant
    is_final: bool  # only marks can move it
    site: str
    vector: bytes  # embeddings of its words and of its lead, as signed bytes
    signs: dict[str, float]  # its names, where it is filed, and the branches that it mentions
    words: bytes = b""  # its most frequent, packed by topic.scoring.themes

    @property
    def odds(self) -> float:
        return self.entry_odds if self.is_entry else self.prose_odds


class VerdictChange(NamedTuple):
    id: int  # the page's
    old_score: float
    score: float
    was_relevant: bool
    relevant: bool

    @property
    def is_flip(self) -> bool:
        return self.relevant != self.was_relevant


@dataclass(frozen=True, slots=True)
class Page:
    """A response as a topic sees it. `document.text` is dropped in favour of `text`."""

    url: str
    document: Document
    text: str = ""  # the title, a line break, and the main text
    flaw: Reason | None = None
    score: float = 0.0
    relevant: bool = False
    about: tuple[tuple[str, float], ...] = ()  # main concepts, with their share of the evidence
    mentions: tuple[Mention, ...] = ()  # stored for a relevant page only, as are entities
    entities: tuple[Entity, ...] = ()
    links: tuple[Link, ...] = ()
    structured_data: str = ""  # what the page states about itself, as N-Triples
    evidence: PageEvidence | None = None  # of a page that can be a result
    is_in_full: bool = False  # it looked promising enough to be given its mentions and entities

    @property
    def lacks_mentions(self) -> bool:
        """Whether a crawl has found it relevant where analysis saw no promise."""
        return self.relevant and not self.is_in_full
