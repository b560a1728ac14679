-- The rows of sentences.rq, from the tables in semcrawl/storage/indexes/saved_queries.py.
SELECT DISTINCT name, text, url FROM (
    SELECT name, sentence, score, url FROM said CROSS JOIN page ON page.id = page
    WHERE negated = 0 ORDER BY score DESC, url, sentence, name LIMIT 200)
CROSS JOIN sentence ON id = sentence ORDER BY score DESC, url, text, name
