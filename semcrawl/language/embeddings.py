"""Text as vectors, by all-MiniLM-L6-v2 through onnxruntime."""

import json
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from semcrawl.language.data import embedding_model_path, provide
from semcrawl.language.words import FUNCTION_WORDS, fold, stem, tokenize

Vectors = NDArray[np.float32]

DIMENSIONS = 384
_FIRST_WORD_PIECE = 1996  # BERT's vocabulary has single characters below this, then words by rank
_START, _END = 101, 102
_BATCH = 128
_CALL_COST = 24  # a call to the model costs about as much as this many pieces of padding


def unit(vectors: Vectors) -> Vectors:
    lengths: Vectors = np.sqrt(np.vecdot(vectors, vectors)) + 1e-9
    return vectors / (lengths if vectors.ndim == 1 else lengths[..., None])


def open_session(model: Path, threads: int, optimised: Path | None = None) -> Any:
    """With 0 threads, one for each core. Only for saving as `optimised` is the graph rewritten."""
    import onnxruntime

    options, levels = onnxruntime.SessionOptions(), onnxruntime.GraphOptimizationLevel
    options.graph_optimization_level = levels.ORT_DISABLE_ALL
    if optimised:  # the highest level would tie the file to this processor
        options.graph_optimization_level = levels.ORT_ENABLE_EXTENDED
        options.optimized_model_filepath = str(optimised)
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.log_severity_level = 3
    onnxruntime.disable_telemetry_events()
    return onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])


def optimised_model() -> Path:
    """Optimising the graph is two thirds of loading it, which every worker would repeat."""
    model = embedding_model_path()
    optimise = partial(_optimise, model / "model_quantized.onnx")
    return (
        provide(f"{model.name}-graph", "MiniLM's graph", optimise, "free some disk") / "model.onnx"
    )


def _optimise(model: Path, scratch: Path) -> Path:
    folder = scratch / "graph"
    folder.mkdir()
    open_session(model, 1, folder / "model.onnx")
    return folder


@cache
def _load_tokenizer(folder: Path) -> Any:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.padding = tokenizer.truncation = None
    return tokenizer.compile()


class Encoder:
    """The model itself: accurate, at about a tenth of a millisecond a word piece."""

    def __init__(self, threads: int = 1) -> None:
        self._folder, self._threads = embedding_model_path(), threads

    @cached_property
    def _tokenizer(self) -> Any:
        return _load_tokenizer(self._folder)

    @cached_property
    def session(self) -> Any:
        """Word vectors need only the tokenizer."""
        return open_session(optimised_model(), self._threads)

    def pieces(self, text: str) -> list[int]:
        pieces: list[int] = self._tokenizer.encode(text, add_special_tokens=False).ids
        return pieces

    def encode(self, texts: Sequence[str], most_pieces: int = 48) -> Vectors:
        """Unit vectors."""
        return self.encode_pieces([self.pieces(t[: most_pieces * 12])[:most_pieces] for t in texts])

    def encode_pieces(self, rows: Sequence[list[int]]) -> Vectors:
        vectors = np.zeros((len(rows), DIMENSIONS), np.float32)
        for batch in _batches([len(row) for row in rows]):
            ids = np.zeros((len(batch), len(rows[batch[0]]) + 2), np.int64)
            for line, row in zip(ids, batch, strict=True):
                line[: len(rows[row]) + 2] = [_START, *rows[row], _END]
            mask = (ids > 0).astype(np.int64)
            inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
            vectors[batch] = (self.session.run(None, inputs)[0] * mask[:, :, None]).sum(axis=1)
        return unit(vectors)


