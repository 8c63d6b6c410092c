"""Live work: following a feed, detecting as a service, and delivering alerts."""
