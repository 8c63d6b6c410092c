"""Fits the heads of `burstmap.models.meaning`, and the map between its two encoders."""