def _batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Rows of about the same length, the longest first."""
    batch: list[int] = []
    padding = 0
    for row in sorted(range(len(lengths)), key=lambda row: -lengths[row]):
        padding += lengths[batch[0]] - lengths[row] if batch else 0
        if padding > _CALL_COST or len(batch) == _BATCH:
            yield batch
            batch, padding = [], 0
        batch.append(row)
    if batch:
        yield batch


@cache
def load_encoder() -> Encoder:
    return Encoder()


@cache
def load_parallel_encoder() -> Encoder:
    """With every core, for a compile, beside which nothing else runs."""
    return Encoder(threads=0)


def distil_word_vectors(scratch: Path) -> Path:
    """Run each word piece through the model once, as Model2Vec does, and weigh it by rarity."""
    tokenizer = (embedding_model_path() / "tokenizer.json").read_text(encoding="utf-8")
    ids = json.loads(tokenizer)["model"]["vocab"]
    is_suffix = np.array([piece.startswith("##") for piece in sorted(ids, key=ids.get)])
    vectors = Encoder(threads=0).encode_pieces([[piece] for piece in range(len(ids))])
    for kind in (is_suffix, ~is_suffix):
        vectors[kind] -= vectors[kind].mean(axis=0)
    # The widest directions tell how rare or foreign a piece is, not what it means.
    widest = np.linalg.eigh(np.cov(vectors[_FIRST_WORD_PIECE:].T))[1][:, -3:]
    vectors = unit(vectors - vectors @ widest @ widest.T)
    rank = np.maximum(0, np.arange(len(ids)) - _FIRST_WORD_PIECE)
    weights = rank / (rank + 600) * np.where(is_suffix, 0.4, 1)
    folder = scratch / "vectors"
    folder.mkdir()
    np.save(folder / "pieces.npy", (vectors * weights[:, None]).astype(np.float32))
    return folder


class TextVectors(Protocol):
    def encode(self, text: str) -> Vectors:
        """A unit vector, or zeros for a text with no telling word."""
        return unit(self.total(text))

    def total(self, text: str) -> Vectors:
        """The sum of its words' vectors, so that those of a text's parts add up."""
        ...


class CountedVectors(TextVectors, Protocol):
    def counted(self, text: str) -> tuple[Vectors, Vectors]: ...


class PassageEncoder(Protocol):
    def encode(self, texts: Sequence[str], most_pieces: int = ...) -> Vectors: ...


class WordVectors(TextVectors):
    """The mean of a text's word vectors: rougher than the Encoder, and a thousand times faster."""

    def __init__(self) -> None:
        self._encoder = load_encoder()
        folder = provide("word-vectors-2", "word vectors", distil_word_vectors, "free some disk")
        self._table = np.asarray(np.load(folder / "pieces.npy", mmap_mode="r"))

    def total(self, text: str) -> Vectors:
        total: Vectors = np.add.reduce(self._table.take(self._encoder.pieces(text), axis=0))
        return total

    def counted(self, text: str) -> tuple[Vectors, Vectors]:
        """A row for each distinct word piece, short for a common one, and how often each occurs."""
        counts = Counter(self._encoder.pieces(text))
        return self._table.take(list(counts), axis=0), np.fromiter(counts.values(), np.float32)

    def sample(self) -> Vectors:
        """Of words in general."""
        return self._table[_FIRST_WORD_PIECE::7]


class OverlapVectors(TextVectors):
    """For want of the model: a random vector for each stem, so nearness is shared words (Lesk)."""

    def total(self, text: str) -> Vectors:
        words = {fold(word) for word in tokenize(text).texts if len(word) > 2} - FUNCTION_WORDS
        stems = sorted({stem(word.removesuffix("s")) for word in words})
        return sum(map(_random_vector, stems), np.zeros(2 * DIMENSIONS, np.float32))


@lru_cache(maxsize=1 << 14)
def _random_vector(word: str) -> Vectors:
    generator = np.random.default_rng(zlib.crc32(word.encode("utf-8", "replace")))
    return generator.standard_normal(2 * DIMENSIONS, np.float32)


@cache
def load_word_vectors() -> WordVectors:
    return WordVectors()


def load_text_vectors(with_model: bool) -> TextVectors:
    return load_word_vectors() if with_model else OverlapVectors()
