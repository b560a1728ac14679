"""How a label, as an ontology spells it, may stand in running text."""

import re

from semcrawl.language.words import FUNCTION_WORDS, plain

MAX_NAME_LENGTH = 200

_QUALIFIER = re.compile(r"\s+[(\[][^()\[\]]*[)\]]|\s+<[^<>]*>|,? NOS$")
_SCOPES = ("exact", "narrow", "broad", "related", "general", "singular", "plural")
_OWN_ACRONYM = re.compile(r"\s\(([A-Z][A-Z0-9-]{2,})\)$")
_ALTERNATIVES = re.compile(r"([^\W\d_]{4,})/([^\W\d_]{4,})")
_FIRST_TYPE = re.compile(r",? type [1I]$")  # was the only one when it got its name
_PREFIX = re.compile(r"\b(pre|post|non|anti|sub|semi|multi)(?=[a-z]{5})", re.IGNORECASE)


def spellings(name: str) -> list[str]:
    """ "asthma (disorder)" gives "asthma"; "fever, relapsing" also gives "relapsing fever"."""
    if len(name) > MAX_NAME_LENGTH or "://" in name:
        return []
    bare = " ".join(_QUALIFIER.sub("", name).replace("_", " ").split()).rstrip(".")
    found = [bare]
    if bare.count(", ") == 1 and not re.search(r" (and|or) ", bare):
        head, modifier = bare.split(", ")
        found += [f"{modifier} {head}", f"{head} {modifier}"]
    if "/" in bare and _ALTERNATIVES.search(bare):
        found += [_ALTERNATIVES.sub(r"\1", bare), _ALTERNATIVES.sub(r"\2", bare)]
    if "-" in bare and not bare.isupper():
        found.append(bare.replace("-", ""))
    if " type " in bare and _FIRST_TYPE.search(bare):
        found.append(_FIRST_TYPE.sub("", bare))
    if _PREFIX.search(bare):
        found.append(_PREFIX.sub(r"\1-", bare))
    acronym = name.endswith(")") and _OWN_ACRONYM.search(name)
    if acronym and acronym[1][0] == bare[:1].upper():
        found.append(acronym[1])
    return [spelling for spelling in found if can_match(spelling)]


def qualifier(name: str) -> str:
    """What tells "clubs (rhythmic gymnastics)" from other clubs."""
    found = _QUALIFIER.search(name)
    words = found[0].strip(" ,()[]<>") if found else ""
    return "" if words.isupper() or words.lower() in _SCOPES else words


def is_acronym(spelling: str) -> bool:
    """Whether case tells this word from others: AIDS, pH, Fe. A long word in capitals is none."""
    if len(spelling) <= 2:
        return True
    is_short = len(spelling) <= 6 and " " not in spelling
    return is_short and sum(map(str.isupper, spelling)) * 2 > len(spelling)


def can_match(spelling: str) -> bool:
    """False for a letter, a number, or nothing but words such as "as" and "All"."""
    if not any(map(str.isalpha, spelling)) or (len(spelling) < 2 and spelling < "\u3040"):
        return False
    if spelling.isupper() and " " not in spelling:
        return True
    return not FUNCTION_WORDS.issuperset(map(plain, spelling.split()))
