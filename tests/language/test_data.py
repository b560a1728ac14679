import io
import tarfile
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


def conda_package(folder, ending, files):
    def tar(mode, members):
        with tarfile.open(fileobj=(packed := io.BytesIO()), mode=mode) as archive:
            for name in members:
                (member := tarfile.TarInfo(name)).size = len(name)
                archive.addfile(member, io.BytesIO(name.encode()))
        return packed.getvalue()

    def as_zstd(data):
        """A frame of one raw block: RFC 8878."""
        return b"\x28\xb5\x2f\xfd\x00\x58" + (len(data) << 3 | 1).to_bytes(3, "little") + data

    path = folder / f"data-1-0{ending}"
    if ending == ".conda":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("metadata.json", '{"conda_pkg_format_version": 2}')
            archive.writestr("pkg-data-1-0.tar.zst", as_zstd(tar("w", files)))
            archive.writestr("info-data-1-0.tar.zst", as_zstd(tar("w", ["info/index.json"])))
    else:
        path.write_bytes(tar("w:bz2", files))
    return path


@pytest.mark.parametrize("ending", [".conda", ".tar.bz2"])
def test_a_conda_package_is_read_in_either_format(ending, empty_cache, monkeypatch):
    files = ["lib/en/config.cfg", "lib/en/ner/model", "lib/corpora/wordnet/data.noun"]
    files += ["lib/corpora/wordnet_ic/data.noun"]
    monkeypatch.setattr(
        data, "_download_conda_package", lambda _, to: conda_package(to, ending, files)
    )
    monkeypatch.setattr(data.importlib.util, "find_spec", lambda _: None)
    monkeypatch.setattr(nltk.data, "path", [])
    monkeypatch.setenv("SEMCRAWL_DATA_SOURCE", "conda-forge")
    assert (data.spacy_model_path() / "ner/model").read_text("utf-8") == files[1]
    assert (data.wordnet_path() / "data.noun").read_text("utf-8") == files[2]
