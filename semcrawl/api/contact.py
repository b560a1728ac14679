"""The address at which sites' owners reach the user: asked for once, and used for new crawls."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from semcrawl.errors import SemcrawlError
from semcrawl.files import replacing
from semcrawl.language.data import data_folder
from semcrawl.storage.folder import CrawlFolder
from semcrawl.textio import read_text
from semcrawl.web.http.addresses import is_loopback
from semcrawl.web.seeds.lists import parse_seed
from semcrawl.web.transport import has_address
from semcrawl.web.urls import host_of

_QUESTION = """\
Site owners like to know whom to write to about a crawler, and Wikipedia is slow without that.
What you type is sent with every request of your new crawls. It is kept in {file}.
Your email address or web page (Enter for none): """
_AGAIN = "That is neither an email address nor a URL. Try again (Enter for none): "


def with_contact(
    given: Mapping[str, Any], folder: CrawlFolder | None, ask: Callable[[str], str] | None
) -> Mapping[str, Any]:
    """The settings of a crawl, with the user's usual contact if it is new and is given none."""
    is_new = not (folder and folder.stored_settings())
    if "contact" in given or not is_new or not given.keys() & {"ontology", "examples", "query"}:
        return given
    if (usual := usual_contact()) is not None:
        return {**given, "contact": usual}
    if not ask or _stays_on_this_machine(given):
        return given
    answer = ask(_QUESTION.format(file=_file())).strip()
    while answer and not has_address(answer):
        answer = ask(_AGAIN).strip()
    keep_contact(answer)
    return {**given, "contact": answer}


def usual_contact() -> str | None:
    """None if the user has never been asked."""
    return read_text(_file()).strip() if _file().is_file() else None


def keep_contact(contact: str) -> None:
    with suppress(OSError, SemcrawlError):  # the next crawl asks again
        _file().parent.mkdir(parents=True, exist_ok=True)
        with replacing(_file()) as partial:
            partial.write_text(contact + "\n", encoding="utf-8")


def _file() -> Path:
    return data_folder() / "contact.txt"


def _stays_on_this_machine(given: Mapping[str, Any]) -> bool:
    hosts = [host_of(parse_seed(seed)) for seed in given.get("seeds", ())]
    return bool(given.get("replay")) or (bool(hosts) and all(map(is_loopback, hosts)))
