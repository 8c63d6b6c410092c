"""The private PostgreSQL that Burstmap installs and runs unless it is given a server."""
