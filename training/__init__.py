"""What the shipped role model was trained on, and how. None of it is part of the package."""
