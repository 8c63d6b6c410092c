"""Builds gazetteer/data/languages from the shipped places."""
