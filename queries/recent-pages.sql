-- The rows of recent-pages.rq, from the tables in semcrawl/storage/indexes/saved_queries.py.
SELECT published, title, author, url FROM mentioning WHERE published IS NOT NULL
ORDER BY published DESC, url LIMIT 25
