"""The saved queries as SQL on `saved_tables`. Each gives the rows that its SPARQL gives.

Oxigraph takes some 20 times as long as SQLite for a look-up, and a branch of a large crawl needs
hundreds of thousands. An entry is found by the fingerprint of its SPARQL, so a file in `queries/`
that has been edited runs as written. After editing one for good, change its SQL and fingerprint.
"""

from semcrawl.graph.iris import short_hash
from semcrawl.graph.query.sparql import tokens
from semcrawl.graph.saved_tables import PAGE_SHIFT
from semcrawl.vocabulary import SCHEMA

# CROSS JOIN fixes the order of a join, so that each starts from the concepts.
_COMMON = f"""
WITH RECURSIVE under (id) AS (
    SELECT id FROM thing WHERE iri = :concept
    UNION SELECT child FROM under JOIN parent ON parent = id),
asked AS (
    SELECT id, iri, name FROM thing WHERE :concept IS NULL AND role = 'topic'
    UNION ALL SELECT id, iri, name FROM under CROSS JOIN thing USING (id)
    WHERE role IN ('topic', (SELECT role FROM thing WHERE iri = :concept))),
mentioning AS (
    SELECT * FROM page WHERE :concept IS NULL
    UNION ALL SELECT * FROM page
    WHERE id IN (SELECT sentence >> {PAGE_SHIFT} FROM mention WHERE thing IN under)),
said AS (
    SELECT asked.*, negated, sentence, sentence >> {PAGE_SHIFT} AS page
    FROM asked CROSS JOIN mention ON thing = asked.id),
together AS (
    SELECT said.id AS own, said.name AS own_name, said.sentence, page, thing.*
    FROM said CROSS JOIN mention USING (sentence, negated) CROSS JOIN thing ON thing.id = thing
    WHERE negated = 0 AND thing != said.id)
"""

