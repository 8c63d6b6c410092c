"""The tables, as SQLAlchemy models and as the Alembic revisions that make them."""
