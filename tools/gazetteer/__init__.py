"""Builds the files in gazetteer/data from their sources. docs/places.md has the commands."""
