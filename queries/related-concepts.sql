-- The rows of related-concepts.rq, from the tables in semcrawl/storage/indexes/saved_queries.py.
SELECT own_name AS name, name AS "with", count(DISTINCT page) AS pages
FROM together WHERE role = 'topic' AND (:concept IS NOT NULL OR own_name <= together.name)
GROUP BY own, id ORDER BY pages DESC, 1, 2 LIMIT 50
