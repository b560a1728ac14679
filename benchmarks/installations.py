"""Installations of semcrawl, run through their own command, so that two can be compared."""

import os
import shlex
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path

from judges import FLAGS

_CACHES = ("topics", "text-vectors", "relations")  # what use adds to the language data
_FIND_PACKAGE = "import semcrawl; print(semcrawl.__path__[0])"


@dataclass(frozen=True)
class Installation:
    name: str
    python: Path
    data: Path
    python_path: str = ""

    @property
    def variables(self) -> dict[str, str]:
        return {"SEMCRAWL_DATA": str(self.data), "PYTHONPATH": self.python_path}

    @property
    def package(self) -> Path:
        return Path(self.run_python("-P", "-c", _FIND_PACKAGE).strip())

    def set_up(self) -> None:
        """With bytecode, as on any machine that is allowed to write it."""
        self.run("setup")
        self.run_python("-m", "compileall", "-q", self.package)

    def with_empty_caches(self, scratch: Path) -> "Installation":
        """As just after set-up."""
        data = Path(tempfile.mkdtemp(dir=scratch))
        for entry in self.data.iterdir():
            if entry.name == "corpora":  # NLTK follows no link out of the folder
                shutil.copytree(entry, data / entry.name)
            elif entry.is_dir() and entry.name not in _CACHES:
                (data / entry.name).symlink_to(entry.absolute())
        return replace(self, data=data)

    def crawl_command(self, folder: Path | None = None) -> str:
        """For the judge."""
        variables = [f"{name}={value}" for name, value in self.variables.items()]
        command = shlex.join(["env", *variables, str(self.python), "-P", "-m", "semcrawl", "run"])
        return f"{command} {FLAGS.replace('{out}', shlex.quote(str(folder))) if folder else FLAGS}"

    def run(self, *arguments: object) -> str:
        return self.run_python("-P", "-m", "semcrawl", *arguments)

    def seconds(self, *arguments: object) -> float:
        began = time.monotonic()
        self.run(*arguments)
        return time.monotonic() - began

    def run_python(self, *arguments: object, folder: Path | None = None) -> str:
        command, variables = list(map(str, [self.python, *arguments])), os.environ | self.variables
        done = subprocess.run(command, capture_output=True, text=True, env=variables, cwd=folder)
        if done.returncode:
            raise SystemExit(f"{shlex.join(command[:8])} failed:\n{done.stderr[-2000:]}")
        return done.stdout
