-- The rows of uncovered-concepts.rq, from the tables in semcrawl/storage/indexes/saved_queries.py.
SELECT name, iri FROM asked WHERE id NOT IN (
    WITH RECURSIVE covered (id) AS (
        SELECT id FROM thing WHERE role IS NOT NULL
            AND (EXISTS (SELECT 1 FROM mention WHERE thing = thing.id)
                OR EXISTS (SELECT 1 FROM about WHERE thing = thing.id))
        UNION SELECT parent FROM covered JOIN parent ON child = id)
    SELECT id FROM covered)
ORDER BY name, iri
