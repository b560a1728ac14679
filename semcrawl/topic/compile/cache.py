"""Compiles an ontology file once, and keeps the result in the user's cache."""

import hashlib
import json
import logging
import os
import pickle
import shutil
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from semcrawl.corrections import RejectedMention, RejectedWording, TermChanges
from semcrawl.errors import SetupError
from semcrawl.files import file_digest
from semcrawl.garbage import collector_paused
from semcrawl.language.data import data_folder, embedding_model_path
from semcrawl.language.multilingual.data import has_model
from semcrawl.language_codes import ENGLISH

if TYPE_CHECKING:
    from semcrawl.ontology.model import Ontology
    from semcrawl.topic.topic import Topic

_MAX_CACHED = 60
_COMPILING = ("ontology", "language", "topic")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class CompiledTopic:
    """What the coordinator needs to know of a topic. Only workers `load` the topic itself."""

    key: str
    iri: str
    title: str
    digest: str  # of the concepts and roots: the same however the file was saved
    roots: list[str]
    prefixes: dict[str, str]
    seeds: list[str]
    warnings: list[str]
    files: dict[str, str]  # path from the ontology's folder, to its hash
    context: str  # a hash of what else in that folder could change the topic
    concept_count: int
    imports: dict[str, bool] = field(default_factory=dict)  # whether each was found
    rejections: Sequence[RejectedMention | RejectedWording] = ()  # a crawl's; not in the cache
    languages: Sequence[str] = (ENGLISH,)  # of its names, the main one first
    only_languages: Sequence[str] = ()  # to which the ontology limits the harvest
    lacks_translation: bool = False  # it has no English names, for want of the model

    @property
    def folder(self) -> Path:
        return data_folder() / "topics" / self.key

    @property
    def ontology(self) -> Path:
        return self.folder / "ontology.ttl"

    def tree(self) -> list[tuple[str, str, str, list[str]]]:
        """IRI, label, role and parents of every concept of the ontology."""
        return list(map(tuple, json.loads((self.folder / "tree.json").read_bytes())))

    def load(self) -> "Topic":
        with collector_paused():
            topic: Topic = pickle.loads((self.folder / "topic.pickle").read_bytes())
        if self.rejections:
            topic.reject(self.rejections)
        return topic


def prepare_topic(
    path: Path,
    roots: Sequence[str] = (),
    *,
    reason: bool = False,
    fetch_import: Callable[[str], bytes] | None = None,
    terms: TermChanges | None = None,
) -> CompiledTopic:
    """The topic of an ontology file, with the language data that analysis needs in place."""
    from semcrawl.language.ner.export import recognizer_path

    compiled = TopicRecipe(path, tuple(roots), reason, fetch_import, terms).compiled()
    for warning in compiled.warnings:
        log.warning("%s", warning)
    recognizer_path()
    return compiled


@dataclass(frozen=True)
class TopicRecipe:
    """An ontology file, with the choices that its topic depends on."""

    path: Path
    roots: tuple[str, ...] = ()
    reason: bool = False
    fetch_import: Callable[[str], bytes] | None = None
    terms: TermChanges | None = None

    @cached_property
    def key(self) -> str:
        choices = [self.roots, self.reason, bool(self.fetch_import), repr(self.terms)]
        # The file's name may stand in for a title.
        return topic_key([_hash_file(self.path), self.path.name, choices, has_embedding_model()])

    def cached(self) -> CompiledTopic | None:
        return cached_topic(self.key, self.path)

    def compiled(self, ontology: "Ontology | None" = None) -> CompiledTopic:
        """`ontology` is what `read` returns, if that is at hand."""
        if compiled := self.cached():
            return compiled
        log.info("Reading %s and compiling its topic.", self.path.name)
        with collector_paused():
            return _compile(self.key, self.path, self.roots, ontology or self.read())

    def read(self) -> "Ontology":
        from semcrawl.ontology.loading import load_ontology

        return load_ontology(
            self.path, reason=self.reason, fetch_import=self.fetch_import, terms=self.terms
        )


@cache
def has_embedding_model() -> bool:
    try:
        embedding_model_path()
    except SetupError as error:
        log.warning("Going on without embeddings, so fewer relevant pages are found. %s", error)
        return False
    return True


def topic_key(inputs: object, *, of_code: bool = True) -> str:
    """A hash of JSON data, and of the code that compiles and analyses."""
    return _hash(json.dumps([inputs, of_code and code_version(*_COMPILING)]).encode())


def cached_topic(key: str, path: Path = Path()) -> CompiledTopic | None:
    """`path` is the ontology's, beside which its imports must be as they were."""
    if (compiled := topic_in_cache(key)) is None:
        return None
    is_current = all(_hash_file(path.parent / name) == h for name, h in compiled.files.items())
    if compiled.lacks_translation and has_embedding_model() and has_model():
        return None
    if is_current and compiled.context == _context(path, compiled.imports, compiled.warnings):
        return compiled
    return None


