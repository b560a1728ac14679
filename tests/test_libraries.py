import sys
from functools import partial

import pytest

from semcrawl import libraries
from semcrawl.child import Child
from semcrawl.cli.main import main
from semcrawl.errors import SetupError
from semcrawl.language.embeddings import Encoder

DLL = "DLL load failed while importing onnxruntime_pybind11_state: Module not found."


def test_a_missing_onnxruntime_is_one_line(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    monkeypatch.setattr("semcrawl.cli.setup.execute", lambda _: Encoder().encode(["fever"]))
    assert main(["setup"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("semcrawl: A library can't be loaded (") and "onnxruntime" in line


@pytest.mark.slow
def test_a_worker_that_lacks_the_visual_cpp_runtime_says_where_to_get_it():
    child = Child(partial(exec, f"raise ImportError({DLL!r})"))
    with pytest.raises(SetupError, match=r"Visual C\+\+ runtime.*vc_redist.x64.exe"):
        child.started.result(60)
    child.close()


@pytest.mark.parametrize(
    ("present", "command"),
    [("pip", "-m pip install"), ("", "uv pip install --python"), ("pipx", "pipx inject semcrawl")],
)
def test_an_extra_is_asked_for_in_its_installer_s_words(present, command, monkeypatch, tmp_path):
    monkeypatch.setattr(libraries, "find_spec", {present: True}.get)
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    (tmp_path / f"{present}_metadata.json").touch()
    with pytest.raises(SetupError, match=f"`render` extra, or run: .*{command} .*playwright$"):
        libraries.require_extra("render", "playwright", "Rendering needs Playwright")
