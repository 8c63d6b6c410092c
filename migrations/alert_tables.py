"""Watches, and the alerts that wait to be sent."""
