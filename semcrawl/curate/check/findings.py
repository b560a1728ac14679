"""What is wrong with the names of a compiled topic, and how to mend each in Protégé."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from semcrawl.curate.check.checkup import Choice, Finding, FindingKind, SenseReport
from semcrawl.language.words import FUNCTION_WORDS, plain
from semcrawl.ontology.model import Concept, NameKind
from semcrawl.topic.compile.spellings import MAX_NAME_LENGTH, spellings
from semcrawl.topic.compile.terms import named_terms
from semcrawl.topic.lexicon import Case, Method, Term
from semcrawl.topic.topic import Topic

DANGEROUS_SHARE = 0.5  # of a word's everyday uses that fit the topic
MAX_LIKELY_NAME_WORDS = 6

_ADD_A_NAME = "add an rdfs:label or skos:altLabel with the words that a web page would use."
_PIN = (
    "Context decides each mention, and can err. Select the concept and add the annotation "
    '"WordNet sense" with the key of the meaning that you intend, or none. Better still, where '
    "you can, replace the word with a longer name."
)


class _Names(NamedTuple):
    """A concept's English names, by what the lexicon made of them."""

    kept: list[Term]
    rivals: list[tuple[Term, Term]]  # with the term of another concept that has the same words


def name_findings(
    topic: Topic, concepts: Mapping[str, Concept], senses: list[SenseReport]
) -> list[Finding]:
    """Within a kind, the concepts that head the largest branches come first."""
    selected = [concepts[node.iri] for node in topic.nodes]
    names = _sort_names(topic, selected)
    languages: dict[int, set[str]] = defaultdict(set)
    for language in topic.languages:
        for term in topic.foreign_terms.get(language, ()):
            languages[term.node].add(language)
    sizes = Counter(ancestor for node in topic.nodes for ancestor in node.lineage)
    found = [*_unmeetable(topic, names, languages), *_ambiguous(senses)]
    for node in sorted(range(len(selected)), key=lambda node: -sizes[node]):
        concept, own = selected[node], names[node]
        if own.kept:
            problems = [*_weak_names(concept, own.kept), *_shared_names(topic, own)]
        elif topic.languages[0] in languages[node]:  # the whole ontology is in that language
            problems = []
        else:
            problems = [_nameless(topic, concept, own, languages[node])]
        found += [Finding(*problem, concept.iri, concept.label) for problem in problems]
    return list(dict.fromkeys(found))


def _sort_names(topic: Topic, selected: list[Concept]) -> list[_Names]:
    names = [_Names([], []) for _ in selected]
    lexicon = topic.english
    for term in named_terms(selected, "en"):
        holders = lexicon.phrases.get(" ".join(lexicon.lemmas_of(term.spelling)), ())
        twins = {selected[term.node].iri, *selected[term.node].equivalents}
        is_kept = any(topic.nodes[held.node].iri in twins for held in holders)
        if is_kept:
            names[term.node].kept.append(term)
        others = [held for held in holders if topic.nodes[held.node].iri not in twins]
        are_labels = [held for held in others if held.method is term.method is Method.LABEL]
        rivals = [held for held in are_labels if held.case is term.case] if is_kept else others
        if rivals and _is_as_written(term, selected[term.node]):
            names[term.node].rivals.append((term, rivals[0]))
    return names


def _is_as_written(term: Term, concept: Concept) -> bool:
    """The other spellings of a name, such as the halves of "A/B", are meant to give way."""
    return any(spellings(name.text)[:1] == [term.spelling] for name in concept.names)


def _nameless(
    topic: Topic, concept: Concept, own: _Names, languages: set[str]
) -> tuple[FindingKind, str, str]:
    tags = ", ".join(sorted({name.language for name in concept.names} - {"", "en"}))
    english = [name.text for name in concept.names if name.language in ("", "en")]
    if languages:
        return (
            FindingKind.OTHER_LANGUAGE,
            f'"{concept.label}" has names only in: {", ".join(sorted(languages))}.',
            'To be sure of finding it in English too, add an rdfs:label with the language "en".',
        )
    if own.rivals:
        why = f'its name is read as the concept "{topic.nodes[own.rivals[0][1].node].label}"'
    elif english:
        why = f"its name {_fault_of(english[0])}"
    elif tags:
        why = f"it is named only in {tags}, a language that too few of the concepts have"
    else:
        why = "it has no label, and its IRI is a code"
    problem = f'"{concept.label}" can never match: {why}.'
    return (
        FindingKind.UNMATCHABLE,
        problem,
        f"Select the concept, and under Annotations {_ADD_A_NAME}",
    )


