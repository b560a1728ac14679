"""semcrawl's own branches for Windows and macOS, as far as they can run on another system."""

import os
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from semcrawl import Crawl, certificates, files
from semcrawl.graph.query import process
from semcrawl.web import urls
from semcrawl.web.http import connections
from tests.commands import semcrawl

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="imitates other systems on Linux")


@pytest.fixture
def pretend(monkeypatch):
    """Only semcrawl's modules are told; libraries go on as they are."""

    def be(system):
        for module in (certificates, files, process, connections):
            monkeypatch.setattr(module, "sys", SimpleNamespace(platform=system))
        if system == "win32":
            for name in ("fcntl", "resource"):
                monkeypatch.setitem(sys.modules, name, None)

    return be


def test_on_windows_a_file_is_closed_before_it_is_renamed(pretend, tmp_path, monkeypatch):
    pretend("win32")
    replace = Path.replace

    def replace_unless_open(source, target):
        if source in (link.resolve() for link in Path("/proc/self/fd").iterdir()):
            raise PermissionError(13, "The file is being used by another process")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", replace_unless_open)
    with files.replacing(tmp_path / "pages.csv") as partial:
        partial.write_bytes(b"new")
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [
        ("pages.csv", b"new")
    ]


@pytest.mark.slow
@pytest.mark.parametrize("system", ["win32", "darwin"])
def test_a_crawl_goes_on_and_is_exported(system, pretend, example_crawl, serve, tmp_path):
    crawl = Crawl(shutil.copytree(example_crawl, tmp_path / "crawl"))
    site = serve({"/": "<title>Cholera</title><p>Cholera is a disease that causes diarrhoea."})
    pretend(system)
    crawl.run(seeds=[site.url()], workers=1)
    assert site.paths[0] == "/"
    crawl.export(tmp_path / "pages.csv", all_pages=True)
    assert site.url() in (tmp_path / "pages.csv").read_text("utf-8")


def test_memory_is_in_bytes_on_macos_and_unknown_on_windows(pretend):
    on_linux = process._peak_memory()
    pretend("darwin")
    assert process._peak_memory() == pytest.approx(on_linux / 1024, rel=0.1)
    pretend("win32")
    assert process._peak_memory() == 0


def test_a_file_s_place_begins_with_its_drive(monkeypatch):
    monkeypatch.setattr(urls, "os", SimpleNamespace(name="nt", fsdecode=os.fsdecode))
    assert urls.place_of("file:///C:/My%20notes/caf%C3%A9.pdf") == "C:/My notes/café.pdf"


@pytest.mark.slow
def test_a_pipe_in_windows_code_page_takes_any_letter(example_crawl):
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    query = 'SELECT ("β-lactam" AS ?name) {}'
    assert "β-lactam" in semcrawl("query", query, "--crawl", example_crawl, env=environment).stdout
