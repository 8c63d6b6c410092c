-- Whatever depends on a leaving object, and would stop it from being dropped or be dropped with it.
WITH RECURSIVE going (classid, objid) AS (
    SELECT classid, objid FROM leaving
    UNION
    -- An object's parts go with it: a view's row type, rule and defaults, or a domain's checks.
    SELECT part.classid, part.objid
    FROM going JOIN pg_depend AS part ON (part.refclassid, part.refobjid) = (going.classid, going.objid)
    WHERE part.deptype IN ('i', 'P')
        OR (part.deptype = 'a' AND part.classid IN ('pg_attrdef'::regclass, 'pg_constraint'::regclass))
)
SELECT DISTINCT
    CASE
        WHEN rulename = '_RETURN' THEN pg_describe_object('pg_class'::regclass, ev_class, 0)
        ELSE pg_describe_object(pg_depend.classid, pg_depend.objid, objsubid)
    END AS description
FROM going
JOIN pg_depend ON (refclassid, refobjid) = (going.classid, going.objid)
LEFT JOIN pg_rewrite ON (pg_rewrite.tableoid, pg_rewrite.oid) = (pg_depend.classid, pg_depend.objid)
WHERE (pg_depend.classid, pg_depend.objid) NOT IN (SELECT classid, objid FROM going)
ORDER BY description;
