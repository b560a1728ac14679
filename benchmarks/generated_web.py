"""A web of ten million pages on 1,000 loopback hosts, worked out from a seed. Linux only.

A page is one of 2,000 short articles, a sentence of its own, and 20 links. A fifth of the
articles are on the topic of health.owl, and they make up 5% to 30% of a host's pages.
"""

import asyncio
import multiprocessing
import random
import resource
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

from semcrawl.ontology.loading import load_ontology
from semcrawl.ontology.locating import find_ontology

ONTOLOGY = "health.owl"
HOSTS, PAGES_OF_A_HOST = 1000, 10_000
ARTICLES, ON_TOPIC = 2000, 400
OWN_LINKS, OUTWARD_LINKS, MENU_LINKS = 10, 4, 6
VAGUE_ANCHOR = "read more"
TELLING_ONE_IN = 6  # anchors gives its target's title

_SEED = 1
_NAMES = "Maria Peter Amina John Helen David Sofia Robert Grace Daniel Laura Samuel"
_SURNAMES = "Silva Okafor Jensen Miller Tanaka Garcia Novak Brown Rossi Clarke Weber Lopez"
_CITIES = "Lagos Lima Mumbai Nairobi Manila Madrid Cairo Sydney Toronto Jakarta Berlin Dhaka"
_PASTIMES = (
    "railway violin pottery football chess bridge lighthouse theatre sailing cathedral tram "
    "opera castle bicycle canal painting library harbour carpet clock"
)
_OCCASIONS = "museum festival club history society workshop tour exhibition archive contest"
_ON_TOPIC = (
    "{Disease} is a disease that doctors see in patients of every age. Common symptoms of "
    "{disease} include {symptom} and {other_symptom}. In {year}, hospitals in {country} reported "
    "many cases of {disease}. {person} of the University of {city} has studied {disease} and "
    "{other_disease}. {Disease} is treated with {treatment}. No cases of {other_disease} were "
    "found in {city}."
)
_OFF_TOPIC = (
    "The {pastime} {occasion} of {city} opens its doors every summer. It was founded in {year} by "
    "{person}, who had travelled widely in {country}. Visitors can walk through the old halls and "
    "watch the members at work. Tickets are sold at the gate, and children come in free. A shop "
    "beside the station sells books and postcards about the {pastime}."
)


class Article(NamedTuple):
    title: str
    text: str


class Link(NamedTuple):
    page: int
    article: int | None  # whose title is the anchor; None for a vague one


def write_articles() -> list[Article]:
    concepts = load_ontology(find_ontology(ONTOLOGY)).concepts
    parents = {parent for concept in concepts.values() for parent in concept.parents}

    def is_under(iri: str, label: str) -> bool:
        return iri in concepts and (
            concepts[iri].label == label or any(is_under(p, label) for p in concepts[iri].parents)
        )

    def kinds(label: str) -> list[str]:
        return sorted(c.label for iri, c in concepts.items() if is_under(iri, label))

    branches = {concepts[iri].label for iri in parents if iri in concepts} - {"dengue"}
    diseases, symptoms, treatments, countries = (
        [kind for kind in kinds(label) if kind not in branches]
        for label in ("disease", "symptom", "treatment", "country")
    )
    pick, articles = random.Random(_SEED).choice, []
    for number in range(ARTICLES):
        disease = diseases[number % len(diseases)]
        words = {
            "disease": disease,
            "Disease": disease[0].upper() + disease[1:],
            "other_disease": pick(diseases),
            "symptom": pick(symptoms),
            "other_symptom": pick(symptoms),
            "treatment": pick(treatments),
            "country": pick(countries),
            "year": pick(range(1990, 2025)),
            "person": f"{pick(_NAMES.split())} {pick(_SURNAMES.split())}",
            "city": pick(_CITIES.split()),
            "pastime": pick(_PASTIMES.split()),
            "occasion": pick(_OCCASIONS.split()),
        }
        title, text = (
            ("{Disease} in {country}", _ON_TOPIC)
            if number < ON_TOPIC
            else ("The {pastime} {occasion} of {city}", _OFF_TOPIC)
        )
        articles.append(Article(title.format_map(words), text.format_map(words)))
    return articles


