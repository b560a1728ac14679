"""What a crawl would make of an ontology, found out before one starts."""

from collections.abc import Iterator, Sequence

from semcrawl.crawl.discovery import SeedPlan, plan_seeds
from semcrawl.curate.check.checkup import Checkup, Finding, FindingKind
from semcrawl.curate.check.findings import name_findings
from semcrawl.curate.word_senses import report_senses
from semcrawl.errors import InputError
from semcrawl.language.wordnet import load_wordnet
from semcrawl.topic.compile.cache import TopicRecipe
from semcrawl.vocabulary import WORDNET_SENSE
from semcrawl.web.seeds.lists import parse_seed


def examine(recipe: TopicRecipe) -> Checkup:
    """Compiles the topic as a crawl does, which then finds it cached."""
    path, ontology = recipe.path, recipe.read()
    if not ontology.concepts:  # all are deprecated, so there is no topic to compile
        missing = list(ontology.missing_imports)
        faults = [_file_finding(warning, missing) for warning in ontology.warnings]
        counts = ontology.class_count, 0, 0
        return Checkup(str(path), ontology.title, *counts, False, [], [], [], missing, faults, [])
    compiled = recipe.compiled(ontology)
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
