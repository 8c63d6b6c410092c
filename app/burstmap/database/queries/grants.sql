-- The statements that give out again the privileges on leaving objects.
WITH lists (target, columns, owner, acl) AS (
    SELECT 'TABLE ' || identity, '', relowner, relacl
    FROM leaving JOIN pg_class ON (pg_class.tableoid, pg_class.oid) = (classid, objid)
    UNION ALL
    SELECT 'TABLE ' || identity, format('(%I)', attname), NULL, attacl
    FROM leaving JOIN pg_attribute ON ('pg_class'::regclass, attrelid) = (classid, objid)
    UNION ALL
    SELECT 'ROUTINE ' || identity, '', proowner, proacl
    FROM leaving JOIN pg_proc ON (pg_proc.tableoid, pg_proc.oid) = (classid, objid)
)
SELECT format(
    'GRANT %s %s ON %s TO %s %s',
    privilege_type, columns, target,
    CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END,
    CASE WHEN is_grantable THEN 'WITH GRANT OPTION' END
)
FROM lists, aclexplode(acl)
-- Who may run our functions by default is for db/ to say.
WHERE grantee IS DISTINCT FROM owner AND NOT (grantee = 0 AND privilege_type = 'EXECUTE');
