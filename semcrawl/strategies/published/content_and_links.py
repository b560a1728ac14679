"""The crawlers that judge a page by its words, and then choose among its links."""

from semcrawl.errors import InputError
from semcrawl.strategies.base import Strategy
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


def weight_table(terms: int = 10, max_level: int = 2) -> Strategy:
    """Keywords from the first good pages; tunnels through irrelevant ones (Pal)."""
    judge = TableJudge(_positive("weight-table:terms", terms))
    return combine(judge, WeightTableRanker(judge), Tunnel(max_level))


def hawk(least: float = 0.25) -> Strategy:
    """Shark-search accepts links, and PageRank orders them (Chen and Zhang)."""
    return combine(HawkJudge(), HawkRanker(_share("hawk:least", least)), Tunnel(0))


def hcla(dimensions: int = 50) -> Strategy:
    """Words and links in one latent semantic space (Almpanidis)."""
    return combine(CosineJudge(), LatentRanker(_positive("hcla:dimensions", dimensions)))


def division(adaptive: bool = False, terms: int = 10, least: float = 0.01) -> Strategy:
    """Keywords in the block around a link, and its parents' relevance (Hati)."""
    judge = TableJudge(_positive("division:terms", terms))
    ranker = AdaptiveRanker if adaptive else DivisionRanker
    return combine(judge, ranker(judge, _share("division:least", least)))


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


def _positive(option: str, value: int) -> int:
    if value < 1:
        raise InputError(f"{option} takes a whole number, 1 or more, not {value}.")
    return value


def _share(option: str, value: float) -> float:
    if value > 1:
        raise InputError(f"{option} takes a number from 0 to 1, not {value:g}.")
    return value
