-- The rows of countries.rq, from the tables in semcrawl/storage/indexes/saved_queries.py.
SELECT name AS country, key AS code, count(DISTINCT page) AS pages
FROM together WHERE kind = 'country'
GROUP BY country, code ORDER BY pages DESC, country, code
