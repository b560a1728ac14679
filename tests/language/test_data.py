import gzip
import hashlib
import io
import json
import os
import shutil
import subprocess
import tarfile
import zipfile

import nltk
import pytest
from huggingface_hub import constants

from semcrawl.errors import SetupError
from semcrawl.language import data, sources
from tests.sites import Handler, Reply


class AnswersHead(Handler):
    def do_HEAD(self):
        self.send_response(200 if self.path in self.server.site.routes else 404)
        self.send_header("Content-Length", "0")
        self.end_headers()


@pytest.fixture
def mirror(serve, tmp_path, monkeypatch):
    """An empty data folder, and one empty site in place of every source, apt's included."""
    site = serve()
    monkeypatch.setenv("SEMCRAWL_DATA", str(tmp_path / "data"))
    monkeypatch.delenv("SEMCRAWL_DATA_SOURCE", raising=False)
    monkeypatch.setattr(nltk.data, "path", [])
    monkeypatch.setattr(data.importlib.util, "find_spec", lambda _: None)
    monkeypatch.setattr(data, "_WORDNET_ZIP", site.url("/wordnet.zip"))
    monkeypatch.setattr(data, "_SPACY_WHEEL", site.url("/{name}.whl"))
    monkeypatch.setattr(sources, "_conda_forge", lambda: site.url("/conda/"))
    apt = tmp_path / "apt"
    for folder in ("apt.conf.d", "sources.list.d", "preferences.d"):
        (apt / folder).mkdir(parents=True)
    (apt / "sources.list").write_text(f"deb [trusted=yes] {site.url('/apt')} ./\n", "utf-8")
    places = (f'Dir::{name} "{apt}";' for name in ("Etc", "State::Lists", "Cache"))
    (apt / "main.conf").write_text("\n".join(places), "utf-8")
    monkeypatch.setenv("APT_CONFIG", str(apt / "main.conf"))
    return site


def publish(site, path, body):
    """Returns the checksum."""
    site.routes[path] = Reply(body)
    return hashlib.sha256(body).hexdigest()


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def conda_package(ending, files):
    def tar(mode, members):
        with tarfile.open(fileobj=(packed := io.BytesIO()), mode=mode) as archive:
            for name in members:
                (member := tarfile.TarInfo(name)).size = len(name)
                archive.addfile(member, io.BytesIO(name.encode()))
        return packed.getvalue()

    def as_zstd(data):
        """A frame of one raw block: RFC 8878."""
        return b"\x28\xb5\x2f\xfd\x00\x58" + (len(data) << 3 | 1).to_bytes(3, "little") + data

    if ending == ".tar.bz2":
        return tar("w:bz2", files)
    return zipped(
        {
            "metadata.json": '{"conda_pkg_format_version": 2}',
            "pkg-data-1-0.tar.zst": as_zstd(tar("w", files)),
            "info-data-1-0.tar.zst": as_zstd(tar("w", ["info/index.json"])),
        }
    )


def debian_package(folder, name, files):
    """Its bytes, and the start of its entry in an index."""
    control = f"Package: {name}\nVersion: 1\nArchitecture: all\n"
    for path, content in {"DEBIAN/control": control.encode(), **files}.items():
        (folder / name / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / name / path).write_bytes(content)
    subprocess.run(["dpkg-deb", "--build", name], cwd=folder, check=True, capture_output=True)
    return (folder / f"{name}.deb").read_bytes(), control


def test_an_installed_wordnet_is_used_before_any_download(tmp_path, monkeypatch):
    real = data.wordnet_path() / "noun.exc"
    monkeypatch.setenv("SEMCRAWL_DATA", str(tmp_path / "data"))
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    (tmp_path / "corpora").mkdir()
    with zipfile.ZipFile(tmp_path / "corpora" / "wordnet.zip", "w") as packed:
        packed.write(real, "wordnet/noun.exc")
    assert (data.wordnet_path() / "noun.exc").read_bytes() == real.read_bytes()
    assert data.wordnet_path().is_relative_to(tmp_path / "data")


def test_wordnet_is_one_file_from_nltk(mirror, monkeypatch):
    sha256 = publish(mirror, "/wordnet.zip", zipped({"wordnet/data.noun": "nouns"}))
    monkeypatch.setattr(data, "_WORDNET_SHA256", sha256)
    assert (data.wordnet_path() / "data.noun").read_bytes() == b"nouns"
    assert mirror.paths == ["/wordnet.zip"]


