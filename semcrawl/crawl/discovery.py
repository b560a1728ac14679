"""Finds seeds for a crawl that was given none: the ontology's links to pages, then a search."""

import logging
import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from pyoxigraph import RdfFormat, parse

from semcrawl.crawl.fetch.fetcher import Fetcher
from semcrawl.errors import InputError
from semcrawl.ontology.statements import Statements
from semcrawl.ontology.terms import split_iri
from semcrawl.records import Request, Response
from semcrawl.settings import Settings
from semcrawl.storage.lead import Lead, LinkEvidence
from semcrawl.topic.compile.cache import CompiledTopic
from semcrawl.topic.lexicon import Case, Method, Term
from semcrawl.topic.scoring.relevance import importance
from semcrawl.topic.topic import Topic
from semcrawl.vocabulary import OWL
from semcrawl.web.seeds.search import (
    MediaWiki,
    SearchError,
    Searxng,
    article_url,
    plain_query,
    wikipedia,
)
from semcrawl.web.traps import skip_reason
from semcrawl.web.urls import host_of, normalize_url, origin_of

MAX_LINKS = 20
# To do without Wikipedia's search. A few stray links in a large ontology tell little of it.
ENOUGH_LINKS = 10
ENOUGH_LINKED = 0.05  # as a share of the concepts
MAX_QUERIES = 5
RESULTS_PER_QUERY = 4
RESULTS_OF_A_SOLE_QUERY = 10

_MAX_COMPARED = 2000
# Properties are known by their local names, which covers FOAF, schema.org and home-made ones.
_NAMES_A_PAGE = re.compile(r".*(url|page|website|link|isPrimaryTopicOf|subjectOf)", re.IGNORECASE)
_MAY_NAME_A_PAGE = re.compile(
    r".*(seeAlso|xref|source|references?|citation|wikipedia|comment|note|definition|description)"
    r"|IAO_000011[59]",
    re.IGNORECASE,
)
_NO_LINK = re.compile(r"seedURL|annotatedSource|(change|editorial|history)Note|.*(image|logo).*")
_SAME_AS = ("https://schema.org/sameAs", "http://schema.org/sameAs")
_URL = re.compile(r"""https?://[^\s<>"|\]\[]+""", re.IGNORECASE)
_ARTICLE = re.compile(
    r"https?://(?:www\.)?(?:([a-z]{2,3})\.)?(?:m\.)?(?:wikipedia\.org/wiki|dbpedia\.org/resource"
    r"|dbpedia\.org/page)/(?!(?:File|Image|Special|User|Talk):)([^?#]+)"
)
_ARTICLE_XREF = re.compile(r"wikipedia(?:[._]([a-z]{2,3}))?:(?! ?https?:)(\S[^#]{0,200})", re.I)
_IDENTIFIER = re.compile(
    r"https?://(?:www\.)?(?:purl\.|w3id\.org|orcid\.org|identifiers\.org|wikidata\.org|schema\.org"
    r"|w3\.org/(?:\d{4}|ns)/|xmlns\.com|dbpedia\.org|id\.|vocab\.|sws\.geonames\.org"
    r"|creativecommons\.org|github\.com/.*/(?:issues|pull)/)"
    r"|.*\.(?:owl|rdfs?|ttl|obo|n3|nt|jsonld|owx|ofn|omn)(?:$|[#/?])"
)

log = logging.getLogger(__name__)


class SeedPlan(NamedTuple):
    """What an ontology offers in place of seeds. Making one uses no network."""

    links: list[str]
    queries: list[str]
    language: str
    has_enough_links: bool


def discover_seeds(settings: Settings, compiled: CompiledTopic, fetcher: Fetcher) -> list[str]:
    def is_wanted(url: str) -> bool:
        """The user didn't choose these seeds, so the filters hold as for any link."""
        return not fetcher.scope.refusal(Lead(0, url, 0, 0, 0, 0, 0, False, LinkEvidence(), b""))

    if not settings.ontology:
        return _seeds_for_query(settings, fetcher, is_wanted)
    name = Path(settings.ontology).name
    plan = plan_seeds(compiled, compiled.load(), is_wanted)
    if query := plain_query(settings.query):
        plan = plan._replace(queries=[query, *plan.queries], has_enough_links=False)
    seeds = list(plan.links)
    if seeds:
        hosts = ", ".join(dict.fromkeys(map(host_of, seeds)))
        log.info("%s has no seed URL, so the crawl starts from its links to %s.", name, hosts)
    if plan.has_enough_links and not settings.search:
        return seeds
    try:
        for url in _search(settings, plan, fetcher, is_wanted):
            seeds.append(url)  # one by one, so that a late failure loses none
    except SearchError as error:
        if not seeds:
            raise InputError(
                f"There is nowhere to start: {name} has no seed URL and no usable link to a page. "
                f"{error} Give a page with --seed URL or --seeds FILE, or add the annotation "
                '"seed URL" in Protégé.'
            ) from error
        log.warning("%s Going on with the seeds found so far.", error)
    log.info("Seeds found: %d.", len(seeds))
    return seeds


