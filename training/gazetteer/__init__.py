"""Fits the gazetteer's filter."""
