"""Protégé's catalog-v001.xml, which says where the imports of a folder's ontologies are."""

from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urljoin
from xml.etree import ElementTree

from semcrawl.ontology.formats.xml_text import make_plain
from semcrawl.ontology.source import decode, read_bytes

CATALOG_NAME = "catalog-v001.xml"
_BASE = "{http://www.w3.org/XML/1998/namespace}base"


@dataclass
class Catalog:
    """Locations are URLs, of the file: scheme for files."""

    files: list[Path] = field(default_factory=list)
    _locations: dict[str, str] = field(default_factory=dict)
    _rewrites: dict[str, str] = field(default_factory=dict)

    def locate(self, iri: str) -> str | None:
        if location := self._locations.get(iri.rstrip("/#")):
            return location
        starts = [start for start in self._rewrites if iri.startswith(start)]
        if not starts:
            return None
        longest = max(starts, key=len)
        return self._rewrites[longest] + iri.removeprefix(longest)

    def read(self, path: Path) -> None:
        """Add the entries of a catalog file, if it exists. Earlier entries win."""
        if not is_file(path) or any(map(path.samefile, self.files)):
            return
        self.files.append(path)
        source = decode(read_bytes(path), str(path))
        make_plain(source)
        pending = [(ElementTree.fromstring(source.text), path.as_uri())]
        while pending:
            element, base = pending.pop()
            try:
                base = urljoin(base, element.get(_BASE, ""))
                self._add(element, base)
            except ValueError as error:
                raise source.error(None, f"an entry has an invalid address: {error}.") from None
            pending += [(child, base) for child in reversed(element)]

    def _add(self, element: ElementTree.Element, base: str) -> None:
        def location(attribute: str) -> str:
            return urljoin(base, element.get(attribute, "").replace("\\", "/"))

        tag = element.tag.rpartition("}")[2]
        if tag == "uri":
            self._locations.setdefault(element.get("name", "").rstrip("/#"), location("uri"))
        elif tag == "rewriteURI" and (start := element.get("uriStartString")):
            self._rewrites.setdefault(start, location("rewritePrefix"))
        elif tag == "nextCatalog" and (path := local_path(location("catalog"), base)):
            self.read(path)


def local_path(location: str, beside: str) -> Path | None:
    """The file that a URL names, unless it is on another machine than the URL `beside` is."""
    from urllib.request import url2pathname

    if not location.startswith("file:"):
        return None
    path = location.removeprefix("file:").replace("//localhost/", "///", 1)
    if _host(path) not in ("", _host(beside.removeprefix("file:"))):
        return None
    return Path(url2pathname(path if _host(path) else "/" + path.lstrip("/")))


def _host(path: str) -> str:
    return path[2:].partition("/")[0] if path.startswith("//") else ""


def is_file(path: Path) -> bool:
    """Unlike Path.is_file, also false for a name that the system can't hold."""
    try:
        return path.is_file()
    except OSError:
        return False
