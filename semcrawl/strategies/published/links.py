"""The crawlers that learn from the link graph which pages lead to the topic."""

from semcrawl.errors import InputError
from semcrawl.strategies.base import Strategy
from semcrawl.strategies.combination import PageJudge, combine
from semcrawl.strategies.judges import ClassifierJudge
from semcrawl.strategies.published.layers import ContextGraphRanker, MarkovRanker, OrdinalRanker
from semcrawl.strategies.published.navigation import NavigationalRanker

_MAX_LAYERS = 10
_MAX_CLUSTERS = 100


def focus(layers: int = 3, discard: bool = False) -> Strategy:
    """Ordinal regression on a page's link distance from the topic (Babaria)."""
    _check("focus:layers", layers, _MAX_LAYERS)
    return combine(PageJudge(), OrdinalRanker(layers, discard))


def context_graph(layers: int = 4) -> Strategy:
    """A queue for each layer of back-links, chosen by naive Bayes (Diligenti)."""
    _check("context-graph:layers", layers, _MAX_LAYERS)
    return combine(PageJudge(), ContextGraphRanker(layers))


def navigational_rank(warm_up: int = 20) -> Strategy:
    """Credit flows back from relevant pages, then on to new links (Feng)."""
    return combine(ClassifierJudge("multinomial-nb"), NavigationalRanker(warm_up))


def hmm(layers: int = 3, clusters: int = 6) -> Strategy:
    """A hidden Markov model of the kinds of page on the way to the topic (Liu)."""
    _check("hmm:layers", layers, _MAX_LAYERS)
    _check("hmm:clusters", clusters, _MAX_CLUSTERS)
    return combine(PageJudge(), MarkovRanker(layers, clusters))


def _check(option: str, value: int, most: int) -> None:
    if not 1 <= value <= most:
        raise InputError(f"{option} takes a whole number from 1 to {most}, not {value}.")
