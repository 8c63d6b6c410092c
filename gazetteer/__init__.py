"""The place hierarchy, and the finding of its names in text."""
