"""The strategies, by the names that `--strategy` takes. A family is imported only when used."""

from collections.abc import Callable
from importlib import import_module

from semcrawl.errors import InputError
from semcrawl.strategies.base import Strategy
from semcrawl.strategies.choices import chosen_name, chosen_options

ENTRY_POINTS = "semcrawl.strategies"

# A maker is the function of the strategy's name. Its docstring's first line describes it.
_FAMILIES = {
    "semantic.scorer": "semantic",
    "published.baselines": "breadth-first depth-first best-first backlink pagerank fish shark "
    "infospiders",
    "published.classic": "chakrabarti accelerated",
    "published.content": "genre genetic title-weighted relatedness ontology-svm context",
    "published.links": "focus context-graph navigational-rank hmm",
    "published.content_and_links": "weight-table hawk hcla division content-link ontology-link "
    "anchor-structure",
    "published.learning": "bbf first-order bayes bayes-link q-learning svm",
    "published.bookmarks": "toro bingo",
    "published.segments": "segment",
}
_MODULES = {name: module for module, names in _FAMILIES.items() for name in names.split()}

Maker = Callable[..., Strategy]


def strategy_names() -> list[str]:
    """Ours, then those that other packages add."""
    from importlib.metadata import entry_points

    added = sorted(name.lower() for name in entry_points(group=ENTRY_POINTS).names)
    return list(dict.fromkeys([*_MODULES, *added]))


def find_maker(choice: str) -> Maker:
    name = choice.partition(":")[0]
    if name not in _MODULES:
        name = chosen_name(choice, "strategy", strategy_names(), "See `semcrawl strategies`.")
    if name not in _MODULES:
        return _added_maker(name)
    module = import_module(f"semcrawl.strategies.{_MODULES[name]}")
    maker: Maker = getattr(module, name.replace("-", "_"))
    return maker


def make_strategy(choice: str, classifier: str = "") -> Strategy:
    """`classifier` is only checked here; the strategy hears of it in `begin`."""
    maker = find_maker(choice)
    strategy = maker(**chosen_options(choice, maker))
    if not isinstance(strategy, Strategy):
        raise InputError(f'The package that adds "{choice}" gives no semcrawl Strategy for it.')
    if classifier:
        from semcrawl.strategies.classifiers.catalogue import make_classifier

        make_classifier(classifier)
    return strategy


def _added_maker(name: str) -> Maker:
    from importlib.metadata import entry_points

    entry = next(e for e in entry_points(group=ENTRY_POINTS) if e.name.lower() == name)
    try:
        maker: Maker = entry.load()
    except Exception as error:
        raise InputError(
            f'The strategy "{name}" can\'t be loaded from {entry.value}: {error}'
        ) from error
    return maker
