"""The URL of a triple store, taken apart so that no message can quote a secret in it."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import unquote

from pyoxigraph import NamedNode

from semcrawl.errors import InputError
from semcrawl.web.urls import normalize_url

PASSWORD_VARIABLE = "SEMCRAWL_STORE_PASSWORD"
TOKEN_VARIABLE = "SEMCRAWL_STORE_TOKEN"

_PARTS = re.compile(r"(https?://)(?:([^/?#]*)@)?([^/?#@]+(?:/[^?#@]*)?)(?:\?([^@]*))?", re.I)


@dataclass(frozen=True)
class StoreAddress:
    url: str  # with no login and no parameters
    graph: str  # the one that the user chose, if any
    user: str
    password: str = field(repr=False)
    token: str = field(repr=False)
    parameters: tuple[str, ...] = field(repr=False)  # as written; some stores take a key this way

    @classmethod
    def parse(cls, written: str) -> "StoreAddress":
        parts = _PARTS.fullmatch(written.strip())
        if not (parts and (url := normalize_url(parts[1] + parts[3]))):
            raise InputError(
                "--to needs the URL of a store's graph store endpoint, such as "
                "http://localhost:7878/store. In a password write / ? # as %2F %3F %23, and "
                "after the host write @ as %40."
            )
        graph, parameters = "", []
        for parameter in filter(None, (parts[4] or "").split("&")):
            name, _, value = parameter.partition("=")
            if name == "default":
                raise InputError(
                    "A store's default graph may hold other data, which replacing it would "
                    "destroy. Leave out ?default, or name a graph with ?graph=IRI."
                )
            if name == "graph":
                graph = _graph_name(value)
            else:
                parameters.append(parameter.replace("#", "%23"))
        user, _, password = map(unquote, (parts[2] or "").partition(":"))
        if not password and (password := os.environ.get(PASSWORD_VARIABLE, "")) and not user:
            raise InputError(
                f"{PASSWORD_VARIABLE} is set, but --to names no user. Write http://USER@host/…"
            )
        token = "" if user else os.environ.get(TOKEN_VARIABLE, "").strip()
        if not re.fullmatch(r"[!-~]*", token):
            raise InputError(f"{TOKEN_VARIABLE} must hold the token alone, with no spaces.")
        return cls(url, graph, user, password, token, tuple(parameters))

    @property
    def secrets(self) -> list[str]:
        values = [parameter.partition("=")[2] for parameter in self.parameters]
        values = [value for value in values if len(value) > 3]  # not the 1 of infer=1
        return list(filter(None, [self.password, self.token, *values, *map(unquote, values)]))


def _graph_name(written: str) -> str:
    iri = (written if ":" in written else unquote(written)).strip("<>")
    try:
        return NamedNode(iri).value
    except ValueError:
        raise InputError(
            f'The graph name "{iri}" is not an IRI. Write one such as http://example.org/harvest.'
        ) from None
