"""Makes a first ontology, to go on with in Protégé, from WordNet, a list of terms or bookmarks."""

import difflib
import logging
import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path

from rdflib import OWL, RDF, RDFS, SKOS, XSD, BNode, Graph, Literal, URIRef
from rdflib.collection import Collection

from semcrawl import vocabulary
from semcrawl.bundled import bundled_folder
from semcrawl.curate.init.outline import Entry, Outline, read_outline
from semcrawl.curate.word_senses import noun_choices
from semcrawl.errors import InputError
from semcrawl.language import wordnet as wn
from semcrawl.language.wordnet import Synset, WordNet, load_wordnet
from semcrawl.ontology.terms import DEFAULT_BASE
from semcrawl.topic.compile.example_tree import ExampleTree, name_of_file
from semcrawl.web.seeds.lists import read_url_file

USUAL_SIZE = 500  # with no depth given, the levels that fit in this many concepts

log = logging.getLogger(__name__)


def outline_from_list(path: Path) -> Outline:
    """Only the senses that the list gives are pinned: a guess would hide from `check`."""
    outline = read_outline(path)
    for entry in (entry for entry in outline.values() if entry.senses):
        wordnet = load_wordnet()
        synsets = [wordnet.find(sense.lower()) for sense in entry.senses]
        if not all(synsets):
            raise InputError(
                f"{path}, line {entry.line}: WordNet 3.0 has no sense "
                f'"{entry.senses[[bool(s) for s in synsets].index(False)]}".'
                + _listed_choices(wordnet, entry.label)
            )
        entry.senses = [_key(synset, entry.label) for synset in synsets if synset]
        entry.definition = next(filter(None, synsets)).definition()
    return outline


def outline_from_bookmarks(path: Path) -> tuple[Outline, str]:
    """With its title. A root that would only be called after the file is left out."""
    tree = ExampleTree(read_url_file(path), name_of_file(path))
    folders = [each for each in tree.urls if each or tree.has_top_folder]
    if not folders:
        raise InputError(
            f"{path} has no bookmark folders to make concepts of. It needs no ontology to be "
            "crawled for: give it to `semcrawl run --examples FILE`."
        )
    outline = {tree.iri(each): Entry(tree.label(each), seeds=tree.urls[each]) for each in folders}
    for each in folders:
        if each and tree.iri(each[:-1]) in outline:
            outline[tree.iri(each)].parents = [tree.iri(each[:-1])]
    if not tree.has_top_folder and tree.urls[()]:
        log.info("Bookmarks that are in no folder, and so left out: %d.", len(tree.urls[()]))
    return outline, tree.title


def outline_from_wordnet(word: str, depth: int | None = None) -> Outline:
    """The sense, and its hyponyms down to `depth`."""
    wordnet = load_wordnet()
    root = _find_sense(wordnet, word)
    synsets, level, levels = {root: None}, [root], 0
    while level := [s for above in level for s in wn.narrower(above) if s not in synsets]:
        if levels == depth:
            break
        if depth is None and levels and len(synsets) + len(set(level)) > USUAL_SIZE:
            log.info("WordNet goes deeper than --depth %d, which is what is written.", levels)
            break
        level = list(dict.fromkeys(level))
        synsets.update(dict.fromkeys(level))
        levels += 1
    outline = {}
    for synset in synsets:
        entry = outline[synset.name()] = _entry(wordnet, synset, word if synset == root else "")
        entry.parents = [above.name() for above in wn.broader(synset) if above in synsets]
    classes = {parent for entry in outline.values() for parent in entry.parents} | {root.name()}
    for synset in synsets:
        is_named_thing = bool(synset.instance_hypernyms())
        outline[synset.name()].is_individual = is_named_thing and synset.name() not in classes
    _tell_namesakes_apart(outline)
    return outline


