"""What comes out: lists of events, results of queries, files and maps."""
