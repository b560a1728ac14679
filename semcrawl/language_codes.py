"""One code for each language, however a user, a page or an ontology writes it."""

import re
from functools import cache
from typing import Any

ENGLISH = "en"

# Written standards of one language, and codes that were withdrawn.
_SAME = {"nb": "no", "nn": "no", "iw": "he", "in": "id", "ji": "yi", "fil": "tl", "cmn": "zh"}


def standard_code(tag: str) -> str:
    """ "pt-BR" gives "pt", "nb" gives "no", and "deu" gives "de"."""
    code = re.split("[-_]", tag.strip().lower())[0]
    if len(code) == 3:
        code = getattr(_find(alpha_3=code) or _find(bibliographic=code), "alpha_2", code)
    return _SAME.get(code, code)


def find_language(words: str) -> str | None:
    """The code of a language that is given by a tag or by its English name."""
    code = standard_code(words)
    if _find(alpha_2=code) or _find(alpha_3=code):
        return code
    by_name = {name.lower(): code for code, name in _names().items()}
    return standard_code(by_name.get(words.strip().lower(), "")) or None


def language_name(code: str) -> str:
    """In English."""
    if code == ENGLISH:  # which spares an English crawl the table
        return "English"
    return _names().get(code) or getattr(_find(alpha_3=code), "name", code) or "unknown"


@cache
def _names() -> dict[str, str]:
    import pycountry

    common = (each for each in pycountry.languages if hasattr(each, "alpha_2"))
    return {each.alpha_2: re.sub(r"^Modern | \(.*", "", each.name) for each in common}


def _find(**field: str) -> Any:
    import pycountry

    return pycountry.languages.get(**field)
