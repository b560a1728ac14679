-- The rows of events.rq, from the tables in semcrawl/storage/indexes/saved_queries.py.
SELECT what, place, date, number, unit, sentence, url, published,
    country, region, latitude, longitude
FROM occurred CROSS JOIN page ON page.id = page
GROUP BY date, what, place, url, sentence, number, unit, latitude
ORDER BY date DESC, what, place, url, sentence, number, unit, latitude
