"""Reads a choice with options, such as "best-first:n=16" or "segment:twin=off,history=off"."""

import inspect
import math
from collections.abc import Callable, Collection
from contextlib import suppress
from difflib import get_close_matches
from typing import Annotated, Any, NamedTuple

from semcrawl.errors import InputError

_SWITCHES = {"": True, "on": True, "yes": True, "true": True}
_SWITCHES |= {"off": False, "no": False, "false": False}


class Allowed(NamedTuple):
    """Annotates a maker's parameter that doesn't take every number from 0 up."""

    words: str
    holds: Callable[[float], bool]


Count = Annotated[int, Allowed("1 or more", lambda count: count >= 1)]
Share = Annotated[float, Allowed("from 0 to 1", lambda share: 0 <= share <= 1)]
_NOT_NEGATIVE = Allowed("0 or more", lambda number: 0 <= number < math.inf)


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
        parameter = inspect.signature(maker).parameters[key.replace("-", "_")]
        options[parameter.name] = _value(text, parameter, f"{name}:{key}")
    return options


def _value(text: str, parameter: inspect.Parameter, option: str) -> object:
    default = parameter.default
    if isinstance(default, bool):
        if text.lower() not in _SWITCHES:
            raise InputError(f'{option} is on or off, not "{text}".')
        return _SWITCHES[text.lower()]
    if not isinstance(default, int | float):
        return text
    notes = getattr(parameter.annotation, "__metadata__", ())
    allowed = next((note for note in notes if isinstance(note, Allowed)), _NOT_NEGATIVE)
    with suppress(ValueError):
        if allowed.holds(number := type(default)(text)):
            return number
    kind = "a whole number" if isinstance(default, int) else "a number"
    raise InputError(
        f'{option} takes {kind}, {allowed.words}, as in {option}={default}, not "{text}".'
    )
