"""Names in languages other than English. Each language is a few files in data/languages."""
