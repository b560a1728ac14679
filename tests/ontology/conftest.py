import pytest

from semcrawl.ontology.loading import load_ontology


@pytest.fixture
def load(tmp_path):
    """Load text or bytes from a file whose name says nothing of its format."""

    def from_content(content, **options):
        path = tmp_path / "mine.owl"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_ontology(path, **options)

    return from_content


@pytest.fixture
def turtle(load):
    """Load Turtle in which ":" and the standard prefixes need no declaration."""
    return lambda body, **options: load(f"@prefix : <http://example.org/> .\n{body}", **options)


@pytest.fixture
def concepts(turtle):
    """The concepts of such Turtle, by local name."""

    def by_local_name(body, **options):
        found = turtle(body, **options).concepts
        return {iri.removeprefix("http://example.org/"): found[iri] for iri in found}

    return by_local_name
