"""Reads WordNet with NLTK, once, and writes it in a form that `wordnet.py` opens at once.

`synsets.jsonl` has a line for each synset, which the others refer to by its row, and `starts`
has the offset of each line. `n.txt` and its like list the words, and `n.rows` their synsets.
`compounds.json` has for each folded word the longer nouns that hold it.
"""

import io
import json
import warnings
from array import array
from collections import defaultdict
from itertools import accumulate
from pathlib import Path
from typing import Any

from semcrawl.garbage import collector_paused
from semcrawl.language.data import data_folder, wordnet_path
from semcrawl.language.words import fold

_SYNSET_RELATIONS = (
    *("hypernyms", "instance_hypernyms", "hyponyms", "instance_hyponyms", "topic_domains"),
)
_LEMMA_RELATIONS = ("pertainyms", "derivationally_related_forms")


@collector_paused()
def build_index(scratch: Path) -> Path:
    reader, folder = nltk_reader(), scratch / "index"
    folder.mkdir()
    parts = {part: list(reader.all_synsets(part)) for part in "nvar"}
    synsets = [synset for own in parts.values() for synset in own]
    rows = {synset.name(): row for row, synset in enumerate(synsets)}
    with reader.open("cntlist.rev") as file:  # Lemma.count() searches it on every call
        counts = {key: int(count) for key, _, count in map(str.split, file)}
    lines = [json.dumps(_record(synset, rows, counts)) + "\n" for synset in synsets]
    (folder / "synsets.jsonl").write_bytes("".join(lines).encode())
    (folder / "starts").write_bytes(array("I", accumulate(map(len, lines), initial=0)))
    for part in parts:
        at = {synset.offset(): str(rows[synset.name()]) for synset in parts[part]}
        words = sorted(reader.all_lemma_names(part))
        senses = [
            " ".join(at[offset] for offset in reader._lemma_pos_offset_map[word][part])
            for word in words
        ]
        (folder / f"{part}.txt").write_text("\n".join(words), encoding="utf-8")
        (folder / f"{part}.rows").write_text("\n".join(senses), encoding="utf-8")
    with reader.open("noun.exc") as file:  # NLTK keeps one line of a plural that has two
        plurals = [line.split()[:2] for line in file]
    tables = {
        "sizes": {part: len(own) for part, own in parts.items()},
        "endings": {part: reader.MORPHOLOGICAL_SUBSTITUTIONS[part] for part in parts},
        "exceptions": {part: reader._exception_map[part] for part in parts},
        "plurals": plurals,
        "pertainyms": _pertainyms(reader),
    }
    (folder / "tables.json").write_text(json.dumps(tables), encoding="utf-8")
    (folder / "compounds.json").write_text(json.dumps(_compounds(reader)), encoding="utf-8")
    return folder


def nltk_reader() -> Any:
    folder = wordnet_path()
    import nltk
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    class EnglishReader(WordNetCorpusReader):
        def map_wn(self, version: str = "wordnet") -> None:
            """Skip the map to other languages' wordnets: it takes seconds."""

        def open(self, file: str) -> io.StringIO:
            """NLTK's own stream is slow. In Latin-1, a character's offset is its byte's."""
            return io.StringIO((folder / file).read_bytes().decode("latin-1"))

    nltk.data.path.append(str(data_folder()))  # NLTK reads only below the folders listed there
    with warnings.catch_warnings(action="ignore"):
        return EnglishReader(str(folder), None)


def _record(synset: Any, rows: dict[str, int], counts: dict[str, int]) -> list[object]:
    related = {
        relation: sorted(rows[other.name()] for other in others)
        for relation in _SYNSET_RELATIONS
        if (others := getattr(synset, relation)())
    }
    lemmas = [
        [lemma.name(), lemma.key(), counts.get(lemma.key(), 0), _related_lemmas(lemma, rows)]
        for lemma in synset.lemmas()
    ]
    return [
        *(synset.name(), synset.pos(), synset.lexname(), synset.definition()),
        *(synset.examples(), related, lemmas),
    ]


def _related_lemmas(lemma: Any, rows: dict[str, int]) -> dict[str, list[tuple[int, int]]]:
    """Each as its synset's row, and its place in that synset."""
    return {
        relation: [(rows[o.synset().name()], o.synset().lemmas().index(o)) for o in others]
        for relation in _LEMMA_RELATIONS
        if (others := getattr(lemma, relation)())
    }


def _compounds(reader: Any) -> dict[str, str]:
    holding = defaultdict(list)
    for noun in sorted(reader.all_lemma_names("n")):
        for word in noun.split("_") if "_" in noun else ():
            holding[fold(word)].append(noun)
    return {word: " ".join(nouns) for word, nouns in holding.items()}


def _pertainyms(reader: Any) -> dict[str, str]:
    return {
        word: noun.name().lower()
        for word in sorted(filter(str.isalpha, reader.all_lemma_names("a")))
        for noun in reader.lemmas(word, "a")[0].pertainyms()[:1]
        if noun.name().isalpha()
    }
