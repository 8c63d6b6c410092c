"""The speed benchmark, `make bench`. docs/speed.md has its method and its figures."""
