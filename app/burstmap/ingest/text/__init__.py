"""The preparation of a text: its language, its terms, and the filters that set it aside."""
