-- The rows of denials.rq, from the tables in semcrawl/storage/indexes/saved_queries.py.
SELECT DISTINCT name, text, url
FROM said CROSS JOIN page ON page.id = page CROSS JOIN sentence ON sentence.id = sentence
WHERE negated = 1 ORDER BY score DESC, url, text, name LIMIT 200
