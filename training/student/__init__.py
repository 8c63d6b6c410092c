"""Distils the English reader into its student, a network an eighth as costly."""