def _fault_of(name: str) -> str:
    """Words for why `spellings` gave nothing."""
    if len(name) > MAX_NAME_LENGTH:
        return f"is longer than {MAX_NAME_LENGTH} characters"
    if "://" in name:
        return "is a web address"
    if not any(map(str.isalpha, name)):
        return "has no letters"
    return "is a single letter" if len(name) == 1 else "is too common a word to look for"


def _weak_names(concept: Concept, kept: list[Term]) -> Iterator[tuple[FindingKind, str, str]]:
    for name in concept.names:
        if name.language in ("", "en") and not spellings(name.text):
            what = "label" if name.kind is NameKind.LABEL else "synonym"
            yield (
                FindingKind.UNUSED_NAME,
                f'The {what} "{name.text[:80]}" {_fault_of(name.text)}, so "{concept.label[:80]}" '
                f'is found only by other names, such as "{kept[0].spelling}".',
                f"If those aren't enough, {_ADD_A_NAME}",
            )
    for term in kept:
        is_risky = len(term.spelling) <= 2 or plain(term.spelling) in FUNCTION_WORDS
        if term.case is Case.EXACT and is_risky:
            yield (
                FindingKind.ACRONYM,
                f'"{term.spelling}" is read as "{concept.label}" wherever it has just that case.',
                "Delete the name if it stands for other things in your field. An abbreviation "
                "that a page defines itself is found without being listed.",
            )
    if all(len(term.spelling.split()) > MAX_LIKELY_NAME_WORDS for term in kept):
        yield (
            FindingKind.LONG_NAME,
            f'"{concept.label}" has no name of {MAX_LIKELY_NAME_WORDS} words or fewer.',
            "Pages seldom repeat a long name word for word. Add a shorter one as skos:altLabel.",
        )


def _shared_names(topic: Topic, own: _Names) -> Iterator[tuple[FindingKind, str, str]]:
    for term, rival in own.rivals[:1]:
        mine, other = topic.nodes[term.node], topic.nodes[rival.node]
        if term not in own.kept:
            problem = f'"{term.spelling}", a name of "{mine.label}", is read as "{other.label}".'
        else:
            problem = (
                f'"{term.spelling}" is the label of both <{mine.iri}> and <{other.iri}>, so the '
                "rest of each page decides between them."
            )
        yield (
            FindingKind.SHARED_NAME,
            problem,
            "If the two are the same, make them Equivalent To each other. If not, delete the name "
            "from one, or make it more exact.",
        )


def _ambiguous(senses: list[SenseReport]) -> Iterator[Finding]:
    for report in senses:
        if report.share < DANGEROUS_SHARE and not report.settled:
            whose = "" if report.name == report.label else f', a name of "{report.label}",'
            taken = f"It is taken as {report.sense}" if report.sense else "No sense of it is chosen"
            rival = textwrap.shorten(report.rival.partition(": ")[2], 70, placeholder="…")
            problem = f'"{report.name}"{whose} mostly has other senses, such as "{rival}". {taken}.'
            chosen = [Choice(report.sense, report.gloss or "")] if report.sense else []
            choices = tuple(dict.fromkeys([*chosen, *report.choices]))
            yield Finding(
                FindingKind.AMBIGUOUS, problem, _PIN, report.concept, report.label, choices
            )


def _unmeetable(
    topic: Topic, names: list[_Names], languages: Mapping[int, set[str]]
) -> Iterator[Finding]:
    named = [node for i, node in enumerate(topic.nodes) if names[i].kept or languages.get(i)]
    covered = {ancestor for node in named for ancestor in node.lineage}
    for node in (topic.nodes[branch] for branch in topic.required if branch not in covered):
        yield Finding(
            FindingKind.UNMEETABLE,
            f'No page can be relevant: "{node.label}" is required, and nothing in it can match.',
            f'Remove its annotation "required", or {_ADD_A_NAME}',
            node.iri,
            node.label,
        )
