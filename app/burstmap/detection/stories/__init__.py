"""The default method. `method.py` is the outline; only `window.py` and `judging.py` know the database."""
