"""start.py with the real uv and pip, on a project that needs nothing from the network."""

import importlib.util
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

START = Path(__file__).parents[1] / "start.py"
UV = shutil.which("uv", path=str(Path(sys.executable).parent))
BACKEND = """
import os, zipfile

def make_wheel(folder, name, files, metadata=""):
    info = f"{name}-1.dist-info"
    files[f"{info}/METADATA"] = f"Metadata-Version: 2.1\\nName: {name}\\nVersion: 1\\n{metadata}"
    files[f"{info}/WHEEL"] = "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n"
    files[f"{info}/RECORD"] = "".join(f"{path},,\\n" for path in files)
    with zipfile.ZipFile(f"{folder}/{name}-1-py3-none-any.whl", "w") as wheel:
        for path, text in files.items():
            wheel.writestr(path, text)
    return f"{name}-1-py3-none-any.whl"

def build_editable(folder, *_, **__):
    needs = "Requires-Dist: library\\nProvides-Extra: render\\n"
    needs += "Requires-Dist: browser; extra == 'render'\\n"
    return make_wheel(folder, "semcrawl", {"semcrawl.pth": os.getcwd()}, needs)
"""
PROGRAM = """
import json, os, signal, sys, time, library
if "wait" in sys.argv:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(7))
    print(flush=True)
    time.sleep(30)
print(json.dumps([os.path.dirname(__file__), os.getcwd(), *sys.argv[1:]]))
sys.exit(3 if "fail" in sys.argv else 0)
"""

needs_uv = pytest.mark.skipif(not UV, reason="uv, of the test extra, is not installed")
posix = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX links, shells and signals")


@pytest.fixture
def project(tmp_path, monkeypatch):
    folder, wheels, tools = tmp_path / "my café's", tmp_path / "wheels", tmp_path / "tools"
    for each in (folder, wheels, tools):
        each.mkdir()
    shutil.copy(START, folder)
    build = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
    files = {"pyproject.toml": build, "backend.py": BACKEND, "semcrawl.py": PROGRAM}
    for name, text in {**files, "setup.cfg": ""}.items():
        (folder / name).write_text(text, "utf-8")
    exec(BACKEND, backend := {})
    for name in ("library", "browser", "pip"):
        backend["make_wheel"](wheels, name, {f"{name}.py": ""})
    (tmp_path / "uv.toml").write_text("no-index = true\n", "utf-8")
    for name in ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PATH", os.pathsep.join([str(Path(UV or tools).parent), os.defpath]))
    settings = {"UV_OFFLINE": "1", "UV_PYTHON_DOWNLOADS": "never", "PIP_NO_INDEX": "1"}
    settings |= {"UV_CONFIG_FILE": tmp_path / "uv.toml", "UV_CACHE_DIR": tmp_path / "cache"}
    settings |= {"UV_FIND_LINKS": wheels, "PIP_FIND_LINKS": wheels, "PYTHONUTF8": "1"}
    settings |= {"PYTHONPYCACHEPREFIX": tmp_path.parent / "bytecode"}
    for name, value in settings.items():
        monkeypatch.setenv(name, str(value))
    return folder


def start(folder, *arguments, program=None, cwd=None):
    command = [program] if program else [sys.executable, folder / "start.py"]
    options = {"capture_output": True, "encoding": "utf-8", "timeout": 300}
    return subprocess.run([*command, *arguments], cwd=cwd or folder, **options)


def started(done):
    """Where the program is, where it ran, and its arguments."""
    assert done.stdout, done.stderr
    return json.loads(done.stdout.splitlines()[0])


def installed(folder, name):
    return next(folder.glob(f".venv/**/site-packages/{name}"), None)


def load(folder, monkeypatch, system):
    spec = importlib.util.spec_from_file_location("start", folder / "start.py")
    module = importlib.util.module_from_spec(spec)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        spec.loader.exec_module(module)
    return module


@pytest.mark.slow
@needs_uv
@posix
def test_it_installs_once_and_leaves_a_launcher(project, tmp_path):
    first = start(project)
    assert started(first) == [str(project), str(project), "demo"]
    assert "Installing" in first.stderr and "with pip" not in first.stderr
    (launcher,) = (path for path in project.glob("semcrawl.*") if path.suffix != ".py")
    assert f"./{launcher.name}" in first.stdout
    assert not [*project.glob(".uv-*"), *project.glob("*.log")]

    again = start(project, "query", "a b", "fail", program=launcher, cwd=tmp_path)
    assert started(again) == [str(project), str(tmp_path), "query", "a b", "fail"]
    assert (again.returncode, again.stderr) == (3, "")
    assert started(start(project, program=launcher))[2:] == ["serve", "--start"]

    with subprocess.Popen([launcher, "wait"], stdout=subprocess.PIPE) as crawl:
        crawl.stdout.readline()
        crawl.send_signal(signal.SIGTERM)
    assert crawl.returncode == 7

    assert not installed(project, "browser.py")
    start(project, "run", "--render")
    assert installed(project, "browser.py")


