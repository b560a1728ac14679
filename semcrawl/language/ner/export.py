"""Has spaCy write out its recognizer's weights and its tokenizer's rules, once."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from semcrawl.language.data import provide, spacy_model_path

_NOT_NEEDED = ["tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer"]


def recognizer_path() -> Path:
    """A folder with `weights.npz`, `convolutions.onnx` and `rules.json`."""
    return provide("recognizer-2", "spaCy's entity recognizer", _export, "free some disk")


def load_spacy_recognizer() -> Any:
    import spacy

    return spacy.load(spacy_model_path(), exclude=_NOT_NEEDED)


def _export(scratch: Path) -> Path:
    from semcrawl.language.ner.convolutions import write_convolutions

    nlp, folder = load_spacy_recognizer(), scratch / "recognizer"
    folder.mkdir()
    weights = _weights(nlp.get_pipe("ner").model)
    np.savez(folder / "weights.npz", **weights)
    write_convolutions(weights, folder / "convolutions.onnx")
    (folder / "rules.json").write_text(json.dumps(_rules(nlp)), encoding="utf-8")
    return folder


def _weights(model: Any) -> dict[str, Any]:
    """Named by layer, number and parameter, as "maxout2.W"."""
    weights: dict[str, Any] = {}
    for kind in ("hashembed", "maxout", "layernorm", "linear", "precomputable_affine"):
        layers = (layer for layer in model.walk(order="dfs_pre") if layer.name == kind)
        for number, layer in enumerate(layers):
            weights |= {f"{kind}{number}.{p}": layer.get_param(p) for p in layer.param_names}
            if "seed" in layer.attrs:
                weights[f"{kind}{number}.seed"] = layer.attrs["seed"]
    return weights


def _rules(nlp: Any) -> dict[str, Any]:
    from spacy.attrs import NORM, ORTH
    from spacy.lang.norm_exceptions import BASE_NORMS
    from spacy.strings import get_string_id
    from spacy.symbols import IDS

    tokenizer, moves = nlp.tokenizer, nlp.get_pipe("ner").moves
    norms = {get_string_id(word): norm for word, norm in BASE_NORMS.items()}
    return {
        "moves": [moves.get_class_name(move) for move in range(moves.n_moves)],
        "prefix": tokenizer.prefix_search.__self__.pattern,
        "suffix": tokenizer.suffix_search.__self__.pattern,
        "infix": tokenizer.infix_finditer.__self__.pattern,
        "special_cases": {
            text: [(token[ORTH], token.get(NORM, "")) for token in tokens]
            for text, tokens in tokenizer.rules.items()
        },
        "norms": list((norms | dict(nlp.vocab.lookups.get_table("lexeme_norm"))).items()),
        "symbols": IDS,
    }
