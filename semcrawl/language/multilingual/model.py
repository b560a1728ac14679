"""paraphrase-multilingual-MiniLM-L12-v2, which gives a text and its translations one vector."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from semcrawl.language.embeddings import DIMENSIONS, Vectors, open_session, unit

_START, _END, _UNKNOWN = 0, 2, 3
_PIECES_AT_ONCE = 256


class MultilingualModel:
    def __init__(self, folder: Path, threads: int = 1) -> None:
        from sentencepiece import SentencePieceProcessor

        # The same vocabulary takes five times the memory in the library `tokenizers`.
        self._splitter = SentencePieceProcessor(model_proto=(folder / "pieces.model").read_bytes())
        self._pieces, self._scales, self._places = (
            np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))
            for name in ("pieces", "scales", "places")
        )
        self._session = open_session(folder / "layers.onnx", threads)

    def split(self, text: str) -> list[str]:
        """Where a script has no spaces, the pieces are the nearest thing to words."""
        return [piece.lstrip("▁") for piece in self._splitter.encode(text, out_type=str)]

    def encode(self, texts: Sequence[str], most_pieces: int = 48) -> Vectors:
        """Unit vectors."""
        rows = [self._ids(text[: most_pieces * 12])[:most_pieces] for text in texts]
        by_length = defaultdict(list)
        for index, row in enumerate(rows):
            by_length[len(row) + 2].append(index)
        vectors = np.zeros((len(rows), DIMENSIONS), np.float32)
        for length, indexes in by_length.items():
            size = _PIECES_AT_ONCE // length + 1
            for batch in (indexes[first : first + size] for first in range(0, len(indexes), size)):
                ids = np.array([[_START, *rows[index], _END] for index in batch])
                pieces = self._pieces[ids] * self._scales[ids, None] + self._places[:length]
                vectors[batch] = self._session.run(None, {"pieces": pieces})[0]
        return unit(vectors)

    def add_pieces(self, texts: Sequence[str]) -> Vectors:
        """Rough unit vectors, with no call of the model, in a space of their own."""
        return unit(np.array([self._scales[i] @ self._pieces[i] for i in map(self._ids, texts)]))

    def _ids(self, text: str) -> list[int]:
        """The model numbers its pieces as fairseq does: one higher than SentencePiece."""
        ids = self._splitter.encode(text.encode("utf-8", "replace"))
        return [number + 1 if number else _UNKNOWN for number in ids]
