"""Languages and reports, types and tolls, lasting stories, the log of reviews, and alerts."""

from burstmap.migrations.revision_0002 import alerts, events, posts, streams

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    for part in streams, posts, events, alerts:
        part.upgrade()
