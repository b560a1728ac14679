from hypothesis import given, settings
from hypothesis import strategies as st

from semcrawl.storage.readers.urls import UrlReader
from semcrawl.storage.schema import State
from tests.storage.writers import new_writer

SIZE = 7
KINDS = {
    "page": (State.ANSWERED, None),
    "duplicate": (State.ANSWERED, "duplicate"),
    "redirect": (State.REDIRECTED, None),
}
URLS = st.tuples(st.sampled_from(list(KINDS)), st.integers(1, SIZE))


@settings(max_examples=30)
@given(st.lists(URLS, min_size=SIZE, max_size=SIZE), st.booleans())
def test_chains_end_and_aliases_are_their_inverse(web, duplicates):
    with new_writer() as writer:
        for url_id, (kind, target) in enumerate(web, 1):
            writer.db.write(
                "INSERT INTO url (id, url, host, depth, distance, state, reason, same_as) "
                "VALUES (?1, ?1, 1, 0, 0, ?2, ?3, ?4)",
                *(url_id, *KINDS[kind], None if kind == "page" else target),
            )
        urls, ids = UrlReader(writer.db), range(1, SIZE + 1)
        chains = {n: [u.id for u in urls.chain(urls.by_id(n), duplicates=duplicates)] for n in ids}
        for url_id, chain in chains.items():
            kind, target = web[chain[-1] - 1]
            assert kind == "page" or target in chain or (kind == "duplicate" and not duplicates)
            assert chain[1:] == [web[n - 1][1] for n in chain[:-1]]
            aliases = [alias.id for alias in urls.aliases(url_id, duplicates=duplicates)]
            assert aliases == [n for n in ids if url_id in chains[n][1:]]
