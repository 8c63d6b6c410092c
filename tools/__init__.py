"""Benchmarks, and the generators of the demo, pictures, reference pages and gazetteer."""
