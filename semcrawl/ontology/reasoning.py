"""Classify with the HermiT that owlready2 ships.

It is run directly on the merged triples: owlready2's own loader would fetch imports.
"""

import importlib.util
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pyoxigraph import NamedNode, RdfFormat, Triple, serialize

from semcrawl.errors import OntologyError, SetupError
from semcrawl.ontology.source import printable
from semcrawl.ontology.terms import EQUIVALENT_CLASS, SUBCLASS_OF, TYPE, is_iri
from semcrawl.vocabulary import OWL

MAX_REASONING_SECONDS = 1800
MAX_REASONING_MEGABYTES = 4000

_AXIOM = re.compile(r"^(SubClassOf|EquivalentClasses|Type)\( <(.*)> \)\s*$", re.MULTILINE)
_PREDICATES = {"SubClassOf": SUBCLASS_OF, "EquivalentClasses": EQUIVALENT_CLASS, "Type": TYPE}
_WAY_OUT = "or run without --reason."


@dataclass
class Inferences:
    triples: list[Triple] = field(default_factory=list)
    unsatisfiable: set[str] = field(default_factory=set)


def classify(triples: Sequence[Triple], name: str) -> Inferences:
    with tempfile.TemporaryDirectory(prefix="semcrawl-") as folder:
        path = Path(folder) / "ontology.nt"
        serialize(triples, path, RdfFormat.N_TRIPLES)
        output = _run_hermit(path, name)
    axioms = [(kind, iris.split("> <")) for kind, iris in _AXIOM.findall(output)]
    inferences = Inferences()
    for kind, iris in axioms:
        if kind == "EquivalentClasses" and OWL + "Nothing" in iris:
            inferences.unsatisfiable |= set(iris) - {OWL + "Nothing"}
    left_out = inferences.unsatisfiable | {OWL + "Thing", OWL + "Nothing"}
    for kind, iris in sorted(axioms):
        if left_out.isdisjoint(iris) and all(map(is_iri, iris)):
            first, *others = map(NamedNode, iris)
            predicate = NamedNode(_PREDICATES[kind])
            inferences.triples += [Triple(first, predicate, other) for other in others]
    return inferences


def _run_hermit(path: Path, name: str) -> str:
    command = [
        *(_java(), f"-Xmx{MAX_REASONING_MEGABYTES}M"),
        *("-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8"),
        *("-cp", _class_path(), "org.semanticweb.HermiT.cli.CommandLine"),
        *("-c", "-I", "--ignoreUnsupportedDatatypes", path.as_uri()),
    ]
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=MAX_REASONING_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise OntologyError(
            f"The reasoner didn't finish {name} in {MAX_REASONING_SECONDS // 60} minutes. "
            f"Export the inferred axioms from Protégé with a faster one such as ELK, {_WAY_OUT}"
        ) from None
    except OSError as error:
        raise _no_java(f"it can't be started ({error.strerror})") from None
    if done.returncode or "It all went pear-shaped" in done.stderr:
        raise _failure(done.stderr + done.stdout, name)
    return done.stdout


def _failure(output: str, name: str) -> OntologyError | SetupError:
    if "Inconsistent" in output:
        return OntologyError(
            f"{name} is inconsistent: its axioms contradict each other. "
            f"Start the reasoner in Protégé to see which, {_WAY_OUT}"
        )
    if "OutOfMemoryError" in output:
        cause = f"it needs more than {MAX_REASONING_MEGABYTES} MB of memory"
    elif found := re.search(r"(?:Exception|Error|pear-shaped): (.+)", output):
        cause = printable(found[1])[:300].rstrip(". ")
    else:  # macOS has a "java" that only says where to get Java
        first_line = printable(output.strip().partition("\n")[0])[:200]
        return _no_java(f"it doesn't run ({first_line})")
    return OntologyError(f"The reasoner can't classify {name}: {cause}. Change that, {_WAY_OUT}")


def _java() -> str:
    home = os.environ.get("JAVA_HOME")
    java = (home and shutil.which("java", path=Path(home) / "bin")) or shutil.which("java")
    if not java:
        raise _no_java("none is on PATH or in JAVA_HOME")
    return java


def _no_java(cause: str) -> SetupError:
    return SetupError(f"Reasoning needs Java, and {cause}. Install a Java runtime, {_WAY_OUT}")


def _class_path() -> str:
    package = importlib.util.find_spec("owlready2")
    folder = Path(package.origin).parent / "hermit" if package and package.origin else None
    if not folder or not (folder / "HermiT.jar").is_file():
        raise SetupError(f"Reasoning needs HermiT from owlready2. Install owlready2, {_WAY_OUT}")
    return os.pathsep.join([str(folder), str(folder / "HermiT.jar")])
