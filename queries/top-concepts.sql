-- The rows of top-concepts.rq, from the tables in semcrawl/storage/indexes/saved_queries.py.
SELECT name, count(DISTINCT page) AS pages, iri
FROM said GROUP BY id ORDER BY pages DESC, name, iri LIMIT 25
