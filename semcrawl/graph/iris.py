"""How pages, entities and mentions get their IRIs. Users keep these, so they never change."""

import re
from hashlib import blake2b
from urllib.parse import quote

from semcrawl.events.model import Event
from semcrawl.facts.model import Fact
from semcrawl.vocabulary import RESOURCE

_FORBIDDEN = re.compile(r"%(?![0-9A-Fa-f]{2})|[^A-Za-z0-9%/?:@!$&'()*+,;=._~-]")
_IPV6_ORIGIN = re.compile(r"\w+://\[[0-9A-Fa-f:.]+\](?::\d+)?")


def page_iri(url: str) -> str:
    """The URL, with whatever an IRI may not hold (RFC 3987) percent-encoded."""
    if not _FORBIDDEN.search(url):
        return url
    origin = _IPV6_ORIGIN.match(url)
    kept = origin.end() if origin else 0
    return url[:kept] + _FORBIDDEN.sub(lambda found: quote(found[0], safe=""), url[kept:])


def entity_iri(kind: str, key: str, concept: str = "") -> str:
    """An entity that the ontology has as a concept keeps that IRI."""
    return concept or f"{RESOURCE}{kind}/{quote(key, safe='')}"


def fact_iri(url: str, fact: Fact) -> str:
    kind = "denial" if fact.denied else "fact"
    return f"{RESOURCE}{kind}/{short_hash(url)}/{fact.start}-{fact.end}/{_claim_key(fact)}"


def claim_iri(fact: Fact) -> str:
    """The same on every page that states or denies it."""
    return f"{RESOURCE}claim/{_claim_key(fact)}"


def _claim_key(fact: Fact) -> str:
    return short_hash(f"{fact.subject} {fact.predicate} {fact.object}")


def event_iri(url: str, event: Event) -> str:
    parts = f"{event.concept} {event.location.key} {event.date} {event.number} {event.unit}"
    return f"{RESOURCE}event/{short_hash(url)}/{event.start}-{event.end}/{short_hash(parts)}"


def location_iri(key: str) -> str:
    return f"{RESOURCE}location/{key}"


def correction_iri(subject: str) -> str:
    return f"{RESOURCE}correction/{short_hash(subject)}"


def crawl_iri(crawl_id: str) -> str:
    return f"{RESOURCE}crawl/{quote(crawl_id, safe='')}"


def short_hash(text: str, size: int = 8) -> str:
    return blake2b(text.encode(), digest_size=size).hexdigest()
