"""Choosing among the strategies."""

import inspect
import re
from collections.abc import Iterable

from semcrawl.errors import InputError
from semcrawl.strategies.catalogue import find_maker, strategy_names
from semcrawl.strategies.choices import defaults_of


def strategy_summaries() -> dict[str, str]:
    """What each does and its options, or why it can't be loaded."""
    return {name: _summary(name) for name in strategy_names()}


def split_strategies(written: Iterable[str]) -> list[str]:
    """Commas part names, except among a strategy's options. "all" stands for every one."""
    known, chosen = strategy_names(), list[str]()
    for text in written:
        first = len(chosen)
        for part in filter(None, re.split(r"\s*,\s*", text.strip())):
            if ":" in "".join(chosen[first:][-1:]) and part.partition(":")[0] not in known:
                chosen[-1] += f",{part}"
            else:
                chosen += known if part == "all" else [part]
    return list(dict.fromkeys(chosen))


def _summary(name: str) -> str:
    try:
        maker = find_maker(name)
    except InputError as error:
        return str(error)
    summary = (inspect.getdoc(maker) or "").partition("\n")[0]
    options = ", ".join(defaults_of(maker))
    return f"{summary} [{options}]" if options else summary
