import numpy as np
import pytest

from semcrawl.language import vector_cache
from semcrawl.language.embeddings import DIMENSIONS, Encoder


@pytest.fixture
def embed(tmp_path, monkeypatch):
    """Checks the vectors of some texts, and returns those that had to be encoded."""
    monkeypatch.setenv("SEMCRAWL_DATA", str(tmp_path))

    def vectors(texts):
        return np.outer([len(text) for text in texts], np.arange(DIMENSIONS)).astype(np.float32)

    def embed(texts, model="small"):
        encoded = []
        found = vector_cache.remembered_vectors(
            model, texts, lambda new: encoded.extend(new) or vectors(new)
        )
        assert np.array_equal(found, vectors(texts))
        return encoded

    return embed


def test_only_new_texts_are_encoded_for_each_model(embed):
    assert embed([]) == []
    assert embed(["flu", "cholera", "flu"]) == ["flu", "cholera"]
    assert embed(["mumps", "flu"]) == ["mumps"]
    assert embed(["flu"], model="large") == ["flu"]


def test_the_oldest_vectors_go_first(embed, monkeypatch):
    monkeypatch.setattr(vector_cache, "MAX_VECTORS", 2)
    embed(["flu", "mumps", "cholera"])
    assert embed(["cholera", "mumps", "flu"]) == ["flu"]


def test_a_damaged_cache_costs_only_time(embed, tmp_path):
    embed(["flu"])
    (tmp_path / "text-vectors" / "vectors.sqlite").write_bytes(b"not a database" * 100)
    assert embed(["flu"]) == ["flu"]


@pytest.mark.slow
def test_a_text_has_the_same_vector_alone_as_among_others():
    """Else a topic would depend on what was compiled before it."""
    texts = ["flu", "bird flu", "a fever with a rash", "a high fever with a red rash", "gout"]
    encoder = Encoder()
    alone = np.vstack([encoder.encode([text]) for text in texts])
    assert np.array_equal(alone, encoder.encode(texts))