_BY_NAME = {
    ("countries", "40c46d6e3d0ae77c"): """
        SELECT name AS country, key AS code, count(DISTINCT page) AS pages
        FROM together WHERE kind = 'country'
        GROUP BY country, code ORDER BY pages DESC, country, code""",
    ("denials", "17b204c2dbf33b65"): """
        SELECT DISTINCT name, text, url
        FROM said CROSS JOIN page ON page.id = page CROSS JOIN sentence ON sentence.id = sentence
        WHERE negated = 1 ORDER BY score DESC, url, text, name LIMIT 200""",
    ("facts", "41af8d932a142577"): """
        SELECT first.name AS subject, property, second.name AS object, confidence, evidence, url
        FROM fact CROSS JOIN thing AS first ON first.id = fact.subject
            CROSS JOIN thing AS second ON second.id = fact.object CROSS JOIN page ON page.id = page
        WHERE fact.subject IN (SELECT id FROM asked) OR fact.object IN (SELECT id FROM asked)
        GROUP BY 1, 2, 3, confidence, url, evidence  -- one sort, where DISTINCT would take two
        ORDER BY 1, 2, 3, confidence DESC, url, evidence""",
    ("most-linked", "07433d7c0a39b7f2"): """
        SELECT * FROM (
            SELECT (SELECT count(DISTINCT page) FROM link WHERE page != own.id AND target IN (
                        SELECT own.id UNION ALL SELECT id FROM alias WHERE alias.page = own.id)
                   ) AS links, title, url
            FROM mentioning AS own ORDER BY links DESC, url LIMIT 25)
        WHERE links""",
    ("pages-about", "655541b64a4dbcaa"): """
        SELECT score, title, about, url FROM (
            SELECT page, group_concat(name, '; ') AS about FROM (
                SELECT DISTINCT page, name FROM asked CROSS JOIN about ON thing = asked.id
                ORDER BY page, name)
            GROUP BY page)
        CROSS JOIN page ON page.id = page ORDER BY score DESC, url""",
    ("recent-pages", "42376e84f6b4f26d"): """
        SELECT published, title, author, url FROM mentioning WHERE published IS NOT NULL
        ORDER BY published DESC, url LIMIT 25""",
    ("related-concepts", "9316572bd94147ed"): """
        SELECT own_name AS name, name AS "with", count(DISTINCT page) AS pages
        FROM together WHERE role = 'topic' AND (:concept IS NOT NULL OR own_name <= together.name)
        GROUP BY own, id ORDER BY pages DESC, 1, 2 LIMIT 50""",
    ("sentences", "865ed12e48c7780f"): """
        SELECT DISTINCT name, text, url FROM (
            SELECT name, sentence, score, url FROM said CROSS JOIN page ON page.id = page
            WHERE negated = 0 ORDER BY score DESC, url, sentence, name LIMIT 200)
        CROSS JOIN sentence ON id = sentence ORDER BY score DESC, url, text, name""",
    ("timeline", "94468e37ade64d42"): """
        SELECT CAST(substr(key, 1, 4) AS INTEGER) AS year, count(DISTINCT page) AS pages
        FROM together WHERE kind = 'date' GROUP BY year ORDER BY year""",
    ("top-concepts", "7bad40a417244e26"): """
        SELECT name, count(DISTINCT page) AS pages, iri
        FROM said GROUP BY id ORDER BY pages DESC, name, iri LIMIT 25""",
    ("top-pages", "eb81e817a5669083"): """
        SELECT score, title, url FROM mentioning ORDER BY score DESC, url LIMIT 25""",
    ("top-sites", "6eaeb48f2bddecdf"): """
        SELECT substr(rest, 1, instr(rest, '/') - 1) AS site, count(*) AS pages, max(score) AS best
        FROM (SELECT substr(url, instr(url, '://') + 3) AS rest, score FROM mentioning)
        GROUP BY site ORDER BY pages DESC, site LIMIT 25""",
    ("uncovered-concepts", "5d4a013f8f807a7d"): """
        SELECT name, iri FROM asked WHERE id NOT IN (
            WITH RECURSIVE covered (id) AS (
                SELECT id FROM thing WHERE role IS NOT NULL
                    AND EXISTS (SELECT 1 FROM mention WHERE thing = thing.id)
                UNION SELECT parent FROM covered JOIN parent ON child = id)
            SELECT id FROM covered)
        ORDER BY name, iri""",
    ("where-and-when", "f4f62de68f70865f"): """
        SELECT own_name AS what, place.name AS "where", date.key AS "when",
            count(DISTINCT page) AS pages, min(url) AS example
        FROM together AS place CROSS JOIN page ON page.id = page
            LEFT JOIN mention ON mention.sentence = place.sentence AND negated = 0
                AND (SELECT kind FROM thing WHERE id = mention.thing) = 'date'
            LEFT JOIN thing AS date ON date.id = mention.thing
        WHERE place.kind IN ('place', 'country')
        GROUP BY own, place.id, date.id ORDER BY date.id IS NULL, pages DESC, 1, 2, 3, example""",
    ("who", "dc21ca096312cd23"): f"""
        SELECT name, '{SCHEMA}' || iif(kind = 'person', 'Person', 'Organization') AS type,
            count(DISTINCT page) AS pages
        FROM together WHERE kind IN ('person', 'organization')
        GROUP BY id ORDER BY pages DESC, name, type LIMIT 50""",
    ("wordings", "a35509d6c9291689"): """
        SELECT name, words, method, nullif(sense, '') AS sense, sum(uses) AS mentions
        FROM asked CROSS JOIN wording ON thing = asked.id
        GROUP BY id, words, method, wording.sense ORDER BY mentions DESC, 1, 2, 3, 4 LIMIT 200""",
}
_BY_FINGERPRINT = {mark: _COMMON + sql for (_, mark), sql in _BY_NAME.items()}
_MAX_SAVED_LENGTH = 10_000  # characters


def fingerprint(sparql: str) -> str:
    """Comments and spacing don't count."""
    return short_hash(" ".join(token[0] for token in tokens(sparql)))


def sql_for(sparql: str) -> str | None:
    """It takes :concept, which is an IRI or NULL."""
    return _BY_FINGERPRINT.get(fingerprint(sparql)) if len(sparql) < _MAX_SAVED_LENGTH else None
