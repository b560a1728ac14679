import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
HOMES = {
    "semcrawl": "semcrawl",
    "ontologies": "semcrawl/_ontologies",
    "queries": "semcrawl/_queries",
    "examples": "semcrawl/_examples",
}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A copy, since a build leaves files behind and would reuse stale ones."""
    copy = tmp_path_factory.mktemp("source")
    for folder in HOMES:
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__py*", ".*"))
    for file in ("setup.cfg", "pyproject.toml", "README.md"):
        shutil.copy(ROOT / file, copy)
    return copy


@pytest.fixture(scope="module")
def wheel(source):
    command = [sys.executable, "-m", "build", "--wheel", "--no-isolation"]
    done = subprocess.run(command, cwd=source, capture_output=True, encoding="utf-8", timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as archive:
        yield archive


def test_the_wheel_holds_every_module_and_all_bundled_data(source, wheel):
    expected = {
        f"{home}/{file.relative_to(source / folder).as_posix()}"
        for folder, home in HOMES.items()
        for file in (source / folder).rglob("*")
        if file.is_file()
    }
    packed = {name for name in wheel.namelist() if ".dist-info/" not in name}
    assert packed == expected, "List new packages and data in setup.cfg."


def test_the_installed_copy_finds_its_own_data(wheel, tmp_path):
    wheel.extractall(tmp_path)
    probe = (
        "from semcrawl.cli.main import main; from semcrawl.ontology.locating import find_ontology;"
        "print(find_ontology('health.owl')); main(['query'])"
    )
    printed = subprocess.check_output(
        [sys.executable, "-c", probe],
        cwd=tmp_path,
        env=os.environ | {"PYTHONUTF8": "1"},
        encoding="utf-8",
    )
    ontology, queries = printed.split("\n", 1)
    assert Path(ontology).samefile(tmp_path / "semcrawl" / "_ontologies" / "health.owl")
    assert "where-and-when" in queries
