-- The rows of top-pages.rq, from the tables in semcrawl/storage/indexes/saved_queries.py.
SELECT score, title, url FROM mentioning ORDER BY score DESC, url LIMIT 25
