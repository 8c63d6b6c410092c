"""The recipe and the labels of the English role model."""
