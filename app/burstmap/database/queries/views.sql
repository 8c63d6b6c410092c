-- For each leaving view of an analyst, the statements that make it again, apart from its grants.
SELECT
    identity,
    concat_ws(
        E';\n',
        format(
            'CREATE VIEW %s %s AS %s',
            identity, 'WITH (' || array_to_string(reloptions, ', ') || ')', pg_get_viewdef(objid)
        ),
        format('COMMENT ON VIEW %s IS %L', identity, obj_description(objid, 'pg_class')),
        (
            SELECT string_agg(
                format('COMMENT ON COLUMN %s.%I IS %L', identity, attname, col_description(objid, attnum))
                || coalesce(
                    format('; ALTER VIEW %s ALTER %I SET DEFAULT ', identity, attname)
                    || pg_get_expr(adbin, adrelid),
                    ''
                ),
                '; '
            )
            FROM pg_attribute LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
            WHERE attrelid = objid
        ),
        format('ALTER VIEW %s OWNER TO %s', identity, relowner::regrole)
    ) AS definition
FROM leaving JOIN pg_class ON pg_class.oid = objid
WHERE NOT is_ours
ORDER BY position;
