-- The rows of top-concepts.rq, from the tables in semcrawl/storage/indexes/saved_queries.py.
SELECT name, count(DISTINCT page) AS pages, iri
FROM (SELECT id, iri, name, page FROM said WHERE negated = 0
    UNION ALL SELECT id, iri, name, page FROM asked CROSS JOIN about ON thing = id)
GROUP BY id ORDER BY pages DESC, name, iri LIMIT 25
