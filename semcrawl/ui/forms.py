"""What the start page shares with a crawl's controls: their form, and their wording."""

import os
import re
from pathlib import Path
from typing import Any

from flask import abort, request

from semcrawl.api.seeds import pasted_seeds
from semcrawl.api.steering import typed_languages

_FOR_A_TERMINAL = re.compile(r"(?<![\w-])--[a-z]|`semcrawl |same command")


def crawl_settings(*, with_seeds: bool = True) -> dict[str, Any]:
    """Those of the request's form."""
    form = request.form
    if (budget := form.get("max_pages", 0, int)) < 1:
        abort(400, "The budget must be a whole number of pages, 1 or more.")
    return {
        "max_pages": budget,
        "contact": form.get("contact", "").strip(),
        "languages": typed_languages(form.get("languages", "")),
        "seeds": pasted_seeds(form.get("seeds", "")) if with_seeds else [],
    }


def short_path(path: Path | str) -> str:
    """With ~ for the home folder, where people know that sign."""
    path, home = Path(path), Path.home()
    is_in_home = os.name != "nt" and home != home.parent and path.is_relative_to(home)
    return str("~" / path.relative_to(home) if is_in_home else path)


def without_commands(message: str) -> str:
    """Leaves out the sentences that advise a command or a flag: the page has controls for those."""
    lines = (re.split(r"(?<=[.?]) +", line) for line in message.split("\n"))
    kept = (" ".join(it for it in line if not _FOR_A_TERMINAL.search(it)) for line in lines)
    return "\n".join(filter(None, kept)) or message
