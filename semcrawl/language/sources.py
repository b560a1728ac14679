"""The places that publish language data. Each function puts what it fetches in `scratch`."""

import os
import shutil
import subprocess
import tarfile
import zipfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from semcrawl.language.downloads import download, progress
from semcrawl.threads import ThreadPool

# Lists of its own let any user ask apt, and without its hooks nothing of the system's is touched.
_PRIVATE_APT = """
Dir::State::Lists "{folder}"; Dir::Cache "{folder}"; Acquire::Languages "none";
#clear APT::Update;
"""


def first_of(scratch: Path, *sources: Callable[[Path], Path]) -> Path:
    """What the first source that works gives. If none does, the error has each one's cause.

    A source that doesn't apply to this system raises an OSError with no text.
    """
    causes = []
    for source in sources:
        try:
            return source(scratch)
        except OSError as error:
            causes.append(error.strerror or str(error))
    raise OSError("; ".join(dict.fromkeys(filter(None, causes))))


def hub_file(repository: str, name: str, scratch: Path, sha256: str | None = None) -> Path:
    """A file of a model on Hugging Face, whose own settings and cache are honoured."""
    from huggingface_hub import constants, hf_hub_url, try_to_load_from_cache

    cached = try_to_load_from_cache(repository, name)
    if isinstance(cached, str):
        return Path(shutil.copyfile(cached, scratch / Path(name).name))
    if constants.HF_HUB_OFFLINE:
        raise OSError("HF_HUB_OFFLINE is set")
    timeout = max(60, constants.HF_HUB_DOWNLOAD_TIMEOUT)
    return download(hf_hub_url(repository, name), scratch, sha256, timeout=timeout)


def github_zip(url: str, scratch: Path, sha256: str | None) -> Path:
    """The unpacked folder. Networks often block GitHub, so it gets little time to answer."""
    if os.environ.get("SEMCRAWL_DATA_SOURCE") in ("packages", "conda-forge"):
        raise OSError("")
    return unzip(download(url, scratch, sha256, timeout=10), scratch)


def unzip(archive: Path, scratch: Path) -> Path:
    with zipfile.ZipFile(archive) as packed:
        packed.extractall(scratch / "zip")
    return scratch / "zip"


def debian_packages(names: list[str], scratch: Path) -> Path:
    """The folder of their files, which aren't installed.

    apt fetches them, since it knows this system's mirror, proxy and signing keys.
    """
    if not (shutil.which("apt-get") and shutil.which("dpkg-deb")):
        raise OSError("")

    def run(*command: str | Path) -> bool:
        return not subprocess.run(command, cwd=scratch, capture_output=True).returncode

    apt = ["apt-get", "-o", "Acquire::Retries=3"]
    with progress(f"Downloading {names[0]} with apt") as show:
        show(0, 0)
        if not run(*apt, "download", *names):  # the system's lists are stale, or were never read
            (scratch / "apt" / "partial").mkdir(parents=True)
            (scratch / "apt.conf").write_text(_PRIVATE_APT.format(folder=scratch / "apt"), "utf-8")
            run(*apt, "-c", "apt.conf", "update")
            run(*apt, "-c", "apt.conf", "download", *names)
    unpacked = [run("dpkg-deb", "--extract", file, "debian") for file in scratch.glob("*.deb")]
    if unpacked != [True] * len(names):
        raise OSError(f"apt can't fetch {names[0]}")
    return scratch / "debian"


def conda_package(file_name: str, sha256: str, scratch: Path, wanted: str = "") -> Path:
    """A folder with at least those files of a conda-forge package whose path holds `wanted`."""
    archive = download(f"{_conda_forge()}noarch/{file_name}", scratch, sha256, timeout=120)
    folder = scratch / "conda"
    if archive.suffix == ".conda":
        from rattler.package_streaming import extract

        extract(archive, folder)
        return folder
    with (
        progress(f"Unpacking {file_name}") as show,
        archive.open("rb") as packed,
        tarfile.open(fileobj=packed, mode="r:bz2") as members,
    ):
        for member in members:
            show(packed.tell(), archive.stat().st_size)
            file = (folder / member.name).resolve()
            is_wanted = wanted in member.name and file.is_relative_to(folder.resolve())
            if is_wanted and member.isfile() and (content := members.extractfile(member)):
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content.read())
    return folder


def find_conda_package(spec: str, scratch: Path) -> tuple[str, str]:
    """The file name and SHA-256 of the newest package that matches."""
    import asyncio

    import rattler
    from rattler.exceptions import GatewayError

    gateway = rattler.Gateway(cache_dir=scratch / "index")
    query = gateway.query([_conda_forge()], ["noarch"], [spec], recursive=False)
    try:
        with closing(ThreadPool(1)) as thread:  # in a notebook, this one has an event loop already
            found = thread.submit(asyncio.run, query).result()
    except GatewayError as error:
        raise OSError("conda-forge's index can't be read") from error
    packages = [record for records in found for record in records if record.sha256]
    if not packages:
        raise OSError(f"conda-forge has no {spec}")
    newest = max(packages, key=lambda record: record.version)
    return newest.file_name, newest.sha256.hex()


def _conda_forge() -> str:
    import rattler

    return str(rattler.Channel("conda-forge").base_url)
