"""The crawlers that judge a page by its words, and then choose among its links."""

from semcrawl.strategies.base import Strategy
from semcrawl.strategies.choices import Count, Share
from semcrawl.strategies.combination import PageJudge, Tunnel, combine
from semcrawl.strategies.judges import CosineJudge
from semcrawl.strategies.published.endorsements import (
    HawkJudge,
    HawkRanker,
    OntologyLinkRanker,
    SeedSetJudge,
    SeedSetRanker,
)
from semcrawl.strategies.published.latent import LatentRanker
from semcrawl.strategies.published.link_texts import (
    AdaptiveRanker,
    DivisionRanker,
    StructureRanker,
    TableJudge,
    WeightTableRanker,
)


def weight_table(terms: Count = 10, max_level: int = 2) -> Strategy:
    """Keywords from the first good pages; tunnels through irrelevant ones (Pal)."""
    judge = TableJudge(terms)
    return combine(judge, WeightTableRanker(judge), Tunnel(max_level))


def hawk(least: Share = 0.25) -> Strategy:
    """Shark-search accepts links, and PageRank orders them (Chen and Zhang)."""
    return combine(HawkJudge(), HawkRanker(least), Tunnel(0))


def hcla(dimensions: Count = 50) -> Strategy:
    """Words and links in one latent semantic space (Almpanidis)."""
    return combine(CosineJudge(), LatentRanker(dimensions))


def division(adaptive: bool = False, terms: Count = 10, least: Share = 0.01) -> Strategy:
    """Keywords in the block around a link, and its parents' relevance (Hati)."""
    judge = TableJudge(terms)
    ranker = AdaptiveRanker if adaptive else DivisionRanker
    return combine(judge, ranker(judge, least))


def content_link() -> Strategy:
    """Expands the page most like, and most linked with, its seed set (Jamali)."""
    seeds: set[int] = set()
    return combine(SeedSetJudge(seeds), SeedSetRanker(seeds))


def ontology_link(evolve: bool = True) -> Strategy:
    """An ontology that learns from the crawl, and HITS (Huang)."""
    return combine(PageJudge(), OntologyLinkRanker(evolve))


def anchor_structure() -> Strategy:
    """A link's text, block, headings and title, each weighted (Patel, Schmidt)."""
    return combine(CosineJudge(), StructureRanker())
