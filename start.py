"""Sets semcrawl up in the folder .venv, using nothing but Python.

python start.py            then crawl the example site and query it
python start.py open       then open semcrawl in your browser
python start.py COMMAND    then run any of semcrawl's commands, such as `run` or `query`
python start.py test       then run the tests; further arguments go to pytest
"""

from __future__ import annotations  # this file also runs on a Python too old for semcrawl

import csv
import hashlib
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

IS_WINDOWS = sys.platform == "win32"
ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
RECEIPT = ENVIRONMENT / "installed.json"
LOG = ROOT / "install.log"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if IS_WINDOWS else "bin/python")
ENDING = {"win32": "cmd", "darwin": "command"}.get(sys.platform, "sh")  # that a double click runs
LAUNCHER = ROOT / f"semcrawl.{ENDING}"
BASE_PYTHON = getattr(sys, "_base_executable", sys.executable)  # outside any environment

# Left to itself, uv would compile a library's newest release in preference to an older wheel.
WHEELS_ONLY = ["--only-binary=:all:", "--no-binary=semcrawl,owlready2,jstyleson"]
PIP_TO_UV = {"index-url": "UV_DEFAULT_INDEX", "proxy": "HTTPS_PROXY", "cert": "SSL_CERT_FILE"}
DESCRIBE = """
import json, platform, sys, sysconfig as config
print(json.dumps(dict(
    version=sys.version_info[:2], system=sys.platform, macos=platform.mac_ver()[0],
    machine=config.get_platform()[4:] if sys.platform == "win32" else platform.machine(),
    is_usual=sys.implementation.name == "cpython" and not config.get_config_var("Py_GIL_DISABLED"),
    packages=config.get_path("purelib"))))
"""


class InstallError(Exception):
    """Its text is the cause, in one line."""


def main(arguments: list[str]) -> int:
    command = arguments[0] if arguments else ""
    if command in ("-h", "--help", "help"):
        print(__doc__)
        arguments = ["--help"]
        if not RECEIPT.exists():
            return 0
    flags = {argument.partition("=")[0] for argument in arguments}
    extras = {extra for extra in ("render", "cluster") if f"--{extra}" in flags}
    set_up({"test"} if command == "test" else extras, is_thorough=command in ("", "open", "test"))
    if command in ("", "open", "test"):
        os.chdir(ROOT)
    if command == "test":  # the tests themselves may reach nothing but loopback
        return run("semcrawl", "setup") or run("pytest", *arguments[1:])
    is_here = Path.cwd().resolve() == ROOT
    typed = os.path.join(".", LAUNCHER.name) if is_here else f'"{LAUNCHER}"'
    os.environ["SEMCRAWL_LAUNCHER"] = typed
    if command == "open":
        arguments = ["serve", "--start", *arguments[1:]]
    if arguments:
        return run("semcrawl", *arguments)
    status = run("semcrawl", "demo")
    if not status:
        print(f"\nType those in {ROOT}.")
        print(f"For a crawl of your own in the browser, type {typed} alone, or double-click it.")
    return status


def run(*arguments: str) -> int:
    """Ctrl-C reaches the program by itself, which may take a moment to save its work."""
    with subprocess.Popen([str(PYTHON), "-P", "-m", *arguments]) as program:
        signal.signal(signal.SIGTERM, lambda *_: program.terminate())
        usual = signal.signal(signal.SIGINT, signal.SIG_IGN)
        status = program.wait()
    signal.signal(signal.SIGINT, usual)
    return status if status >= 0 else 128 - status


