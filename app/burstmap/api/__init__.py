"""The Python API. The commands call it like any other user."""