def _find_sense(wordnet: WordNet, word: str) -> Synset:
    word = " ".join(word.split())
    if re.search(r"%|\.[nvars]\.\d", word):
        synset = wordnet.find(word.lower().replace(" ", "_"))
        if synset and synset.pos() == "n":
            return synset
        choices = _listed_choices(wordnet, re.split(r"%|\.[nvars]\.\d", word)[0].replace("_", " "))
        raise InputError(f'WordNet 3.0 has no noun sense "{word}".{choices}')
    lemmas = wordnet.noun_senses(word.replace("_", " "))
    if len(lemmas) == 1:
        return lemmas[0].synset()
    if lemmas:
        rows = "".join(
            f"\n  {s.name():{max(len(m.synset().name()) for m in lemmas)}}  {s.definition()} "
            f"({sum(1 for _ in wn.descendants(s)):,} below it)"
            for s in (lemma.synset() for lemma in lemmas)
        )
        raise InputError(
            f'"{word}" has {len(lemmas)} senses in WordNet:{rows}\n'
            f'Name the one that you mean, as in: semcrawl init "{lemmas[0].synset().name()}"'
        )
    near = similar_nouns(wordnet, word)
    hint = f"Did you mean {', '.join(near)}? " if near else ""
    raise InputError(
        f'"{word}" is neither a file nor a noun in WordNet. {hint}'
        "For a subject that WordNet lacks, list its terms in a text file and name that."
    )


def similar_nouns(wordnet: WordNet, word: str) -> list[str]:
    name = word.lower().replace(" ", "_")
    near = difflib.get_close_matches(name, [n for n in wordnet.nouns if n[:1] == name[:1]], 4, 0.8)
    return [noun.replace("_", " ") for noun in near]


def _listed_choices(wordnet: WordNet, word: str) -> str:
    rows = "".join(f"\n  {c.sense}  {c.gloss}" for c in noun_choices(wordnet, word))
    return f' The senses of "{word}" are:{rows}' if rows else ""


def _key(synset: Synset, label: str) -> str:
    own = [lemma for lemma in synset.lemmas() if wn.words_of(lemma).lower() == label.lower()]
    return str((own or synset.lemmas())[0].key())


def _entry(wordnet: WordNet, synset: Synset, asked: str) -> Entry:
    """A listed synonym is trusted, so those that mostly mean something else aren't listed."""
    names = [wn.words_of(lemma) for lemma in synset.lemmas()]
    asked = asked.partition("%")[0].replace("_", " ").lower()
    label = next((name for name in names if name.lower() == asked), names[0])
    synonyms = [
        name
        for name in names
        if name != label and [s.synset() for s in wordnet.noun_senses(name)[:1]] == [synset]
    ]
    return Entry(label, synonyms, senses=[_key(synset, label)], definition=synset.definition())


def _tell_namesakes_apart(outline: Outline) -> None:
    """By a bracket, which Protégé shows and matching ignores."""
    counts = Counter(entry.label for entry in outline.values())
    seen: Counter[str] = Counter()
    for entry in outline.values():
        seen[entry.label] += 1
        if counts[entry.label] > 1:
            entry.label = f"{entry.label} (sense {seen[entry.label]})"