def set_up(extras: set[str], *, is_thorough: bool) -> None:
    """Installs what is missing, in a new environment if the present one is past that."""
    try:
        receipt = json.loads(RECEIPT.read_bytes())
    except (OSError, ValueError):
        receipt = {}
    python = describe(PYTHON)
    packages = Path(python["packages"]) if python else ENVIRONMENT
    wanted = {
        "folder": str(ROOT),
        "setup.cfg": hashlib.sha256((ROOT / "setup.cfg").read_bytes()).hexdigest(),
        "extras": sorted(extras.union(receipt.get("extras", ()))),
    }
    if not python or objection(python):
        fault = "has no Python that works"
    elif receipt.get("folder", str(ROOT)) != str(ROOT):
        fault = "was made in another folder"
    else:
        fault = "has lost files" if is_thorough and has_lost_files(packages) else ""
    if fault and os.path.lexists(ENVIRONMENT):
        say(f".venv {fault}, so it is made again. Your crawls are not in it.")
        ENVIRONMENT.unlink() if ENVIRONMENT.is_symlink() else shutil.rmtree(ENVIRONMENT)
    is_whole = set(receipt.pop("names", ())) <= set(names_in(packages))
    if fault or receipt != wanted or not is_whole:
        install(f".[{','.join(wanted['extras'])}]" if wanted["extras"] else ".")
        wanted["names"] = names_in(Path(describe(PYTHON)["packages"]))
        RECEIPT.write_text(json.dumps(wanted), encoding="utf-8")
    if is_thorough or not LAUNCHER.exists():
        write_launcher()


def describe(python: Path | str) -> dict:
    """Empty for a Python that doesn't run."""
    try:
        command = [str(python), "-I", "-c", DESCRIBE]
        return json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL))
    except (OSError, ValueError, subprocess.CalledProcessError):
        return {}


def objection(python: dict) -> str:
    """Why a library that semcrawl needs has no wheel for this Python; empty if all have."""
    version = tuple(python["version"])
    name = f"Python {version[0]}.{version[1]}"
    if not (3, 11) <= version <= (3, 14):
        return f"semcrawl needs Python 3.11 to 3.14, and this is {name}"
    if not python["is_usual"]:
        return "semcrawl needs the usual build of Python, not PyPy or a free-threaded one"
    if python["system"] == "win32" and python["machine"] != "amd64":
        return "On Windows, semcrawl needs the 64-bit Python for x64, on an ARM computer too"
    is_old_mac = python["macos"] and (
        python["machine"] != "arm64" or int(python["macos"].split(".")[0]) < 14
    )
    if is_old_mac and version == (3, 14):
        return f"On an Intel Mac, or before macOS 14, semcrawl can't run on {name}"
    return ""


def names_in(packages: Path) -> list[str]:
    return sorted(folder.name.partition("-")[0] for folder in packages.glob("*.dist-info"))


def has_lost_files(packages: Path) -> bool:
    """As after a virus scanner, a disk cleaner or a copy that was cut short."""
    for record in packages.glob("*.dist-info/RECORD"):
        for name, checksum, *_ in filter(None, csv.reader(record.read_text("utf-8").splitlines())):
            if checksum and not os.path.exists(os.path.join(packages, name)):
                return True
    return False


def install(requirement: str) -> None:
    """With uv if it can be had, which takes seconds where pip takes minutes."""
    is_new = not PYTHON.exists()
    unsuitable = objection(describe(BASE_PYTHON)) if is_new else ""
    advice = "Install Python 3.13 from https://www.python.org/downloads/ and run start.py with it."
    if unsuitable:
        say(f"{unsuitable}. Trying to get one that suits. If that fails: {advice}")
    say("Installing semcrawl in .venv.")
    LOG.write_bytes(b"")
    with tempfile.TemporaryDirectory(prefix=".uv-", dir=ROOT) as scratch:
        try:
            install_with_uv(requirement, Path(scratch), is_new, bool(unsuitable))
        except InstallError as error:
            if unsuitable and not PYTHON.exists():
                sys.exit(f"No suitable Python could be had ({error}). {advice}")
            say("Going on with pip, which takes a few minutes.")
            install_with_pip(requirement)
    LOG.unlink()


