-- The rows of who.rq, from the tables in semcrawl/storage/indexes/saved_queries.py.
SELECT name, 'https://schema.org/' || iif(kind = 'person', 'Person', 'Organization') AS type,
    count(DISTINCT page) AS pages
FROM together WHERE kind IN ('person', 'organization')
GROUP BY id ORDER BY pages DESC, name, type LIMIT 50
