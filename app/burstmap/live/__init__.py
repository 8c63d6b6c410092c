"""Follow a live feed: one thread listens, while the main one stores and detects."""
