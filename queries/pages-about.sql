-- The rows of pages-about.rq, from the tables in semcrawl/storage/indexes/saved_queries.py.
SELECT score, title, about, url FROM (
    SELECT page, group_concat(name, '; ') AS about FROM (
        SELECT DISTINCT page, name FROM asked CROSS JOIN about ON thing = asked.id
        ORDER BY page, name)
    GROUP BY page)
CROSS JOIN page ON page.id = page ORDER BY score DESC, url
