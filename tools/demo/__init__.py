"""Writes the demo's posts and the manual's pictures."""
