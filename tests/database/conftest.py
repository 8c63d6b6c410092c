import pytest

from burstmap.database import logic


@pytest.fixture
def next_release(monkeypatch, tmp_path):
    """Adds a file to db/, as a later version of Burstmap might."""
    files = logic.logic_files()

    def add(text):
        (tmp_path / "99_next.sql").write_text(text)
        monkeypatch.setattr(logic, "logic_files", lambda: [*files, tmp_path / "99_next.sql"])

    return add
