-- The rows of where-and-when.rq, from the tables in semcrawl/storage/indexes/saved_queries.py.
SELECT what, place AS "where", date AS "when", count(DISTINCT page) AS pages, min(url) AS example
FROM occurred CROSS JOIN page ON page.id = page
GROUP BY concept, location, date ORDER BY date IS NULL, pages DESC, 1, 2, 3, example
