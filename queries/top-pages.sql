-- The rows of top-pages.rq, from the tables in semcrawl/storage/indexes/saved_queries.py.
-- `mentioning` has the pages that affirm :concept or are filed under it, or else all.
SELECT score, title, url FROM mentioning ORDER BY score DESC, url LIMIT 25
