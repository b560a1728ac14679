-- The rows of timeline.rq, from the tables in semcrawl/storage/indexes/saved_queries.py.
SELECT CAST(substr(key, 1, 4) AS INTEGER) AS year, count(DISTINCT page) AS pages
FROM together WHERE kind = 'date' GROUP BY year ORDER BY year
