-- The rows of facts-merged.rq, from the tables in semcrawl/storage/indexes/saved_queries.py.
, merged AS (
    SELECT subject, predicate, property, object, max(confidence) AS confidence,
        count(DISTINCT page) AS pages, replace(group_concat(DISTINCT url || ' '), ' ,', ' ') AS urls,
        substr(max(printf('%.2f ', confidence) || url || ' ' || evidence), 6) AS best
    FROM claimed CROSS JOIN page ON page.id = page
    WHERE NOT denied GROUP BY subject, predicate, object)
SELECT first.name AS subject, property, second.name AS object, confidence, pages,
    (SELECT count(DISTINCT page) FROM fact WHERE denied
        AND (subject, predicate, object) = (merged.subject, merged.predicate, merged.object)
    ) AS denials,
    substr(best, instr(best, ' ') + 1) AS evidence, substr(best, 1, instr(best, ' ') - 1) AS url,
    rtrim(urls) AS sources
FROM merged CROSS JOIN thing AS first ON first.id = merged.subject
    CROSS JOIN thing AS second ON second.id = merged.object
ORDER BY pages DESC, confidence DESC, 1, 2, 3, url, evidence
