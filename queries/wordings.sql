-- The rows of wordings.rq, from the tables in semcrawl/storage/indexes/saved_queries.py.
SELECT name, words, method, nullif(sense, '') AS sense, sum(uses) AS mentions
FROM asked CROSS JOIN wording ON thing = asked.id
GROUP BY id, words, method, wording.sense ORDER BY mentions DESC, 1, 2, 3, 4 LIMIT 200