def _seeds_for_query(
    settings: Settings, fetcher: Fetcher, is_wanted: Callable[[str], bool]
) -> list[str]:
    plan = SeedPlan([], [plain_query(settings.query)], "en", False)
    try:
        seeds = list(_search(settings, plan, fetcher, is_wanted, RESULTS_OF_A_SOLE_QUERY))
    except SearchError as error:
        raise InputError(
            f"There is nowhere to start. {error} Give a page with --seed URL or --examples FILE."
        ) from None
    log.info("Seeds found: %d.", len(seeds))
    return seeds


def plan_seeds(
    compiled: CompiledTopic, topic: Topic, is_wanted: Callable[[str], bool] = bool
) -> SeedPlan:
    language, names = _best_names(topic)
    sizes = Counter(ancestor for node in topic.nodes for ancestor in node.lineage)
    worth = {
        node: _worth(topic, node, sizes[node], names.get(node))
        for node in range(len(topic.nodes))
        if importance(topic, node)
    }
    reader = _OntologyLinks(compiled, topic)
    links = {n: list(filter(is_wanted, reader.pages(topic.nodes[n].iri))) for n in worth}
    linked = islice(_spread(topic, {n: worth[n] for n in worth if links[n]}), 5 * MAX_LINKS)
    in_turns = chain.from_iterable(zip_longest(*(links[node] for node in linked)))
    own = [] if compiled.roots else filter(is_wanted, reader.pages(compiled.iri, is_header=True))
    telling = islice(_spread(topic, {n: worth[n] for n in worth if n in names}), 3 * MAX_QUERIES)
    urls = list(dict.fromkeys(filter(None, chain(in_turns, own))))[:MAX_LINKS]
    linked_share = sum(map(bool, links.values())) / len(links)
    return SeedPlan(
        urls,
        list(dict.fromkeys(_query(topic, node, names) for node in telling))[:MAX_QUERIES],
        language,
        len(urls) >= ENOUGH_LINKS and linked_share >= ENOUGH_LINKED,
    )


def _best_names(topic: Topic) -> tuple[str, dict[int, Term]]:
    """The language to search in, English unless few concepts have it, and a name for each."""
    english = _by_node(chain.from_iterable(topic.english.phrases.values()))
    others = [
        (language, _by_node(terms))
        for language, terms in topic.foreign_terms.items()
        if language in topic.languages and re.fullmatch("[a-z]{2,3}", language)
    ]
    language, names = max(others, key=lambda other: len(other[1]), default=("en", english))
    return (
        (language, names)
        if len(names) > 2 * len(english.keys() - topic.glosses)
        else ("en", english)
    )


def _by_node(terms: Iterable[Term]) -> dict[int, Term]:
    listed = [t for t in terms if t.method in (Method.LABEL, Method.SYNONYM)]
    listed.sort(key=lambda term: (term.method is not Method.LABEL, -term.weight))
    return {term.node: term for term in reversed(listed) if plain_query(term.spelling)}


def _worth(topic: Topic, node: int, branch_size: int, name: Term | None) -> float:
    """A concept tells most when it heads a branch, under a short, known name with one meaning."""
    worth = importance(topic, node) * math.log(2 + branch_size)
    if set(topic.required) & set(topic.nodes[node].lineage):
        worth *= 2
    if name is None:
        return worth / 4
    clarity = 0.2 + 0.6 * name.ambiguity.prior if name.ambiguity else 1.0
    brevity = min(1.0, 3 / len(name.spelling.split()))
    return (
        worth * clarity * brevity * (0.3 if name.case is Case.EXACT else 1 if name.sense else 0.6)
    )


def _spread(topic: Topic, worth: dict[int, float]) -> Iterator[int]:
    """The worthiest first, except that each one chosen holds back its relatives."""
    left = sorted(worth, key=lambda node: -worth[node])[:_MAX_COMPARED]
    crowding: dict[int, float] = defaultdict(float)
    while left:
        best = max(
            left, key=lambda n: worth[n] / (1 + sum(crowding[a] for a in topic.nodes[n].lineage))
        )
        left.remove(best)
        for ancestor in topic.nodes[best].lineage:
            crowding[ancestor] += 2 * topic.nodes[ancestor].specificity
        yield best


def _query(topic: Topic, node: int, names: dict[int, Term]) -> str:
    """A name with other meanings is searched for together with its parent's."""
    name = names[node]
    is_unclear = name.case is Case.EXACT or (name.ambiguity and name.ambiguity.prior < 0.8)
    above = [names[a].spelling for a in topic.nodes[node].lineage[1:] if a in names]
    words = plain_query(" ".join([name.spelling, *(above[:1] if is_unclear else ())])).split()
    return " ".join({word.lower(): word for word in words}.values())


