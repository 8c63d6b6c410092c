"""The error that users are meant to read."""


class BurstmapError(Exception):
    """Something that the user can put right. The message names the cause and is printed as it is."""
