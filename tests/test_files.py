import os

import pytest

from burstmap.errors import BurstmapError
from burstmap.files import replacing


def write(target):
    with replacing(target) as draft:
        draft.write_text("new")


@pytest.mark.parametrize("name", ["pipe", "link"])
def test_a_pipe_is_never_replaced(tmp_path, name):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "link").symlink_to("pipe")
    with pytest.raises(BurstmapError, match="not a regular file"):
        write(tmp_path / name)
    assert (tmp_path / "link").is_fifo()


def test_a_link_is_followed_and_a_private_file_stays_private(tmp_path):
    (real := tmp_path / "real").touch(mode=0o600)
    (link := tmp_path / "link").symlink_to(real)
    write(link)
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "new", 0o600)


def test_a_folder_is_not_replaced_by_a_file(tmp_path):
    (folder := tmp_path / "folder").mkdir()
    with pytest.raises(BurstmapError, match="Is a directory"):
        write(folder)
    assert list(tmp_path.iterdir()) == [folder]
