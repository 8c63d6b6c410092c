"""From files to stored posts: readers, the preparation of text, and loading."""
