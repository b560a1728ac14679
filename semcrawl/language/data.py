"""Finds the language data, and fetches it into the user's cache on first use."""

import asyncio
import importlib.util
import logging
import os
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

import platformdirs

from semcrawl.errors import SetupError
from semcrawl.threads import ThreadPool

SPACY_MODEL = "en_core_web_sm"
SPACY_PACKAGE = f"spacy-model-{SPACY_MODEL} 3.8.*"
EMBEDDING_MODEL = "Xenova/all-MiniLM-L6-v2"
EMBEDDING_FILES = ("onnx/model_quantized.onnx", "tokenizer.json")

log = logging.getLogger(__name__)


def data_folder() -> Path:
    chosen = os.environ.get("SEMCRAWL_DATA")
    return Path(chosen) if chosen else platformdirs.user_cache_path("semcrawl", appauthor=False)


def spacy_model_path() -> Path:
    """The folder of spaCy's English model."""
    installed = importlib.util.find_spec(SPACY_MODEL)
    if installed and installed.origin:
        for config in Path(installed.origin).parent.glob("*-3.8.*/config.cfg"):
            return config.parent
    advice = f"install it with `python -m spacy download {SPACY_MODEL}`"
    return provide(SPACY_MODEL, "spaCy's English model", _fetch_spacy_model, advice)


def wordnet_path() -> Path:
    """The folder of WordNet 3.0's database files."""
    advice = "put NLTK's wordnet.zip in the folder nltk_data/corpora of your home folder"
    return provide("corpora/wordnet", "WordNet", _fetch_wordnet, advice)


def embedding_model_path() -> Path:
    """The folder of MiniLM's weights and tokenizer."""
    advice = f"download {EMBEDDING_MODEL} with `hf download`"
    return provide("minilm-2", "the MiniLM embedding model", _fetch_embedding_model, advice)


def provide(name: str, title: str, fetch: Callable[[Path], Path], advice: str) -> Path:
    """Return the cached folder `name`, which `fetch` makes, in a scratch folder, if need be."""
    target = data_folder() / name
    if target.is_dir():
        return target
    from filelock import FileLock

    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_suffix(".lock")):
            if not target.is_dir():
                log.info("Setting up %s. This happens once.", title)
                with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
                    fetch(Path(scratch)).rename(target)
    except Exception as error:  # each download library has a tree of errors of its own
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise SetupError(
            f"Could not get {title} ({cause}). Check the network and run `semcrawl setup`, or "
            f"{advice}, or copy the data folder of a machine that has it to {data_folder()}."
        ) from error
    return target


def _fetch_spacy_model(scratch: Path) -> Path:
    package = _unpack(_download_conda_package(SPACY_PACKAGE, scratch), "")
    return next(package.rglob("config.cfg")).parent


def _fetch_wordnet(scratch: Path) -> Path:
    import nltk

    for corpora in (Path(folder, "corpora") for folder in nltk.data.path):
        if (corpora / "wordnet" / "data.noun").is_file():
            return shutil.copytree(corpora / "wordnet", scratch / "wordnet")
        if (corpora / "wordnet.zip").is_file():
            return _unzip_wordnet(corpora / "wordnet.zip", scratch)
    if os.environ.get("SEMCRAWL_DATA_SOURCE") != "conda-forge":
        try:
            nltk.download("wordnet", download_dir=str(scratch), quiet=True, raise_on_error=True)
            return _unzip_wordnet(scratch / "corpora" / "wordnet.zip", scratch)
        except (OSError, ValueError):
            log.info("NLTK's downloader can't be reached; trying conda-forge, a larger download.")
    return _wordnet_from_conda_forge(scratch)


def _unzip_wordnet(archive: Path, scratch: Path) -> Path:
    with zipfile.ZipFile(archive) as packed:
        packed.extractall(scratch)
    return scratch / "wordnet"


def _wordnet_from_conda_forge(scratch: Path) -> Path:
    """Keep only WordNet from the package of all NLTK's data, which unpacks to gigabytes."""
    archive = _download_conda_package("nltk_data ==2019.07.04", scratch)
    for nouns in _unpack(archive, "corpora/wordnet/").rglob("corpora/wordnet/data.noun"):
        return nouns.parent
    raise OSError("the package holds no WordNet")


def _unpack(archive: Path, wanted: str) -> Path:
    """A folder with at least the files whose path holds `wanted`. Conda has two formats."""
    folder = archive.with_name("package")
    if archive.suffix == ".conda":
        from rattler.package_streaming import extract

        extract(archive, folder)
        return folder
    with (
        _progress() as progress,
        progress.open(archive, "rb", description="Unpacking") as packed,
        tarfile.open(fileobj=packed, mode="r:bz2") as members,
    ):
        for member in members:
            file = (folder / member.name).resolve()
            is_wanted = wanted in member.name and file.is_relative_to(folder.resolve())
            if is_wanted and member.isfile() and (content := members.extractfile(member)):
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content.read())
    return folder


def _download_conda_package(spec: str, scratch: Path) -> Path:
    import hashlib

    import rattler
    import requests

    gateway = rattler.Gateway(cache_dir=scratch / "index")
    query = gateway.query(["conda-forge"], ["noarch"], [spec], recursive=False)
    with closing(ThreadPool(1)) as thread:  # in a notebook, this thread has an event loop already
        found = thread.submit(asyncio.run, query).result()
    package = max((record for records in found for record in records), key=lambda r: r.version)
    archive, digest = scratch / package.file_name, hashlib.sha256()
    with (
        requests.get(package.url, stream=True, timeout=120) as reply,
        archive.open("wb") as output,
        _progress() as progress,
    ):
        reply.raise_for_status()
        task = progress.add_task(f"Downloading {package.name.source}", total=package.size)
        for chunk in reply.iter_content(1 << 18):
            output.write(chunk)
            digest.update(chunk)
            progress.advance(task, len(chunk))
    if digest.digest() != package.sha256:
        raise OSError(f"the checksum of {package.file_name} is wrong")
    return archive


def _fetch_embedding_model(scratch: Path) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    from semcrawl.language.quantization import scale_by_row

    model = scratch / "model"
    model.mkdir()
    for name in EMBEDDING_FILES:
        source = try_to_load_from_cache(EMBEDDING_MODEL, name)
        if not isinstance(source, str):
            source = hf_hub_download(EMBEDDING_MODEL, name, local_dir=scratch / "download")
        shutil.copyfile(source, model / Path(name).name)
    scale_by_row(model / "model_quantized.onnx")
    return model


def _progress() -> Any:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    return Progress(console=console, transient=True, disable=not console.is_terminal)
