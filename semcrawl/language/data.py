"""Finds the language data, and fetches it into the user's cache on first use."""

import gzip
import importlib.util
import logging
import os
import re
import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import platformdirs

from semcrawl.errors import SemcrawlError, SetupError

SPACY_MODEL = "en_core_web_sm"
EMBEDDING_MODEL = "Xenova/all-MiniLM-L6-v2"
EMBEDDING_FILES = ("onnx/model_quantized.onnx", "tokenizer.json")

_SPACY_WHEEL = (
    "https://github.com/explosion/spacy-models/releases/download/"
    "{name}-3.8.0/{name}-3.8.0-py3-none-any.whl"
)
_ENGLISH_WHEEL_SHA256 = "1932429db727d4bff3deed6b34cfc05df17794f4a52eeb26cf8928f7c1a0fb85"
_ENGLISH_PACKAGE = (
    "spacy-model-en_core_web_sm-3.8.0-pyhd8ed1ab_0.conda",
    "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121",
)
_WORDNET_ZIP = (
    "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/wordnet.zip"
)
_WORDNET_SHA256 = "cbda5ea6eef7f36a97a43d4a75f85e07fccbb4f23657d27b4ccbc93e2646ab59"
_NLTK_PACKAGE = (
    "nltk_data-2019.07.04-0.tar.bz2",
    "9342ff0a3de30dbb54591108ef26437fe9206f379875502b2400c505f49ca313",
)

log = logging.getLogger(__name__)


def data_folder() -> Path:
    chosen = os.environ.get("SEMCRAWL_DATA")
    return Path(chosen) if chosen else platformdirs.user_cache_path("semcrawl", appauthor=False)


def spacy_model_path(name: str = SPACY_MODEL) -> Path:
    """The folder of one of spaCy's models."""
    installed = importlib.util.find_spec(name)
    if installed and installed.origin:
        for config in Path(installed.origin).parent.glob("*-3.8.*/config.cfg"):
            return config.parent
    title = "spaCy's English model" if name == SPACY_MODEL else f"spaCy's model {name}"
    advice = f"install it with `python -m spacy download {name}`"
    return provide(name, title, partial(_fetch_spacy_model, name), advice)


def wordnet_path() -> Path:
    """The folder of WordNet 3.0's database files.

    Debian's build has other offsets for verbs and adjectives, so those mean nothing elsewhere.
    """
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
                with tempfile.TemporaryDirectory(dir=target.parent.absolute()) as scratch:
                    fetch(Path(scratch)).rename(target)
    except (SemcrawlError, ImportError):  # these name their own cause, and it isn't the network
        raise
    except Exception as error:  # each library that unpacks or converts has errors of its own
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise SetupError(
            f"Could not get {title} ({cause}). Check the network and run `semcrawl setup`, or "
            f"{advice}, or copy the data folder of a machine that has it to {data_folder()}."
        ) from error
    return target


def _fetch_spacy_model(name: str, scratch: Path) -> Path:
    from semcrawl.language import sources

    is_english = name == SPACY_MODEL

    def from_conda_forge(scratch: Path) -> Path:
        if is_english:  # which spares it the channel's index, a larger download than the model
            return sources.conda_package(*_ENGLISH_PACKAGE, scratch)
        found = sources.find_conda_package(f"spacy-model-{name} 3.8.*", scratch)
        return sources.conda_package(*found, scratch)

    def from_its_makers(scratch: Path) -> Path:
        sha256 = _ENGLISH_WHEEL_SHA256 if is_english else None
        return sources.github_zip(_SPACY_WHEEL.format(name=name), scratch, sha256)

    package = sources.first_of(scratch, from_conda_forge, from_its_makers)
    return next(package.rglob("config.cfg")).parent


def _fetch_wordnet(scratch: Path) -> Path:
    import nltk

    from semcrawl.language import sources

    for corpora in (Path(folder, "corpora") for folder in nltk.data.path):
        if (corpora / "wordnet" / "data.noun").is_file():
            return shutil.copytree(corpora / "wordnet", scratch / "wordnet")
        if (corpora / "wordnet.zip").is_file():
            return sources.unzip(corpora / "wordnet.zip", scratch) / "wordnet"
    return sources.first_of(
        scratch, _wordnet_from_nltk, _wordnet_from_debian, _wordnet_from_conda_forge
    )


def _wordnet_from_nltk(scratch: Path) -> Path:
    from semcrawl.language import sources

    return sources.github_zip(_WORDNET_ZIP, scratch, _WORDNET_SHA256) / "wordnet"


def _wordnet_from_debian(scratch: Path) -> Path:
    from semcrawl.language import sources

    share = sources.debian_packages(["wordnet-base", "wordnet-sense-index"], scratch) / "usr/share"
    # NLTK's reader needs the file `lexnames`, whose table Debian has only in a manual page.
    manual = gzip.decompress((share / "man/man5/lexnames.5WN.gz").read_bytes()).decode()
    parts = {"noun": 1, "verb": 2, "adj": 3, "adv": 4}
    rows = re.findall(r"^(\d\d)\t((\w+)\.\w+)", manual, re.MULTILINE)
    lines = [f"{number}\t{name}\t{parts[part]}\n" for number, name, part in rows]
    (share / "wordnet/lexnames").write_text("".join(lines), encoding="utf-8")
    shutil.copyfile(share / "doc/wordnet-base/copyright", share / "wordnet/LICENSE")
    return share / "wordnet"


def _wordnet_from_conda_forge(scratch: Path) -> Path:
    """The last resort: all NLTK's data, 450 MB, of which only WordNet is kept."""
    from semcrawl.language import sources

    package = sources.conda_package(*_NLTK_PACKAGE, scratch, "corpora/wordnet/")
    return next(package.rglob("corpora/wordnet/data.noun")).parent


def _fetch_embedding_model(scratch: Path) -> Path:
    from semcrawl.language import sources
    from semcrawl.language.quantization import scale_by_row

    model = scratch / "model"
    model.mkdir()
    for name in EMBEDDING_FILES:
        sources.hub_file(EMBEDDING_MODEL, name, scratch).rename(model / Path(name).name)
    scale_by_row(model / "model_quantized.onnx")
    return model
