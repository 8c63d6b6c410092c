-- Everything of the kinds that db/ may define, whoever made it, in the words that DROP takes.
CREATE OR REPLACE TEMPORARY VIEW catalogued AS
WITH found (classid, objid, made_by) AS (
    SELECT tableoid, oid, xmin FROM pg_class WHERE relkind IN ('v', 'm')
    UNION ALL SELECT tableoid, oid, xmin FROM pg_proc
    UNION ALL SELECT tableoid, oid, xmin FROM pg_type WHERE typtype IN ('c', 'd', 'e', 'r')
    UNION ALL SELECT tableoid, oid, xmin FROM pg_trigger WHERE NOT tgisinternal AND tgparentid = 0
    UNION ALL SELECT tableoid, oid, xmin FROM pg_rewrite WHERE rulename <> '_RETURN'
    UNION ALL SELECT tableoid, oid, xmin FROM pg_policy
    UNION ALL SELECT tableoid, oid, xmin FROM pg_operator
)
SELECT found.*, named.type AS kind, named.identity
FROM found, pg_identify_object(found.classid, found.objid, 0) AS named
-- Left out: PostgreSQL's own objects, those of extensions, and parts of other objects.
WHERE found.objid >= 16384 AND NOT EXISTS (
    SELECT FROM pg_depend
    WHERE (pg_depend.classid, pg_depend.objid) = (found.classid, found.objid) AND deptype IN ('e', 'i')
);
