"""Distils the skimmers from the English encoders."""
