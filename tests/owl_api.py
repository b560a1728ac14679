"""Loads files in the OWL API, the library that Protégé is built on."""

import os
import shutil
import subprocess
from collections import defaultdict
from pathlib import Path

import pytest

JARS = Path(os.environ.get("OWLAPI_JARS", "/usr/share/java"))
_NEEDED = (
    *("owlapi-api", "owlapi-apibinding", "owlapi-impl", "owlapi-parsers", "owlapi-oboformat"),
    *("owlapi-tools", "guava", "caffeine", "hppcrt", "commons-io", "commons-rdf-api", "xz"),
    *("atinject-jsr330-api", "jsr305", "slf4j-api", "slf4j-nop"),
)


def load_in_owl_api(files):
    """For each file, lists under "imported", "axiom", "header", "violation" and "unparsed"."""
    jars = [JARS / f"{name}.jar" for name in _NEEDED]
    if not (shutil.which("java") and shutil.which("javac") and jars[0].is_file()):
        pytest.skip("needs a JDK and the OWL API (Debian: default-jdk-headless, libowlapi-java)")
    source = Path(__file__).with_name("OwlCheck.java")
    options = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Dfile.encoding=UTF-8"]
    command = ["java", *options, "-cp", os.pathsep.join(map(str, jars)), source, *files]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    assert done.returncode == 0, done.stderr[:3000]
    reports = {Path(file): defaultdict(list) for file in files}
    for line in done.stdout.split("\n")[:-1]:
        file, kind, value = line.split("\t")
        reports[Path(file)][kind].append(value)
    return reports
