"""Reaching a database, and keeping its schema in step with the code."""
