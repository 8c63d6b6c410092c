"""Burstmap finds out what happened, where and when, in a stream of tweets or news."""
