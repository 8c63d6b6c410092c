"""From records to stored posts: preparation in Python, then COPY and a merge in SQL."""
