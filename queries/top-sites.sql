-- The rows of top-sites.rq, from the tables in semcrawl/storage/indexes/saved_queries.py.
-- `mentioning` has the pages that affirm :concept or are filed under it, or else all.
SELECT iif(url GLOB 'file:*', 'your documents', substr(rest, 1, instr(rest, '/') - 1)) AS site,
    count(*) AS pages, max(score) AS best
FROM (SELECT url, substr(url, instr(url, '://') + 3) AS rest, score FROM mentioning)
GROUP BY site ORDER BY pages DESC, site LIMIT 25
