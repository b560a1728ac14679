"""What a crawl would make of an ontology, found out before one starts."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from semcrawl.crawl.discovery import SeedPlan, plan_seeds
from semcrawl.curate.check.findings import Finding, FindingKind, name_findings
from semcrawl.curate.word_senses import SenseReport, report_senses
from semcrawl.errors import InputError
from semcrawl.language.wordnet import load_wordnet
from semcrawl.ontology.loading import load_ontology
from semcrawl.topic.compile import cache
from semcrawl.vocabulary import WORDNET_SENSE
from semcrawl.web.seeds.lists import parse_seed


@dataclass(frozen=True)
class Checkup:
    file: str
    title: str
    classes: int  # as Protégé counts them
    concepts: int  # classes, SKOS concepts and individuals, without the deprecated ones
    topic_concepts: int  # those that can make a page relevant
    has_vocabulary: bool  # whether Protégé will offer the steering annotations
    seeds: list[str]
    page_links: list[str]  # with no seeds: where a crawl would start
    searches: list[str]  # and what it would search for
    missing_imports: list[str]
    findings: list[Finding]  # the most important first
    senses: list[SenseReport]


def check_ontology(path: Path, roots: Sequence[str] = (), *, reason: bool = False) -> Checkup:
    ontology = load_ontology(path)
    if not ontology.concepts:  # all are deprecated, so there is no topic to compile
        missing = list(ontology.missing_imports)
        faults = [_file_finding(warning, missing) for warning in ontology.warnings]
        counts = ontology.class_count, 0, 0
        return Checkup(str(path), ontology.title, *counts, False, [], [], [], missing, faults, [])
    compiled = _compile(path, roots, reason)
    topic = compiled.load()
    senses = report_senses(topic, ontology.concepts, load_wordnet())
    plan = SeedPlan([], [], "en", True) if compiled.seeds else plan_seeds(compiled, topic)
    searches = [] if plan.has_enough_links else plan.queries
    findings = [
        *_seed_findings(compiled.seeds, plan),
        *(_file_finding(warning, ontology.missing_imports) for warning in compiled.warnings),
        *name_findings(topic, ontology.concepts, senses),
    ]
    order = list(FindingKind)
    return Checkup(
        str(path),
        ontology.title,
        ontology.class_count,
        len(ontology.concepts),
        compiled.concept_count,
        any(getattr(triple.subject, "value", "") == WORDNET_SENSE for triple in ontology.triples),
        compiled.seeds,
        plan.links,
        searches,
        list(ontology.missing_imports),
        sorted(findings, key=lambda finding: order.index(finding.kind)),
        senses,
    )


def _compile(path: Path, roots: Sequence[str], reason: bool) -> cache.CompiledTopic:
    """As a crawl does, which then finds the topic cached. Its warnings become findings."""

    def is_no_finding(record: logging.LogRecord) -> bool:
        return record.msg != "%s"

    cache.log.addFilter(is_no_finding)
    try:
        return cache.prepare_topic(path, roots, reason=reason)
    finally:
        cache.log.removeFilter(is_no_finding)


def _seed_findings(seeds: list[str], plan: SeedPlan) -> Iterator[Finding]:
    for seed in seeds:
        try:
            parse_seed(seed)
        except InputError as error:
            yield Finding(FindingKind.BAD_SEED, str(error), 'Correct that annotation "seed URL".')
    if not seeds:
        sources = ["its links to pages"] if plan.links else []
        sources += ["a search of Wikipedia"] if plan.queries and not plan.has_enough_links else []
        yield Finding(
            FindingKind.NO_SEEDS,
            f"The ontology has no seed URL, so a crawl would start from {' and '.join(sources)}."
            if sources
            else "The ontology has no seed URL, no link to a page and no label to search for.",
            'To choose the start, add the annotation "seed URL" in the Active ontology tab, with '
            "a page that has many links on your subject. Or give `semcrawl run` a --seed URL.",
        )


def _file_finding(warning: str, missing_imports: Sequence[str]) -> Finding:
    if any(f"<{iri}> is left out" in warning for iri in missing_imports):
        return Finding(
            FindingKind.MISSING_IMPORT,
            warning,
            "In Protégé, File > Gather ontologies saves an ontology and its imports in one "
            "folder. Or let `semcrawl run --fetch-imports` download them.",
        )
    return Finding(FindingKind.FILE, warning, "Correct this in Protégé, and save the file again.")