@pytest.mark.slow
@needs_uv
@posix
def test_a_moved_or_broken_environment_is_mended(project):
    start(project, "run", "--render")
    folder = project.rename(project.with_name("elsewhere"))

    def mended():
        done = start(folder)
        assert started(done)[0] == str(folder)
        assert installed(folder, "browser.py")
        return done.stderr

    assert "was made in another folder" in mended()
    (folder / ".venv/bin/python").unlink()
    (folder / ".venv/bin/python").symlink_to("/removed/in/an/upgrade")
    assert "has no Python that works" in mended()
    record = installed(folder, "library-1.dist-info") / "RECORD"
    record.unlink()  # it is a link into uv's cache
    record.write_text("library/quarantined.so,sha256=0,1\n", "utf-8")
    assert "has lost files" in mended()
    installed(folder, "library.py").unlink()
    shutil.rmtree(installed(folder, "library-1.dist-info"))
    assert "made again" not in mended()
    assert mended() == ""


@pytest.mark.slow
@posix
def test_without_uv_pip_installs_and_its_failure_is_one_message(project, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path / "tools"))
    wheel = next(tmp_path.glob("wheels/library*"))
    away = wheel.rename(tmp_path / wheel.name)
    failed = start(project)
    assert failed.returncode == 1
    assert "ERROR" not in failed.stderr and "ERROR" in (project / "install.log").read_text("utf-8")
    assert failed.stderr.splitlines()[-1].startswith(
        "semcrawl could not be installed (No matching distribution found for library"
    )
    away.rename(wheel)
    assert started(start(project))[2:] == ["demo"]


@pytest.mark.parametrize(
    ("version", "system", "machine", "macos", "expected"),
    [
        ((3, 11), "linux", "x86_64", "", ""),
        ((3, 14), "linux", "aarch64", "", ""),
        ((3, 9), "darwin", "arm64", "15.1", "3.11 to 3.14, and this is Python 3.9"),
        ((3, 15), "linux", "x86_64", "", "3.11 to 3.14, and this is Python 3.15"),
        ((3, 14), "darwin", "arm64", "14.0", ""),
        ((3, 14), "darwin", "arm64", "13.6", "before macOS 14"),
        ((3, 14), "darwin", "x86_64", "15.1", "Intel Mac"),
        ((3, 13), "darwin", "x86_64", "13.6", ""),
        ((3, 14), "win32", "amd64", "", ""),
        ((3, 13), "win32", "arm64", "", "for x64"),
        ((3, 13), "win32", "2", "", "64-bit"),
    ],
)
def test_a_python_with_no_wheels_is_known(version, system, machine, macos, expected, monkeypatch):
    module = load(START.parent, monkeypatch, system)
    python = {
        "version": version,
        "system": system,
        "machine": machine,
        "macos": macos,
        "is_usual": True,
    }
    objection = module.objection(python)
    assert expected in objection and bool(objection) == bool(expected)


@pytest.mark.slow
@needs_uv
def test_where_no_python_suits_it_says_which_to_install_first(project, monkeypatch, capsys):
    module = load(project, monkeypatch, "win32")
    arm = {"version": [3, 13], "system": "win32", "machine": "arm64", "macos": "", "is_usual": True}
    monkeypatch.setattr(module, "describe", lambda path: arm if path == module.BASE_PYTHON else {})
    with pytest.raises(SystemExit, match="windows-x86_64.*Install Python 3.13 from"):
        module.main([])
    assert "for x64" in (first := capsys.readouterr().err.splitlines()[0])
    assert "Install Python 3.13" in first
    assert not (project / ".venv").exists()


@pytest.mark.slow
@needs_uv
def test_uv_is_sent_to_the_index_that_is_set_for_pip(project, serve, monkeypatch):
    index = serve()
    (project.parent / "uv.toml").unlink()
    for name in ("UV_OFFLINE", "UV_CONFIG_FILE", "UV_FIND_LINKS"):
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_INDEX_URL", index.url("/simple"))
    monkeypatch.setenv("HTTPS_PROXY", index.origin)  # so nothing can leave this machine
    module = load(project, monkeypatch, sys.platform)
    with pytest.raises(module.InstallError):
        module.install_with_uv(".", project, True, False)
    assert "/simple/pip/" in index.paths


def test_windows_gets_a_batch_file_which_powershell_doesn_t_block(project, monkeypatch):
    module = load(project, monkeypatch, "win32")
    monkeypatch.setattr(module, "BASE_PYTHON", r"C:\Users\Zoë 100%\python.exe")
    module.write_launcher()
    *_, line, end = (project / "semcrawl.cmd").read_bytes().decode().split("\r\n")
    assert line.endswith(r'else "C:\Users\Zoë 100%%\python.exe" "%~dp0start.py" %*')
    assert (end, module.PYTHON.parts[-2:]) == ("", ("Scripts", "python.exe"))
