"""Watches and alerts."""


def upgrade() -> None:
    pass