def install_with_uv(requirement: str, scratch: Path, is_new: bool, needs_python: bool) -> None:
    # Optimising owlready2's C parser, which semcrawl doesn't use, would take half of the install.
    uv, settings = shutil.which("uv"), {"UV_SYSTEM_CERTS": "1", "CFLAGS": "-O0 -g0"}
    pip = find_pip(scratch) if not uv else [BASE_PYTHON, "-m", "pip"]
    listed = subprocess.run([*pip, "config", "list"], capture_output=True).stdout
    for name, value in re.findall(r"^[:\w]+\.([\w-]+)='(.*)'", os.fsdecode(listed), re.MULTILINE):
        if name in PIP_TO_UV:  # an organisation sets these for pip, and uv doesn't read them
            settings[PIP_TO_UV[name]] = value
    if not uv:
        call(*pip, "install", "--only-binary", ":all:", "--no-user", "--target", scratch, "uv")
        uv = shutil.which("uv", path=str(scratch / "bin")) or "uv"
    if is_new:
        other = "cpython-3.13-windows-x86_64-none" if IS_WINDOWS else "cpython>=3.11,<3.14"
        python = other if needs_python else BASE_PYTHON
        call(uv, "venv", "--no-project", "--python", python, ENVIRONMENT, **settings)
    wanted = ["--editable", requirement, "pip"]
    if sys.dont_write_bytecode:  # else Python compiles a module when it is first used, once
        wanted.append("--compile-bytecode")
    call(uv, "pip", "install", "--python", PYTHON, *WHEELS_ONLY, *wanted, **settings)


def find_pip(scratch: Path) -> list[str]:
    if not subprocess.run([BASE_PYTHON, "-m", "pip", "--version"], capture_output=True).returncode:
        return [BASE_PYTHON, "-m", "pip"]
    call(BASE_PYTHON, "-m", "venv", scratch / "pip")
    return [str(scratch / "pip" / PYTHON.relative_to(ENVIRONMENT)), "-m", "pip"]


def install_with_pip(requirement: str) -> None:
    try:
        if not PYTHON.exists():
            call(BASE_PYTHON, "-m", "venv", "--without-pip", ENVIRONMENT)
        if "pip" not in names_in(Path(describe(PYTHON)["packages"])):
            call(PYTHON, "-m", "ensurepip")
    except InstallError:
        sys.exit(
            "This Python can't make an environment. On Debian or Ubuntu, enter "
            "`sudo apt install python3-venv`, and run start.py again."
        )
    try:
        call(PYTHON, "-m", "pip", "install", "--prefer-binary", "--editable", requirement)
    except InstallError as error:
        sys.exit(
            f"semcrawl could not be installed ({error}). Check the network and the free disk, "
            f"and run start.py again. Behind a proxy, set HTTPS_PROXY. {LOG} has the details."
        )


def call(*command: str | Path, **defaults: str) -> None:
    """Shows an installer's progress, and keeps the rest of what it says for the log."""
    environment = {**defaults, **os.environ, "PIP_REQUIRE_VIRTUALENV": "0", "NO_COLOR": "1"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    cause = ""
    try:
        program = subprocess.Popen(list(map(str, command)), cwd=ROOT, env=environment, **pipes)
    except OSError as error:
        raise InstallError(error.strerror) from error
    with program, LOG.open("ab") as log:
        for raw in program.stdout:
            log.write(raw)
            line = raw.decode(errors="replace").strip()
            if re.match(r"(Downloading|Building|Installed \d|Installing coll)(?!.*metadata)", line):
                say(f"  {line[:76]}")
            elif re.match(r"(error|cause|caused by):", line, re.IGNORECASE):
                cause = line.partition(":")[2].strip()
    if program.returncode:
        raise InstallError(cause or f"{Path(command[0]).name} failed")


def write_launcher() -> None:
    """It goes through this file, so that it still works once the folder is moved or updated."""
    if IS_WINDOWS:  # chcp: the path may have letters that the console's code page lacks
        start = f'"{BASE_PYTHON.replace("%", "%%")}" "%~dp0start.py"'
        lines = ["@echo off", "chcp 65001 >nul"]
        lines += [f'if "%~1"=="" ({start} open || pause) else {start} %*']
    else:
        start = f'{shlex.quote(BASE_PYTHON)} "$(dirname "$0")/start.py"'
        lines = ["#!/bin/sh", "[ $# -gt 0 ] || set -- open", f'exec {start} "$@"']
    text = "".join(line + ("\r\n" if IS_WINDOWS else "\n") for line in lines).encode()
    if not LAUNCHER.exists() or LAUNCHER.read_bytes() != text:  # a shell may be reading it
        LAUNCHER.write_bytes(text)
        LAUNCHER.chmod(0o755)


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        sys.exit(f"{error.filename or 'start.py'}: {error.strerror or error}")
