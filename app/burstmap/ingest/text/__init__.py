"""The paper's preparation of a text: its terms, and the filters that set it aside."""