class _OntologyLinks:
    """The web pages that an ontology's annotations point to, as opposed to other RDF things."""

    def __init__(self, compiled: CompiledTopic, topic: Topic) -> None:
        quads = parse(path=compiled.ontology, format=RdfFormat.TURTLE, lenient=True)
        self._statements = statements = Statements(quad.triple for quad in quads)
        self._languages = {"en", *topic.languages}
        self._namespaces = {split_iri(row[0])[0] for row in compiled.tree()}
        self._axioms: dict[str, list[str]] = defaultdict(list)
        for axiom, concept in statements.pairs(OWL + "annotatedSource"):
            self._axioms[concept].append(axiom)
        self._found: dict[str, list[tuple[int, str]]] = defaultdict(list)
        for predicate in sorted(statements.predicates()):
            if not _NO_LINK.fullmatch(name := split_iri(predicate)[1]):
                is_sure = bool(_NAMES_A_PAGE.fullmatch(name))
                is_likely = bool(_MAY_NAME_A_PAGE.fullmatch(name)) or predicate in _SAME_AS
                self._read(predicate, is_sure, is_likely)

    def pages(self, iri: str, *, is_header: bool = False) -> list[str]:
        """The best first. What a header's prose links to is about the ontology, not the topic."""
        found = [link for node in (iri, *self._axioms[iri]) for link in self._found.get(node, ())]
        return list(dict.fromkeys(url for rank, url in sorted(found) if rank < 3 or not is_header))

    def _read(self, predicate: str, is_sure: bool, is_likely: bool) -> None:
        for node in self._statements.subjects(predicate):
            for value in self._statements.values(node, predicate):
                if (xref := _ARTICLE_XREF.fullmatch(value)) and predicate.lower().endswith("xref"):
                    self._add_article(node, xref)
                for url in map(_trimmed, _URL.findall(value.replace("\\:", ":"))):
                    if article := _ARTICLE.match(url):
                        self._add_article(node, article)
                    elif is_sure or (is_likely and not self._is_identifier(url)):
                        is_alone = " " not in value
                        self._add(node, 0 if is_sure else 2 if is_alone else 3, normalize_url(url))

    def _add_article(self, node: str, found: re.Match[str]) -> None:
        if (language := (found[1] or "en").lower()) in self._languages:
            title = unquote(found[2])
            if "\ufffd" not in title:  # else it was escaped in an old encoding
                self._add(node, 1, article_url(wikipedia(language), title[0].upper() + title[1:]))

    def _add(self, node: str, rank: int, url: str | None) -> None:
        if url and not skip_reason(url):
            self._found[node].append((rank, url))

    def _is_identifier(self, url: str) -> bool:
        is_ours = split_iri(url)[0] in self._namespaces and not url.endswith((".html", ".htm"))
        return is_ours or bool(_IDENTIFIER.match(url))


def _trimmed(url: str) -> str:
    """Without the punctuation of the sentence around it."""
    url = url.rstrip(".,;:'")
    surplus = url.count(")") - url.count("(")
    return url.rsplit(")", surplus)[0].rstrip(".,;") if surplus > 0 else url


def _search(
    settings: Settings,
    plan: SeedPlan,
    fetcher: Fetcher,
    is_wanted: Callable[[str], bool],
    most: int = RESULTS_PER_QUERY,
) -> Iterator[str]:
    address = settings.search or wikipedia(plan.language)
    origin, host = origin_of(address), host_of(address)
    if not plan.queries:
        raise SearchError("No concept has a label to search for.")
    if not settings.search and not is_wanted(f"{address}/wiki/"):
        raise SearchError(f"The host and URL filters rule out {host}, so it was not searched.")

    def get(url: str) -> Response:
        is_named = bool(settings.search) and host_of(url) == host
        return _get(fetcher, Request(url, is_named or fetcher.scope.allows_private(url)))

    kind = Searxng if settings.search else MediaWiki
    service = kind(address, get, lambda seconds: fetcher.politeness.rest(origin, seconds))
    seen, results = set(plan.links), 0
    for query in plan.queries:
        log.info('Looking for seeds: asking %s for "%s".', service.name, query)
        found = service.results(query, plan.language)
        for url in islice((u for u in found if u not in seen and is_wanted(u)), most):
            seen.add(url)
            results += 1
            yield url
    if not results:
        asked = ", ".join(f'"{query}"' for query in plan.queries)
        raise SearchError(f"{service.name} found no page that the crawl may use for {asked}.")


def _get(fetcher: Fetcher, request: Request) -> Response:
    """A search API is made for programs, so robots.txt isn't asked."""
    fetcher.wait_for_turn(request.url)
    try:
        return fetcher.transport.get(request)
    finally:
        fetcher.politeness.release(origin_of(request.url))
