"""What kind of text a page is, and where it is filed."""

import re
from urllib.parse import unquote, urlsplit

from semcrawl.language.words import tokenize, words_and_numbers
from semcrawl.records import Document, is_local
from semcrawl.topic.lexicon import Lexicon
from semcrawl.topic.linking.scanning import scan_name
from semcrawl.topic.scoring.relevance import importance
from semcrawl.topic.topic import Topic

_MAX_HEADWORDS = 4
_OPENING_LENGTH = 300
_STEM_LENGTH = 5
_FIRST_PERSON = re.compile(r"\b(?:I|[Ww]e|[Mm]y|[Oo]ur|me|us)\b")
_SAMPLE_LENGTH = 10_000
_MAX_FOLDERS = 6


def is_entry(document: Document) -> bool:
    """Like a reference work's: it has a headword, and takes it up at once or is impersonal."""
    headwords = words_and_numbers(document.title.partition("(")[0])
    if not 0 < len(headwords) <= _MAX_HEADWORDS:
        return False
    opening, sample = document.text[:_OPENING_LENGTH].lower(), document.text[:_SAMPLE_LENGTH]
    if sum(word[:_STEM_LENGTH] in opening for word in headwords) > 0.6 * len(headwords):
        return True
    is_english = document.language in ("", "en")
    return is_english and len(_FIRST_PERSON.findall(sample)) < len(sample) / 3000


def filed_under(document: Document, url: str) -> list[str]:
    """The names of its sections and tags, and of its URL's folders."""
    path = "" if is_local(url) else unquote(urlsplit(url).path)
    folders = [re.sub("[-_+]", " ", name) for name in path.strip("/").split("/")[:-1]]
    names = (name.lower() for name in (*document.filed, *folders[:_MAX_FOLDERS]))
    return list(dict.fromkeys(name for name in names if sum(map(str.isalpha, name)) > 2))


def names_a_concept(topic: Topic, lexicon: Lexicon, name: str) -> bool:
    """A section's name has no context, so a word must be the whole of it, or have one meaning."""
    tokens = tokenize(name)
    return any(
        importance(topic, term.node) and term.is_listed and (is_whole or not term.ambiguity)
        for match in scan_name(name, tokens, lexicon)
        for term, is_whole in [(match.terms[0], match.last - match.first + 1 == len(tokens.texts))]
    )
