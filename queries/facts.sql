-- The rows of facts.rq, from the tables in semcrawl/storage/indexes/saved_queries.py.
SELECT first.name AS subject, property, second.name AS object, confidence, evidence, url
FROM claimed AS fact CROSS JOIN thing AS first ON first.id = fact.subject
    CROSS JOIN thing AS second ON second.id = fact.object CROSS JOIN page ON page.id = page
WHERE NOT denied
GROUP BY 1, 2, 3, confidence, url, evidence  -- one sort, where DISTINCT would take two
ORDER BY 1, 2, 3, confidence DESC, url, evidence
