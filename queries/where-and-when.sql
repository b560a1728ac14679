-- The rows of where-and-when.rq, from the tables in semcrawl/storage/indexes/saved_queries.py.
SELECT own_name AS what, place.name AS "where", date.key AS "when",
    count(DISTINCT page) AS pages, min(url) AS example
FROM together AS place CROSS JOIN page ON page.id = page
    LEFT JOIN mention ON mention.sentence = place.sentence AND negated = 0
        AND (SELECT kind FROM thing WHERE id = mention.thing) = 'date'
    LEFT JOIN thing AS date ON date.id = mention.thing
WHERE place.kind IN ('place', 'country')
GROUP BY own, place.id, date.id ORDER BY date.id IS NULL, pages DESC, 1, 2, 3, example