def file_name(title: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", title.lower()))[:80] or "starter"


def to_rdf_xml(outline: Outline, title: str, seeds: Sequence[str] = ()) -> bytes:
    header = URIRef(DEFAULT_BASE + file_name(title))
    graph = Graph(store="SimpleMemory", bind_namespaces="core")  # this store keeps the order
    graph.bind("", f"{header}#")
    graph.bind("skos", SKOS)
    graph.bind("sc", vocabulary.SC)
    graph.add((header, RDF.type, OWL.Ontology))
    graph.add((header, RDFS.label, Literal(title, lang="en")))
    if any(entry.definition for entry in outline.values()):
        credit = "The definitions are from WordNet 3.0, copyright 2006 by Princeton University."
        graph.add((header, RDFS.comment, Literal(credit, lang="en")))
    for seed in seeds:
        graph.add((header, URIRef(vocabulary.SEED_URL), Literal(seed, datatype=XSD.anyURI)))
    _declare_annotations(graph)
    iris = _iris(outline, f"{header}#")
    for key, entry in outline.items():
        _add_entry(graph, iris[key], entry, [iris[parent] for parent in entry.parents])
    _add_properties(graph, outline, iris, f"{header}#")
    return graph.serialize(format="xml", encoding="utf-8")


def _declare_annotations(graph: Graph) -> None:
    """Declared in place: Protégé would try to download an import."""
    for annotation in (SKOS.altLabel, SKOS.definition):
        graph.add((annotation, RDF.type, OWL.AnnotationProperty))
    data = (bundled_folder("ontologies") / "semcrawl.owl").read_bytes()
    steering = Graph().parse(data=data, format="xml")
    for declared in sorted(steering.subjects(RDF.type, OWL.AnnotationProperty), key=str):
        for triple in sorted(steering.triples((declared, None, None)), key=str):
            graph.add(triple)


def _iris(outline: Outline, namespace: str, *, are_properties: bool = False) -> dict[str, URIRef]:
    iris, taken = {}, Counter[str]()
    for key, entry in outline.items():
        words = re.findall(r"[^\W_]+", entry.label.replace("'", ""))
        name = "".join(word[0].upper() + word[1:] for word in words)[:100]
        name = name if name[:1].isalpha() else f"Term{name}"
        name = name[0].lower() + name[1:] if are_properties else name
        taken[name] += 1
        iris[key] = URIRef(namespace + name + (f"_{taken[name]}" if taken[name] > 1 else ""))
    return iris


def _add_entry(graph: Graph, iri: URIRef, entry: Entry, parents: list[URIRef]) -> None:
    graph.add((iri, RDF.type, OWL.NamedIndividual if entry.is_individual else OWL.Class))
    for parent in parents:
        graph.add((iri, RDF.type if entry.is_individual else RDFS.subClassOf, parent))
    _add_names(graph, iri, entry)
    if entry.definition:
        graph.add((iri, SKOS.definition, Literal(entry.definition, lang="en")))
    for seed in entry.seeds:
        graph.add((iri, URIRef(vocabulary.SEED_URL), Literal(seed, datatype=XSD.anyURI)))
    for sense in entry.senses:
        graph.add((iri, URIRef(vocabulary.WORDNET_SENSE), Literal(sense)))
    for annotation, value in entry.steering.items():
        exact = value if isinstance(value, bool) else Decimal(str(value))
        graph.add((iri, URIRef(annotation), Literal(exact)))


def _add_properties(
    graph: Graph, outline: Outline, classes: dict[str, URIRef], namespace: str
) -> None:
    """One that is stated twice has the union of its domains, and of its ranges."""
    entries: Outline = {}
    ends: dict[tuple[str, URIRef], dict[URIRef, None]] = {}
    for key, entry in outline.items():
        for (label, *wordings), target in entry.properties:
            entries.setdefault(name := label.casefold(), Entry(label)).synonyms += wordings
            ends.setdefault((name, RDFS.domain), {})[classes[key]] = None
            ends.setdefault((name, RDFS.range), {})[classes[target]] = None
    iris = _iris(entries, namespace, are_properties=True)
    for name, entry in entries.items():
        graph.add((iris[name], RDF.type, OWL.ObjectProperty))
        _add_names(graph, iris[name], entry)
    for (name, end), members in ends.items():
        if len(members) == 1:
            graph.add((iris[name], end, next(iter(members))))
            continue
        graph.add((iris[name], end, union := BNode()))
        graph.add((union, RDF.type, OWL.Class))
        graph.add((union, OWL.unionOf, Collection(graph, BNode(), list(members)).uri))


def _add_names(graph: Graph, iri: URIRef, entry: Entry) -> None:
    graph.add((iri, RDFS.label, Literal(entry.label, lang="en")))
    for synonym in entry.synonyms:
        graph.add((iri, SKOS.altLabel, Literal(synonym, lang="en")))
