-- The rows of most-linked.rq, from the tables in semcrawl/storage/indexes/saved_queries.py.
-- `mentioning` has the pages that affirm :concept or are filed under it, or else all.
SELECT * FROM (
    SELECT (SELECT count(DISTINCT page) FROM link WHERE page != own.id AND target IN (
                SELECT own.id UNION ALL SELECT id FROM alias WHERE alias.page = own.id)
           ) AS links, title, url
    FROM mentioning AS own ORDER BY links DESC, url LIMIT 25)
WHERE links
