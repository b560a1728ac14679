"""From a file name to an Ontology."""

from collections.abc import Callable
from pathlib import Path

from pyoxigraph import NamedNode, Triple

from semcrawl.corrections import TermChanges
from semcrawl.errors import OntologyError
from semcrawl.garbage import collector_paused
from semcrawl.ontology.additions import with_terms
from semcrawl.ontology.entities import Entities, find_entities
from semcrawl.ontology.hierarchy import place_concepts
from semcrawl.ontology.imports import ImportClosure
from semcrawl.ontology.model import Concept, Ontology
from semcrawl.ontology.names import Namer, best_text, display_label
from semcrawl.ontology.reasoning import classify
from semcrawl.ontology.statements import Statements, is_named
from semcrawl.ontology.steering import Steering, misplaced_steering, steered_nodes
from semcrawl.ontology.terms import DC, IMPORTS, LABEL
from semcrawl.vocabulary import DCTERMS, OWL, SKOS

_TITLES = (DCTERMS + "title", DC + "title", SKOS + "prefLabel", LABEL)


@collector_paused()
def load_ontology(
    path: Path,
    *,
    reason: bool = False,
    fetch_import: Callable[[str], bytes] | None = None,
    terms: TermChanges | None = None,
) -> Ontology:
    """Read an ontology with its imports.

    `fetch_import` is asked for each import that no file supplies, and raises SemcrawlError when
    it fails. Nothing else uses the network.
    """
    closure = ImportClosure(path, fetch_import)
    triples = _merged(closure)
    unsatisfiable: set[str] = set()
    if reason:
        inferences = classify(triples, str(path))
        triples = list(dict.fromkeys(triples + inferences.triples))
        unsatisfiable = inferences.unsatisfiable
    if terms:
        triples, left_out = with_terms(triples, terms)
        closure.warnings += left_out
    statements = Statements(triples)
    entities = find_entities(statements)
    concepts = _concepts(statements, entities, path)
    if not concepts and not entities.deprecated:
        problem = f"{path} has no classes, SKOS concepts or individuals."
        raise OntologyError(" ".join([problem, *closure.warnings[:3]]))
    if not concepts:
        closure.warnings.append(f"Every concept in {path} is deprecated. Use the current ontology.")
    document = closure.documents[0]
    schemes = sorted(statements.instances(SKOS + "ConceptScheme"))
    iri = document.iri or next(filter(is_named, schemes), "")
    headers = [iri, *schemes, *sorted(statements.instances(OWL + "Ontology"))]
    misplaced = misplaced_steering(statements, {*concepts, *entities.deprecated}, set(headers))
    return Ontology(
        iri=iri,
        title=_title(statements, headers if not document.iri else [iri, *schemes]) or path.stem,
        concepts=concepts,
        class_count=entities.class_count,
        seeds=_seeds(statements, headers, path),
        languages=_languages(statements, headers, path),
        prefixes=document.prefixes,
        warnings=(*closure.warnings, *misplaced, *_unsatisfiable_warning(unsatisfiable, concepts)),
        imports=tuple(closure.sought),
        missing_imports=tuple(closure.missing),
        files=tuple(closure.files),
        triples=triples,
    )


def _merged(closure: ImportClosure) -> list[Triple]:
    """The file's own header leads, so that it is taken for the header of the merged file."""
    imports, own = NamedNode(IMPORTS), closure.documents[0]
    if not own.imports:
        return list(dict.fromkeys(own.triples))
    header = NamedNode(own.iri) if own.iri else None
    merged = dict.fromkeys(triple for triple in own.triples if triple.subject == header)
    for document in closure.documents:
        merged.update(dict.fromkeys(document.triples))
    return [triple for triple in merged if triple.predicate != imports]


def _concepts(statements: Statements, entities: Entities, path: Path) -> dict[str, Concept]:
    places = place_concepts(statements, entities)
    namer = Namer(statements, places)
    steered = steered_nodes(statements)
    concepts = {}
    for iri, place in places.items():
        names = namer.names(iri)
        concept = Concept(
            iri=iri,
            label=display_label(iri, names),
            names=names,
            definition=namer.definition(iri),
            parents=place.parents,
            equivalents=place.equivalents,
            is_individual=iri in entities.individuals,
        )
        if iri in steered:
            owner = f'{path}: the concept "{concept.label}" <{iri}>'
            concept = Steering(statements, iri, owner).applied_to(concept)
        concepts[iri] = concept
    return concepts


def _title(statements: Statements, headers: list[str]) -> str:
    titles = (best_text(statements.texts(node, title)) for node in headers for title in _TITLES)
    return next(filter(None, titles), "")


def _seeds(statements: Statements, headers: list[str], path: Path) -> tuple[str, ...]:
    """The file's own seeds; failing that, those of its schemes and imports."""
    seeds = [Steering(statements, node, f"{path}: the ontology").seeds() for node in headers]
    return seeds[0] or tuple(sorted({seed for each in seeds for seed in each}))


def _languages(statements: Statements, headers: list[str], path: Path) -> tuple[str, ...]:
    stated = (Steering(statements, node, f"{path}: the ontology").languages() for node in headers)
    return next(filter(None, stated), ())


def _unsatisfiable_warning(iris: set[str], concepts: dict[str, Concept]) -> list[str]:
    labels = sorted(concepts[iri].label for iri in iris if iri in concepts)
    if not labels:
        return []
    listed = ", ".join(labels[:10]) + (f" and {len(labels) - 10} more" if labels[10:] else "")
    return [
        f"The reasoner found unsatisfiable classes, which can have no members: {listed}. "
        "They keep their stated parents. Start the reasoner in Protégé to see why."
    ]
