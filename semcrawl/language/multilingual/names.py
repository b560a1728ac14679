"""Translates short names into English, by choosing among WordNet's nouns.

Embedding all the nouns would take minutes, so two cheap measures pick a few for each name.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from semcrawl.language.data import provide
from semcrawl.language.embeddings import Vectors, load_word_vectors
from semcrawl.language.multilingual.bridge import load_bridge
from semcrawl.language.multilingual.data import MODEL_FOLDER
from semcrawl.language.multilingual.dictionary import TranslatedVectors
from semcrawl.language.vector_cache import remembered_vectors
from semcrawl.language.wordnet import load_wordnet
from semcrawl.language.words import is_acronym

MAX_LOOKED_UP = 2000  # names; any more are translated word by word, which is five times quicker

_CANDIDATES = 4  # from each source
_SAME_MEANING = 0.78
_NOUN_BONUS = 0.03  # a name that WordNet has brings its senses along
_MAX_NOUN_WORDS = 2
_SCALE, _SLICE = 400, 4096


def translate_names(names: Sequence[str], language: str) -> dict[str, str]:
    """Those for which something is near enough."""
    bridge, vectors, wordnet = load_bridge(), TranslatedVectors(language), load_wordnet()
    found = {name: name for name in names if is_acronym(name)}
    if not (names := [name for name in dict.fromkeys(names) if name not in found]):
        return found
    keys = list(map(vectors.key, names))
    meanings, nouns = _encode(keys), _likely_nouns(keys[:MAX_LOOKED_UP], vectors)
    candidates = []
    for index, (rows, _) in enumerate(bridge.word_index.nearest(meanings, _CANDIDATES)):
        words = vectors.in_english(names[index]).split()
        phrases = [" ".join(words), " ".join(reversed(words))] * (len(words) > 1)
        likely = nouns[index] if index < len(nouns) else []
        candidates.append([*(bridge.words[row] for row in rows), *phrases, *likely])
    distinct = list(dict.fromkeys(each for own in candidates for each in own))
    embedded = dict(zip(distinct, _encode(distinct), strict=True))
    for name, meaning, own in zip(names, meanings, candidates, strict=True):
        nearness = {each: float(embedded[each] @ meaning) for each in own}
        best = max(own, key=lambda e: nearness[e] + _NOUN_BONUS * bool(wordnet.noun_senses(e)))
        if nearness[best] >= _SAME_MEANING:
            found[name] = best
    return found


def _encode(names: list[str]) -> Vectors:
    return remembered_vectors(f"{MODEL_FOLDER} names", names, load_bridge().encode_names)


def _likely_nouns(names: list[str], vectors: TranslatedVectors) -> list[list[str]]:
    """For each name: some that are spelled like it, and some whose words mean what its words do."""
    folder = provide(
        "multilingual-nouns-1", "WordNet's nouns for translating", _embed_nouns, "free some disk"
    )
    nouns = (folder / "nouns.txt").read_text(encoding="utf-8").splitlines()
    queries = {
        "spellings": load_bridge().model.add_pieces(names),
        "meanings": np.array(list(map(vectors.encode, names))),
    }
    found = []
    for measure, rows in queries.items():
        table, whole = np.load(folder / f"{measure}.npy", mmap_mode="r"), _packed(rows).astype("f")
        products, places = [], []  # of the best in each slice
        for first in range(0, len(table), _SLICE):
            part = whole @ table[first : first + _SLICE].astype("f").T
            best = np.argpartition(part, -_CANDIDATES, axis=1)[:, -_CANDIDATES:]
            products.append(np.take_along_axis(part, best, axis=1))
            places.append(first + best)
        order = np.argsort(-np.hstack(products), axis=1, kind="stable")[:, :_CANDIDATES]
        found.append(np.take_along_axis(np.hstack(places), order, axis=1))
    return [[nouns[place] for place in row] for row in np.hstack(found)]


def _embed_nouns(scratch: Path) -> Path:
    short = (noun for noun in load_wordnet().words("n") if noun.count("_") < _MAX_NOUN_WORDS)
    nouns = sorted(noun.replace("_", " ") for noun in short)
    folder = scratch / "nouns"
    folder.mkdir()
    (folder / "nouns.txt").write_text("\n".join(nouns), encoding="utf-8")
    slices = [nouns[first : first + _SLICE] for first in range(0, len(nouns), _SLICE)]
    spellings = [_packed(load_bridge().model.add_pieces(each)) for each in slices]
    meanings = [_packed(np.array(list(map(load_word_vectors().encode, each)))) for each in slices]
    np.save(folder / "spellings.npy", np.vstack(spellings))
    np.save(folder / "meanings.npy", np.vstack(meanings))
    return folder


def _packed(vectors: Vectors) -> np.ndarray:
    return np.clip(np.rint(vectors * _SCALE), -127, 127).astype(np.int8)
