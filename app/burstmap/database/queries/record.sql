-- An object is ours if this transaction made it while applying db/. Its schema proves nothing, since
-- analysts may use ours, but it does catch what was made in a subtransaction, which has another id.
INSERT INTO burstmap_data.installed_object (position, kind, identity)
SELECT row_number() OVER (ORDER BY objid), kind, identity
FROM catalogued
WHERE objid <> ALL (%(earlier)s::oid[])
    AND (made_by = pg_current_xact_id()::xid OR identity ~ '\mburstmap(_data)?\.');
