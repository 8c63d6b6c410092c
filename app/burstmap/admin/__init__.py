"""Looking after the data: status, removal, backups, access, the cluster and your own places."""
