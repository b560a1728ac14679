-- The rows of recent-pages.rq, from the tables in semcrawl/storage/indexes/saved_queries.py.
-- `mentioning` has the pages that affirm :concept or are filed under it, or else all.
SELECT published, title, author, url FROM mentioning WHERE published IS NOT NULL
ORDER BY published DESC, url LIMIT 25
