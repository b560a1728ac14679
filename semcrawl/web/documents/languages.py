"""A document's language: the declared one, unless the text shows otherwise.

The detector takes a second to load, so English is recognised without it, by its function words.
"""

import re
from functools import cache
from typing import Any

_SAMPLE = 600
_FEWEST_WORDS = 12
_FEWEST_LETTERS = 40
_CONFIDENCE = 0.6
_ENGLISH_WORDS = (
    "the and of that with from this are which you it they have has been were their not or by to "
    "be at his she its but can there when what who would about we our your"
)
# Common in other languages of the Latin alphabet, and rare in English.
_FOREIGN_WORDS = (
    "de la el los las que y en un una por con del se es le les des et est une du dans pour qui "
    "der die das und ist nicht mit von den ein eine zu auf il di che della è da em um uma não os "
    "het een van te zijn och att som är det og er på av til ja ei oli że się w z na je si și în "
    "az és egy bir ve bu yang dan untuk ini ng ang wa kwa và của là"
)
_ENGLISH = frozenset(_ENGLISH_WORDS.split())
_FOREIGN = frozenset(_FOREIGN_WORDS.split())
_LOWER_CASE_WORDS = re.compile(r"(?<!\S)[a-zß-öø-ɏḁ-ỿ]+(?=[\s,.;:!?]|$)")
_ENGLISH_OPENING = re.compile(r" (?:is|was|are|were) (?:an?|the) ")
_OTHER_SCRIPTS = re.compile("[\u0370-\u1dff\u3040-\ud7af]")
_TAG = re.compile(r"\s*([a-z]{2,3})(?:[-_]\S*)?\s*", re.I | re.A)
_NO_LANGUAGE = ("und", "mul", "zxx")


def language_of(text: str, declared: str = "") -> str:
    match = _TAG.fullmatch(declared)
    declared = match[1].lower() if match and match[1].lower() not in _NO_LANGUAGE else ""
    sample = _sample(text)
    words = sample.split()
    english = [word for word in words if word in _ENGLISH]
    foreign = [word for word in words if word in _FOREIGN]
    other_letters = 0 if sample.isascii() else len(_OTHER_SCRIPTS.findall(sample))
    if other_letters >= max(_FEWEST_LETTERS, len(sample) / 3):
        return _detect(sample, declared)
    if len(set(english)) >= 3 and len(english) >= max(len(foreign), len(words) / 20):
        return "en"
    if declared in ("", "en") and _ENGLISH_OPENING.search(text, 0, _SAMPLE // 3):
        return declared  # whatever it goes on to list or quote
    if len(english) <= len(foreign) / 3 and _is_foreign_prose(sample, words, foreign):
        return _detect(sample, declared)
    return declared


def language_of_names(names: list[str]) -> str:
    """Of a list of terms. Empty for English, for the Latin of science, and in any doubt."""
    text = ", ".join(names)
    chances = dict(_detector().rank(text))
    language, runner_up, *_ = (code for code in chances if len(code) == 2)
    if 3 * len(_OTHER_SCRIPTS.findall(text)) > len(text):
        return str(language)
    agreeing = sum(language in dict(_detector().rank(name)[:3]) for name in names)
    rival = max(2 * chances[runner_up], 20 * chances["en"], 20 * chances["la"])
    return str(language) if chances[language] > rival and 3 * agreeing >= len(names) else ""


def _sample(text: str) -> str:
    """The start, the middle and the end, since an abstract or a quotation may be in another."""
    if len(text) <= 3 * _SAMPLE:
        return text
    middle = len(text) // 2
    return " ".join([text[:_SAMPLE], text[middle : middle + _SAMPLE], text[-_SAMPLE:]])


def _is_foreign_prose(sample: str, words: list[str], foreign: list[str]) -> bool:
    """Lists of names have their "de" and "van" too, but few other words in lower case."""
    if len(set(foreign)) < 3 and sample.isascii():
        return False
    plain = [word for word in _LOWER_CASE_WORDS.findall(sample) if word not in _FOREIGN]
    if len(plain) < max(_FEWEST_WORDS, len(words) / 4):
        return False
    accented = sum(not word.isascii() for word in plain)
    return len(foreign) + accented >= len(words) / 12


def _detect(sample: str, declared: str) -> str:
    ranking = _detector().rank(sample)
    (best, confidence), chances = ranking[0], dict(ranking)
    if chances.get(declared, 0) > confidence / 20:  # close relatives are easily confused
        return declared
    if declared not in ("", "en") and declared not in chances:
        return declared
    if len(best) > 2:  # a variety such as Egyptian Arabic or Wu: ontologies label the standard
        best, confidence = next((code, p + confidence) for code, p in ranking if len(code) == 2)
    return str(best) if confidence >= _CONFIDENCE else declared


@cache
def _detector() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
