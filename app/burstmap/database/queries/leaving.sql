-- What an upgrade drops and makes again: our objects, and the analysts' views that rest on them.
DROP TABLE IF EXISTS pg_temp.leaving;

CREATE TEMPORARY TABLE leaving AS
WITH RECURSIVE ours AS MATERIALIZED (
    SELECT * FROM catalogued JOIN burstmap_data.installed_object USING (kind, identity)
),
resting (classid, objid, depth) AS (
    SELECT classid, objid, 0 FROM ours
    UNION
    SELECT reader.tableoid, reader.oid, resting.depth + 1
    FROM resting
    JOIN pg_depend ON (refclassid, refobjid) = (resting.classid, resting.objid)
    JOIN pg_rewrite ON (pg_rewrite.tableoid, pg_rewrite.oid) = (pg_depend.classid, pg_depend.objid)
    JOIN pg_class AS reader ON reader.oid = ev_class
    WHERE reader.relkind = 'v' AND reader.oid <> resting.objid AND rulename = '_RETURN'
        -- Another user's view could not be given back to them.
        AND pg_has_role(reader.relowner, 'SET')
        AND resting.depth < 100
)
SELECT
    classid, objid, catalogued.kind, catalogued.identity,
    ours.position IS NOT NULL AS is_ours,
    row_number() OVER (ORDER BY ours.position NULLS LAST, depth, objid) AS position
FROM (SELECT classid, objid, max(depth) AS depth FROM resting GROUP BY classid, objid) AS deepest
JOIN catalogued USING (classid, objid)
LEFT JOIN ours USING (classid, objid);