def topic_in_cache(key: str) -> CompiledTopic | None:
    """Whatever has become of its files."""
    header = data_folder() / "topics" / key / "topic.json"
    try:
        compiled = CompiledTopic(**json.loads(header.read_bytes()))
        os.utime(header.parent)
    except (OSError, ValueError, TypeError):
        return None
    is_whole = compiled.ontology.is_file() and (compiled.folder / "topic.pickle").is_file()
    return compiled if is_whole else None


def _compile(key: str, path: Path, roots: Sequence[str], ontology: "Ontology") -> CompiledTopic:
    from semcrawl.ontology.lookup import find_concept
    from semcrawl.topic.branches import Role
    from semcrawl.topic.compile.compiler import compile_topic

    concepts = ontology.concepts
    root_iris = sorted({find_concept(concepts, ontology.prefixes, root) for root in roots})
    topic = compile_topic(concepts, root_iris, with_model=has_embedding_model())
    roles = {node.iri: node.role for node in topic.nodes}
    own_seeds = [s for iri in roles if roles[iri] is Role.TOPIC for s in concepts[iri].seeds]
    seeds = own_seeds if root_iris and own_seeds else [*ontology.seeds, *own_seeds]
    content = repr(
        [root_iris, *(replace(c, seeds=()) if c.seeds else c for c in concepts.values())]
    )
    content += "".join(repr((iri, c.not_called)) for iri, c in concepts.items() if c.not_called)
    imports = {iri: iri not in ontology.missing_imports for iri in ontology.imports}
    files = {_relative(f, path): _hash_file(f) for f in ontology.files if not f.samefile(path)}
    files.pop("catalog-v001.xml", None)  # only what it says of the imports counts
    compiled = CompiledTopic(
        key,
        ontology.iri,
        ontology.title,
        _hash(content.encode()),
        root_iris,
        ontology.prefixes,
        list(dict.fromkeys(seeds)),
        list(ontology.warnings),
        files,
        _context(path, imports, ontology.warnings),
        sum(role is Role.TOPIC for role in roles.values()),
        imports,
        languages=topic.languages,
        only_languages=list(ontology.languages),
        lacks_translation=topic.languages[0] != ENGLISH and not topic.glosses,
    )
    tree = [
        (iri, concept.label, roles[iri].value if iri in roles else "outside", concept.parents)
        for iri, concept in concepts.items()
    ]
    return save_topic(compiled, topic, tree, ontology.write_turtle, path)


def save_topic(
    compiled: CompiledTopic,
    topic: "Topic",
    tree: Sequence[tuple[str, str, str, Sequence[str]]],
    write_turtle: Callable[[Path], object],
    path: Path = Path(),
) -> CompiledTopic:
    compiled.folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=compiled.folder.parent) as scratch:
        entry = Path(scratch, compiled.key)
        entry.mkdir()
        write_turtle(entry / "ontology.ttl")
        (entry / "topic.pickle").write_bytes(pickle.dumps(topic))
        (entry / "tree.json").write_text(json.dumps(tree), encoding="utf-8")
        (entry / "topic.json").write_text(json.dumps(asdict(compiled)), encoding="utf-8")
        _install(entry, compiled, path)
    return compiled


def _install(entry: Path, compiled: CompiledTopic, path: Path) -> None:
    from filelock import FileLock

    topics = compiled.folder.parent
    with FileLock(topics / "lock"):
        if (
            cached_topic(compiled.key, path) is None
        ):  # else another run was quicker, and is using it
            shutil.rmtree(compiled.folder, ignore_errors=True)
            entry.rename(compiled.folder)
        entries = [header.parent for header in topics.glob("*/topic.json")]
        for old in sorted(entries, key=lambda folder: folder.stat().st_mtime)[:-_MAX_CACHED]:
            shutil.rmtree(old, ignore_errors=True)


def _relative(file: Path, ontology: Path) -> str:
    file, folder = file.resolve(), ontology.parent.resolve()
    return os.path.relpath(file, folder) if file.drive == folder.drive else str(file)


def _context(path: Path, imports: dict[str, bool], warnings: Sequence[str]) -> str:
    """Warnings name files by their folder."""
    if not imports and not warnings:
        return ""
    from semcrawl.topic.compile.surroundings import surroundings

    folder = str(path.resolve().parent) if warnings else ""
    return _hash(json.dumps([surroundings(path, imports), folder]).encode())


@cache
def code_version(*packages: str) -> str:
    """A pickle is good only for the code that made it."""
    files = [f for name in packages for f in (Path(__file__).parents[2] / name).rglob("*.py")]
    return _hash(b"".join(file.read_bytes() for file in sorted(files)))


def _hash_file(path: Path) -> str:
    try:
        return file_digest(path)
    except OSError:
        return ""


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]
