"""What fact extraction looks for, and what it finds."""

from typing import Literal, NamedTuple

Classes = tuple[tuple[str, ...], ...]  # a member is under one class of each group

OWN, DERIVED, SYNONYM, VAGUE = 1.0, 0.95, 0.8, 0.7  # how surely a cue means its property


class Cue(NamedTuple):
    """Words that state a property.

    A link or a passive joins what is before it to what is after: "A causes B", "A is caused by B".
    A noun joins its owner to its value: "the cause of A is B".
    """

    words: tuple[str, ...]  # folded; a passive's leave out "by"
    form: Literal["link", "passive", "noun"]
    forward: bool  # whether A is the property's subject
    weight: float


class Relation(NamedTuple):
    iri: str
    label: str
    domain: Classes
    range: Classes
    cues: tuple[Cue, ...]
    kind: str = ""  # a key of `KINDS`
    is_reversed: bool = False  # against its kind, as "caused by" is
    is_symmetric: bool = False


class Fact(NamedTuple):
    start: int  # of the evidence, in the page's text
    end: int
    subject: str
    predicate: str
    object: str
    confidence: float
    denied: bool = False  # the evidence says that it is not so
