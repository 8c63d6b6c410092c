"""Detection: the two methods, and the loop that runs them over the windows that need it."""
