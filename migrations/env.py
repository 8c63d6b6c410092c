"""Alembic's entry point. `burstmap db upgrade` lends it a connection, inside the upgrade's transaction."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], version_table_schema="burstmap_data")
context.run_migrations()
