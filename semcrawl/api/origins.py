"""The other web sites that the user lets read a served crawl."""

from collections.abc import Iterable

from semcrawl.errors import InputError
from semcrawl.web.seeds.lists import parse_seed
from semcrawl.web.urls import origin_of


def parse_origins(written: Iterable[str]) -> frozenset[str]:
    """As browsers send them. People paste an editor's whole address."""
    found = set()
    for text in written:
        if "*" in text or text.strip().lower() == "null":
            raise InputError(
                f'--allow-origin "{text}" would let any web site read the crawl. Give the '
                "address of the editor that you use, such as http://localhost:3000."
            )
        try:
            found.add(origin_of(parse_seed(text)))
        except InputError as error:
            raise InputError(f"--allow-origin takes a web address. {error}") from None
    return frozenset(found)
