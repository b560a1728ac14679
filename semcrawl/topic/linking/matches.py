"""What the scanner finds, before any context is weighed."""

from typing import NamedTuple

from semcrawl.topic.lexicon import Method, Term


class TermMatch(NamedTuple):
    first: int  # token
    last: int  # token, inclusive
    terms: tuple[Term, ...]  # several when concepts share a label
    method: Method
    compound: str = ""  # the gloss of a longer phrase, such as "computer virus", that holds it
    words: str = ""  # that matched, where they are not all of the span, or are spelled out