def _scrambled(number: int) -> int:
    """SplitMix64's output function."""
    number = (number + _SEED) * 0x9E3779B97F4A7C15 % 2**64
    number = (number ^ number >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    number = (number ^ number >> 27) * 0x94D049BB133111EB % 2**64
    return number ^ number >> 31


def article_of(page: int) -> int:
    rest, percentile = divmod(_scrambled(page), 100)
    is_on_topic = percentile < 5 + page % HOSTS % 26
    return rest % ON_TOPIC if is_on_topic else ON_TOPIC + rest % (ARTICLES - ON_TOPIC)


def links_of(page: int) -> list[Link]:
    """Those of the text, and then the menu's, which are the same all over a host."""
    links, host = [], page % HOSTS
    for place in range(OWN_LINKS + OUTWARD_LINKS):
        rest, is_vague = divmod(_scrambled((page + 1) << 32 | place), TELLING_ONE_IN)
        target = rest % (HOSTS * PAGES_OF_A_HOST)
        if place < OWN_LINKS:
            target += host - target % HOSTS
        links.append(Link(target, None if is_vague else article_of(target)))
    menu = range(host, MENU_LINKS * HOSTS, HOSTS)
    return links + [Link(target, article_of(target)) for target in menu]


def own_sentence(page: int) -> str:
    """With enough words of its own that the page is no near-duplicate of its article's others."""
    return f"This is leaflet {page}, from box B{page} on shelf S{page} in room R{page}."


_ADDRESSES = [f"127.4.{host // 250}.{host % 250 + 1}" for host in range(HOSTS)]


def url_of(page: int, port: int) -> str:
    return f"http://{_ADDRESSES[page % HOSTS]}:{port}/leaflets/{page}"


def page_at(url: str) -> int:
    return int(url.rpartition("/")[2])


def html(articles: list[Article], article: int, page: int, links: list[Link], port: int) -> bytes:
    anchors = [
        f'<a href="{url_of(target, port)}">'
        f"{VAGUE_ANCHOR if titled is None else articles[titled].title}</a>"
        for target, titled in links
    ]
    title, text = articles[article]
    return (
        f'<!doctype html><html lang="en"><title>{title}</title>'
        f'<meta property="article:published_time" content="{2000 + article % 25}-03-01">'
        f"<nav>{' '.join(anchors[-MENU_LINKS:])}</nav>"
        f"<main><p>{text}</p><p>{own_sentence(page)}</p></main>"
        f"<aside>{' '.join(anchors[:-MENU_LINKS])}</aside></html>"
    ).encode()


class Log(NamedTuple):
    """When each request arrived, robots.txt included, by the clock of `time.monotonic`."""

    by_host: dict[str, list[float]]

    @property
    def times(self) -> list[float]:
        return sorted(moment for times in self.by_host.values() for moment in times)

    @property
    def longest_silence(self) -> float:
        return max(_gaps(self.times))

    @property
    def least_gap_at_a_host(self) -> float:
        return min(gap for times in self.by_host.values() for gap in _gaps(times))


def _gaps(times: list[float]) -> list[float]:
    return [later - earlier for earlier, later in zip(times, times[1:], strict=False)]


class Web:
    """The handle of a server that runs in a process of its own."""

    def __init__(self, server: Connection) -> None:
        self._server = server
        self.port: int = server.recv()

    @property
    def seeds(self) -> list[str]:
        """A page on the topic from each host."""
        pages = (range(host, HOSTS * PAGES_OF_A_HOST, HOSTS) for host in range(HOSTS))
        firsts = (next(page for page in own if article_of(page) < ON_TOPIC) for own in pages)
        return [url_of(page, self.port) for page in firsts]

    def take_log(self) -> Log:
        """The requests since the last call."""
        self._server.send(None)
        return Log(self._server.recv())


@contextmanager
def serving(latency: float = 0.0, port: int = 0, padding: int = 0) -> Iterator[Web]:
    """`padding` is the bytes of a script that makes each page as heavy as a real one."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(theirs, latency, port, padding), daemon=True)
    process.start()
    theirs.close()
    try:
        yield Web(ours)
    finally:
        process.kill()
        process.join()


def _serve(parent: Connection, latency: float, port: int, padding: int) -> None:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    loop, articles = asyncio.new_event_loop(), write_articles()
    log: dict[str, list[float]] = defaultdict(list)
    script = _script(padding)

    class Conversation(asyncio.Protocol):
        def connection_made(self, transport: Any) -> None:
            self.transport, self.received = transport, b""
            self.host = transport.get_extra_info("sockname")[0]

        def data_received(self, data: bytes) -> None:
            self.received += data
            if self.received.endswith(b"\r\n\r\n"):
                log[self.host].append(time.monotonic())
                answer, self.received = _answer(articles, self.received, port, script), b""
                if latency:
                    loop.call_later(latency, self.transport.write, answer)
                else:
                    self.transport.write(answer)

    def hand_over_log() -> None:
        try:
            parent.recv()
        except EOFError:
            loop.stop()
        else:
            parent.send(dict(log))
            log.clear()

    for address in _ADDRESSES:
        server = loop.run_until_complete(loop.create_server(Conversation, address, port))
        port = server.sockets[0].getsockname()[1]
    parent.send(port)
    loop.add_reader(parent.fileno(), hand_over_log)
    loop.run_forever()


def _script(size: int) -> bytes:
    """It compresses to about a quarter, as real markup does."""
    chance = random.Random(_SEED)
    names = [f"{word}{n}" for word in _PASTIMES.split() for n in range(5)]
    lines = (f"window.{chance.choice(names)} = {chance.randrange(999)};" for _ in range(size // 20))
    return f"<script>{''.join(lines)[:size]}</script>".encode() if size else b""


def _answer(articles: list[Article], request: bytes, port: int, script: bytes) -> bytes:
    path = request.split(b" ", 2)[1].decode()
    if path == "/robots.txt":
        kind, body = b"text/plain", b"User-agent: *\nDisallow: /private/\n"
    elif path == "/.well-known/tdmrep.json":
        kind, body = b"application/json", b"[]"
    else:
        page = page_at(path)
        kind, body = b"text/html", html(articles, article_of(page), page, links_of(page), port)
        body += script
    head = b"HTTP/1.1 200 OK\r\nContent-Type: %b; charset=utf-8\r\nContent-Length: %d\r\n\r\n"
    return head % (kind, len(body)) + body
