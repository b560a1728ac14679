"""Reads a choice with options, such as "best-first:n=16" or "segment:twin=off,history=off"."""

import inspect
import math
from collections.abc import Callable, Collection
from difflib import get_close_matches
from typing import Any

from semcrawl.errors import InputError

_SWITCHES = {"": True, "on": True, "yes": True, "true": True}
_SWITCHES |= {"off": False, "no": False, "false": False}


def chosen_name(choice: str, kind: str, names: Collection[str], hint: str) -> str:
    name = choice.partition(":")[0].strip().lower()
    if name in names:
        return name
    guess = "".join(f' Did you mean "{close}"?' for close in get_close_matches(name, names, 1))
    raise InputError(f'There is no {kind} "{name}".{guess} {hint}')


def defaults_of(maker: Callable[..., Any]) -> dict[str, Any]:
    """A maker's options are its parameters that have defaults."""
    parameters = inspect.signature(maker).parameters.values()
    return {p.name.replace("_", "-"): p.default for p in parameters if p.default is not p.empty}


def chosen_options(choice: str, maker: Callable[..., Any]) -> dict[str, Any]:
    name, _, written = choice.partition(":")
    defaults, options = defaults_of(maker), {}
    for option in filter(str.strip, written.split(",")):
        key, _, text = (part.strip() for part in option.partition("="))
        if key not in defaults:
            known = f"It has: {', '.join(defaults)}." if defaults else "It has none."
            raise InputError(f'{name} has no option "{key}". {known}')
        options[key.replace("-", "_")] = _value(text, defaults[key], f"{name}:{key}")
    return options


def _value(text: str, default: object, option: str) -> object:
    if isinstance(default, bool):
        if text.lower() not in _SWITCHES:
            raise InputError(f'{option} is on or off, not "{text}".')
        return _SWITCHES[text.lower()]
    if not isinstance(default, int | float):
        return text
    try:
        if 0 <= (number := type(default)(text)) < math.inf:
            return number
    except ValueError:
        pass
    kind = "a whole number" if isinstance(default, int) else "a number"
    raise InputError(f'{option} takes {kind}, 0 or more, as in {option}={default}, not "{text}".')
