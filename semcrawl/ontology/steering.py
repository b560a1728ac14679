"""The annotations with which an expert steers a crawl, read as people type them."""

import math
import re
from dataclasses import replace

from semcrawl import vocabulary
from semcrawl.errors import OntologyError
from semcrawl.language_codes import find_language
from semcrawl.ontology.model import Concept
from semcrawl.ontology.source import printable, quoted
from semcrawl.ontology.statements import Statements
from semcrawl.ontology.terms import split_iri

STEERING = (
    vocabulary.SEED_URL,
    vocabulary.WEIGHT,
    vocabulary.WORDNET_SENSE,
    vocabulary.ENTITY_TYPE,
    vocabulary.EXCLUDED,
    vocabulary.REQUIRED,
    vocabulary.CONTEXT_ONLY,
    vocabulary.NOT_CALLED,
    vocabulary.LANGUAGE,
)

_YES, _NO = ("true", "yes", "y", "1"), ("false", "no", "n", "0")
# The labels of spaCy's English models.
_ENTITY_TYPES = re.findall(
    r"\w+",
    """CARDINAL DATE EVENT FAC GPE LANGUAGE LAW LOC MONEY NORP ORDINAL ORG PERCENT PERSON PRODUCT
    QUANTITY TIME WORK_OF_ART""",
)
_ENTITY_TYPE_WORDS = {
    "ORGANISATION": "ORG",
    "ORGANIZATION": "ORG",
    "LOCATION": "LOC",
    "FACILITY": "FAC",
}
_URL = re.compile(r"https?://[^\s/?#]+(?:[/?#].*)?", re.IGNORECASE)
_BARE_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)+(?::\d+)?(?:[/?#].*)?")


class Steering:
    """The annotations of one concept or header, which `owner` names in messages."""

    def __init__(self, statements: Statements, node: str, owner: str) -> None:
        self._statements = statements
        self._node = node
        self._owner = owner

    def applied_to(self, concept: Concept) -> Concept:
        excluded, required = self._flag(vocabulary.EXCLUDED), self._flag(vocabulary.REQUIRED)
        if excluded and required:
            raise self._error(vocabulary.EXCLUDED, "true", "It can't be sc:required too.")
        return replace(
            concept,
            seeds=self.seeds(),
            weight=self._weight(),
            senses=tuple(value for value in self._values(vocabulary.WORDNET_SENSE) if value),
            entity_types=self._entity_types(),
            excluded=excluded,
            required=required,
            context_only=self._flag(vocabulary.CONTEXT_ONLY),
            not_called=tuple(filter(None, self._values(vocabulary.NOT_CALLED))),
        )

    def seeds(self) -> tuple[str, ...]:
        seeds = []
        for value in self._values(vocabulary.SEED_URL):
            for seed in re.split(r"[,;]?\s+(?=https?://)|\s*\n\s*", value):
                seed = seed.strip('<>"')
                if not (_URL.fullmatch(seed) or _BARE_HOST.fullmatch(seed)):
                    advice = "Give a web address, such as https://example.org/page."
                    raise self._error(vocabulary.SEED_URL, seed, advice)
                seeds.append(seed if _URL.fullmatch(seed) else f"https://{seed}")
        return tuple(dict.fromkeys(seeds))

    def languages(self) -> tuple[str, ...]:
        codes = set()
        for value in self._values(vocabulary.LANGUAGE):
            for words in re.split(r"[,;\n]", value):
                if not (code := find_language(words)):
                    advice = "Give a code such as es, or a name such as Spanish."
                    raise self._error(vocabulary.LANGUAGE, words.strip(), advice)
                codes.add(code)
        return tuple(sorted(codes))

    def _flag(self, predicate: str) -> bool:
        values = self._values(predicate)
        for value in values:
            if value.lower() not in _YES + _NO:
                raise self._error(predicate, value, "Give true or false.")
        answers = {value.lower() in _YES for value in values}
        if len(answers) > 1:
            raise self._error(predicate, " and ".join(values), "Keep one.")
        return True in answers

    def _weight(self) -> float | None:
        values = self._values(vocabulary.WEIGHT)
        weights = {self._number(value) for value in values}
        if len(weights) > 1:
            raise self._error(vocabulary.WEIGHT, " and ".join(values), "Keep one.")
        return weights.pop() if weights else None

    def _number(self, value: str) -> float:
        # A decimal comma, unless it might separate thousands.
        text = value if re.fullmatch(r"[1-9]\d*,\d{3}", value) else value.replace(",", ".")
        try:
            number = float(text)
        except ValueError:
            number = math.nan
        if not 0 <= number < math.inf:
            advice = "Give a number of 0 or more, such as 2 or 0.5."
            raise self._error(vocabulary.WEIGHT, value, advice)
        return number

    def _entity_types(self) -> tuple[str, ...]:
        kinds = set()
        for value in self._values(vocabulary.ENTITY_TYPE):
            words = re.sub(r"WORK.OF.ART", "WORK_OF_ART", value.upper())
            for word in re.findall(r"[^\s,;|]+", words) or [""]:
                kind = _ENTITY_TYPE_WORDS.get(word, word)
                if kind not in _ENTITY_TYPES:
                    advice = f"Give one of {', '.join(_ENTITY_TYPES)}."
                    raise self._error(vocabulary.ENTITY_TYPE, value, advice)
                kinds.add(kind)
        return tuple(sorted(kinds))

    def _values(self, predicate: str) -> list[str]:
        values = self._statements.values(self._node, predicate)
        return [value.strip("\"'“” ") for value in values]

    def _error(self, predicate: str, value: str, advice: str) -> OntologyError:
        name = split_iri(predicate)[1]
        return OntologyError(printable(f"{self._owner} has sc:{name} {quoted(value)}. {advice}"))


def steered_nodes(statements: Statements) -> set[str]:
    return {node for predicate in STEERING for node in statements.subjects(predicate)}


def misplaced_steering(statements: Statements, concepts: set[str], headers: set[str]) -> list[str]:
    """Warnings of annotations that stand where they have no effect."""
    warnings = []
    for predicate in STEERING:
        allowed = concepts | headers if predicate == vocabulary.SEED_URL else concepts
        home = "a class, SKOS concept or individual"
        if predicate == vocabulary.LANGUAGE:
            allowed, home = headers, "the ontology"
        for node in statements.subjects(predicate) - allowed:
            about = statements.links(node, vocabulary.OWL + "annotatedSource")
            place = f"an axiom or annotation of <{about[0]}>" if about else f"<{node}>"
            warnings.append(
                f"sc:{split_iri(predicate)[1]} on {place} is ignored. Put it on {home} itself."
            )
    return sorted(set(warnings))
