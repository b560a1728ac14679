"""What there is for each language, and how it is fetched."""

import importlib.util
import logging
import time
from functools import cache
from pathlib import Path

from semcrawl.errors import SetupError
from semcrawl.language.data import data_folder, provide, spacy_model_path
from semcrawl.language_codes import ENGLISH, language_name
from semcrawl.records import LanguageData

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MODEL_FOLDER = "multilingual-1"
ANY_LANGUAGE_RECOGNIZER = "xx_ent_wiki_sm"

_WEIGHTS = "model.safetensors", "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"
_PIECES = (
    "sentencepiece.bpe.model",
    "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865",
)
_RECOGNIZERS = {
    code: f"{code}_core_news_sm"
    for code in "ca da de el es fi fr hr it ja ko lt mk nl pl pt ro ru sl sv uk".split()  # noqa: SIM905
} | {"no": "nb_core_news_sm", "zh": "zh_core_web_sm"}
_SEGMENTERS = {"ja": "sudachidict_core", "zh": "spacy_pkuseg"}  # that those models need
# spaCy's model for any language goes by capital letters.
_WITHOUT_CAPITALS = frozenset(
    "am ar bn fa gu he hi ja ka km kn ko lo ml mr my ne pa ps si ta te th ur yi zh".split()  # noqa: SIM905
)
_SECONDS_BETWEEN_TRIES = 7 * 86_400

log = logging.getLogger(__name__)
_warned: list[str] = []


def model_path() -> Path:
    """The folder of the multilingual model, and of its bridge to English."""
    title = "the model for languages other than English (476 MB to fetch, 150 MB to keep)"
    return provide(MODEL_FOLDER, title, _fetch_model, f"download {MODEL} with `hf download`")


@cache
def has_model() -> bool:
    try:
        model_path()
    except SetupError as error:
        log.warning(
            "Going on without the multilingual model, so in a language other than English only "
            "the ontology's own labels are found, until a `semcrawl rescore` that has it. %s",
            error,
        )
        return False
    return True


@cache
def fetch_language(language: str, *, insist: bool = False) -> LanguageData:
    """As much as can be had. Without the model there is no network, so no more is tried."""
    if language == ENGLISH or not has_model():
        return LanguageData()
    errors, found = [], ""
    for name in recognizers_of(language):
        try:
            if insist or not _has_failed_lately(name):
                spacy_model_path(name)
                found = name
                break
        except SetupError as error:
            errors.append((name, error))
    if errors and found:  # so there is a network, and every run would look for it in vain
        _failure_note(errors[0][0]).touch()
        log.info(
            "spaCy's model %s can't be had, so names in %s are found by its model for any "
            "language. `semcrawl setup --language %s` tries again.",
            *(errors[0][0], language_name(language), language),
        )
    elif errors and not _warned:
        _warned.append(language)
        log.warning("Going on without the names of people and places. %s", errors[0][1])
    return LanguageData(True, found)


def _failure_note(model: str) -> Path:
    return data_folder() / f"{model}.missing"


def _has_failed_lately(model: str) -> bool:
    note = _failure_note(model)
    if not note.exists() or (data_folder() / model).is_dir() or importlib.util.find_spec(model):
        return False
    return time.time() - note.stat().st_mtime < _SECONDS_BETWEEN_TRIES


def require_data(language: str, data: LanguageData) -> None:
    """A cluster's workers don't fetch it on first use: they would all download it, unseen."""
    is_installed = not data.recognizer or importlib.util.find_spec(data.recognizer)
    needed = [MODEL_FOLDER] * data.model + [data.recognizer] * (not is_installed)
    if missing := [name for name in needed if not (data_folder() / name).is_dir()]:
        raise SetupError(
            f"A worker lacks the data for {language_name(language)} ({', '.join(missing)}) in "
            f"{data_folder()}. Run `semcrawl setup --language {language}` on its machine."
        )


def recognizers_of(language: str) -> list[str]:
    """spaCy's models that can read it, the best first."""
    has_segmenter = language not in _SEGMENTERS or importlib.util.find_spec(_SEGMENTERS[language])
    own = [_RECOGNIZERS[language]] if language in _RECOGNIZERS and has_segmenter else []
    return own + [ANY_LANGUAGE_RECOGNIZER] * (language not in _WITHOUT_CAPITALS)


def _fetch_model(scratch: Path) -> Path:
    from semcrawl.language import sources
    from semcrawl.language.multilingual.bridge import build_bridge
    from semcrawl.language.multilingual.graph import convert

    folder = scratch / "model"
    folder.mkdir()
    sources.hub_file(MODEL, _PIECES[0], scratch, _PIECES[1]).rename(folder / "pieces.model")
    convert(sources.hub_file(MODEL, _WEIGHTS[0], scratch, _WEIGHTS[1]), folder)
    log.info("Relating it to English, which takes about a minute.")
    build_bridge(folder)
    return folder