@pytest.mark.skipif(not shutil.which("apt-get"), reason="this system has no apt")
def test_where_nltk_is_blocked_apt_fetches_wordnet_with_lists_of_its_own(mirror, tmp_path):
    publish(mirror, "/wordnet.zip", b"This site is blocked.")
    manual = b".TS\n00\tadj.all\tall adjectives\n18\tnoun.person  \tpeople\n"
    packages = {
        "wordnet-base": {
            "usr/share/wordnet/data.noun": b"nouns",
            "usr/share/man/man5/lexnames.5WN.gz": gzip.compress(manual),
            "usr/share/doc/wordnet-base/copyright": b"Princeton",
        },
        "wordnet-sense-index": {"usr/share/wordnet/index.sense": b"senses"},
    }
    index = ""
    for name, files in packages.items():
        body, entry = debian_package(tmp_path, name, files)
        sha256 = publish(mirror, f"/apt/{name}.deb", body)
        index += f"{entry}Filename: {name}.deb\nSize: {len(body)}\nSHA256: {sha256}\n\n"
    publish(mirror, "/apt/./Packages", index.encode())
    assert {file.name: file.read_text("utf-8") for file in data.wordnet_path().iterdir()} == {
        "data.noun": "nouns",
        "index.sense": "senses",
        "lexnames": "00\tadj.all\t3\n18\tnoun.person\t1\n",
        "LICENSE": "Princeton",
    }
    assert not [name for name in os.listdir(tmp_path / "apt") if "Packages" in name]
    assert not [path for path in mirror.paths if "conda" in path]


def test_data_that_cannot_be_had_is_one_message_and_leaves_nothing_half_made(mirror, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(SetupError) as caught:
        data.provide("vectors", "vectors", lambda _: data.wordnet_path(), "free some disk")
    start = "Could not get WordNet (127.0.0.1: it answers 404 Not Found). Check the network"
    assert str(caught.value).startswith(start)
    left = {path.name for path in data.data_folder().rglob("*") if path.suffix != ".lock"}
    assert left == {"corpora"}


@pytest.mark.parametrize("ending", [".conda", ".tar.bz2"])
def test_a_conda_package_is_read_in_either_format(ending, mirror, monkeypatch):
    files = ["lib/en/config.cfg", "lib/en/ner/model", "lib/corpora/wordnet/data.noun"]
    files += ["lib/corpora/wordnet_ic/data.noun"]
    name = f"data-1-0{ending}"
    sha256 = publish(mirror, f"/conda/noarch/{name}", conda_package(ending, files))
    monkeypatch.setattr(data, "_ENGLISH_PACKAGE", (name, sha256))
    monkeypatch.setattr(data, "_NLTK_PACKAGE", (name, sha256))
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("SEMCRAWL_DATA_SOURCE", "conda-forge")
    assert (data.spacy_model_path() / "ner/model").read_text("utf-8") == files[1]
    assert (data.wordnet_path() / "data.noun").read_text("utf-8") == files[2]
    assert set(mirror.paths) == {f"/conda/noarch/{name}"}


def test_another_language_s_model_is_looked_up_in_the_channel_s_index(mirror):
    package = conda_package(".conda", ["de/config.cfg"])
    record = {"name": "spacy-model-de_sm", "version": "3.8.0", "build": "0", "build_number": 0}
    name = "spacy-model-de_sm-3.8.0-0.conda"
    record["sha256"] = publish(mirror, f"/conda/noarch/{name}", package)
    index = {"info": {"subdir": "noarch"}, "packages.conda": {name: record}}
    publish(mirror, "/conda/noarch/repodata.json", json.dumps(index).encode())
    mirror.server.RequestHandlerClass = AnswersHead
    assert (data.spacy_model_path("de_sm") / "config.cfg").is_file()


def test_where_conda_forge_is_blocked_spacy_s_makers_are_asked(mirror):
    publish(mirror, "/de_sm.whl", zipped({"de_sm/de_sm-3.8.0/config.cfg": "[nlp]"}))
    assert (data.spacy_model_path("de_sm") / "config.cfg").read_bytes() == b"[nlp]"


def test_hugging_face_s_mirror_and_offline_settings_hold(mirror, tmp_path, monkeypatch):
    template = mirror.url("/{repo_id}/resolve/{revision}/{filename}")
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    publish(mirror, "/maker/model/resolve/main/onnx/model.onnx", b"weights")
    assert sources.hub_file("maker/model", "onnx/model.onnx", tmp_path).read_bytes() == b"weights"
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(OSError, match="HF_HUB_OFFLINE is set"):
        sources.hub_file("maker/model", "onnx/model.onnx", tmp_path)
