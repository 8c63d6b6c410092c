"""Installing the server's programs."""

import pytest

from burstmap.database.server import programs
from burstmap.errors import BurstmapError


def test_a_failed_installation_says_why_and_is_not_taken_for_complete(tmp_path, monkeypatch):
    monkeypatch.setattr(programs, "_folder", lambda: tmp_path)
    monkeypatch.setattr(programs, "PACKAGES", ["postgresql >>no version"])
    for _ in range(2):
        with pytest.raises(BurstmapError, match=r"Cannot install PostgreSQL.*BURSTMAP_DATABASE_URL"):
            programs.program("postgres")
