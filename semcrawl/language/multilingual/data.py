"""What there is for each language, and how it is fetched."""

import importlib.util
import logging
from functools import cache
from pathlib import Path

from semcrawl.errors import SetupError
from semcrawl.language import sources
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

log = logging.getLogger(__name__)


def model_path() -> Path:
    """The folder of the multilingual model, and of its bridge to English."""
    title = "the model for languages other than English (476 MB to fetch, 140 MB to keep)"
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
def fetch_language(language: str) -> LanguageData:
    """As much as can be had. Without the model there is no network, so no more is tried."""
    if language == ENGLISH or not has_model():
        return LanguageData()
    errors = []
    for name in recognizers_of(language):
        try:
            spacy_model_path(name)
            break
        except SetupError as error:
            errors.append(error)
    else:
        name = ""
    if errors:
        outcome = "by spaCy's model for any language" if name else "not"
        log.warning("Names in %s are found %s. %s", language_name(language), outcome, errors[0])
    return LanguageData(True, name)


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
    from semcrawl.language.multilingual.bridge import build_bridge
    from semcrawl.language.multilingual.graph import convert

    folder = scratch / "model"
    folder.mkdir()
    sources.hub_file(MODEL, _PIECES[0], scratch, _PIECES[1]).rename(folder / "pieces.model")
    convert(sources.hub_file(MODEL, _WEIGHTS[0], scratch, _WEIGHTS[1]), folder)
    log.info("Relating it to English, which takes about a minute.")
    build_bridge(folder)
    return folder
