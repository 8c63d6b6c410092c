"""Makes the screen's weights, and the lists of words that tell languages apart."""
