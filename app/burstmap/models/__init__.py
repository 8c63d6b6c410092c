"""The encoders and their heads, and what `roles train` needs."""
