import zipfile

import nltk
import pytest

from semcrawl.errors import SetupError
from semcrawl.language import data


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SEMCRAWL_DATA", str(tmp_path / "data"))
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path / "nltk_data")])
    return tmp_path / "data"


def test_an_installed_wordnet_is_used_before_any_download(tmp_path, monkeypatch):
    real = data.wordnet_path() / "noun.exc"
    monkeypatch.setenv("SEMCRAWL_DATA", str(tmp_path / "data"))
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    (tmp_path / "corpora").mkdir()
    with zipfile.ZipFile(tmp_path / "corpora" / "wordnet.zip", "w") as packed:
        packed.write(real, "wordnet/noun.exc")
    assert (data.wordnet_path() / "noun.exc").read_bytes() == real.read_bytes()
    assert data.wordnet_path().is_relative_to(tmp_path / "data")


def test_data_that_cannot_be_had_says_what_to_do_and_leaves_nothing_half_made(
    empty_cache, monkeypatch
):
    def offline(spec, scratch):
        (scratch / "half").write_bytes(b"x")
        raise OSError("Network is unreachable")

    monkeypatch.setenv("SEMCRAWL_DATA_SOURCE", "conda-forge")
    monkeypatch.setattr(data, "_download_conda_package", offline)
    with pytest.raises(SetupError, match=r"WordNet \(Network is unreachable\).*semcrawl setup"):
        data.wordnet_path()
    assert not [path for path in (empty_cache / "corpora").iterdir() if path.is_dir()]
