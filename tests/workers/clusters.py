"""Real `dask scheduler` and `dask worker` processes on 127.0.0.1."""

import contextlib
import json
import os
import subprocess
import sys
import time

import psutil

from semcrawl.language.data import data_folder

# With no dashboard, Dask still serves its health routes, by default on every interface.
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
NO_SEMCRAWL = "import sys\nsys.modules['semcrawl'] = None\n"


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value


def submit(pool, responses):
    """A function that waits for the results."""
    futures = list(map(pool.submit, responses))
    return lambda: [str(f.exception(90) or "") or f.result() for f in futures]


def kill(process):
    """With all that it started, as when a machine loses power."""
    with contextlib.suppress(psutil.NoSuchProcess):
        for each in [process, *process.children(recursive=True)]:
            with contextlib.suppress(psutil.NoSuchProcess):
                each.kill()
        process.wait()


class Cluster:
    """Each process has a working folder and a data folder of its own."""

    def __init__(self, folder, *flags):
        self.folder, self.flags, self.processes = folder, [*LOOPBACK, *flags], []
        folder.mkdir(exist_ok=True)
        file = folder / "scheduler.json"
        own = ["--port", 0, "--scheduler-file", file]
        self.scheduler = self._start("scheduler", ["scheduler", *own], NO_SEMCRAWL)
        until(lambda: file.exists() and file.read_bytes().rstrip().endswith(b"}"))
        self.address = json.loads(file.read_bytes())["address"]

    def add_worker(self, name, threads=1, *, preload="", has_data=True):
        data = self.folder / name / "data"
        data.mkdir(parents=True)
        for part in data_folder().iterdir() if has_data else ():
            if part.is_dir() and part.name not in ("topics", "corpora"):
                (data / part.name).symlink_to(part, target_is_directory=True)
        own = ["--name", name, "--nthreads", threads, "--no-nanny", "--local-directory", "."]
        return self._start(name, ["worker", self.address, *own], preload)

    def wait_for(self, name):
        until(lambda: b"Registered to" in (self.folder / name / "log").read_bytes())

    def close(self):
        for process in self.processes:
            kill(process)

    def _start(self, name, arguments, preload):
        home = self.folder / name
        home.mkdir(exist_ok=True)
        (home / "preload.py").write_text(preload, encoding="utf-8")
        arguments = [*arguments, *self.flags, "--preload", "preload.py"]
        with (home / "log").open("wb") as log:
            process = psutil.Popen(
                [sys.executable, "-m", "dask", *map(str, arguments)],
                cwd=home,
                env=os.environ | {"SEMCRAWL_DATA": str(home / "data")},
                stdout=log,
                stderr=subprocess.STDOUT,
            )
        self.processes.append(process)
        return process
