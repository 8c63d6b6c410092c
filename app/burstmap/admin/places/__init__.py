"""The user's own places and aliases."""
