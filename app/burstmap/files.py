"""Where Burstmap keeps things, and how it writes a file without ever leaving half of one."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from burstmap.errors import BurstmapError


def cache_folder() -> Path:
    """For whatever can be made again, shared by all homes."""
    return Path(os.environ.get("BURSTMAP_CACHE") or platformdirs.user_cache_dir("burstmap"))


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Give a path to write to. It takes the target's place only if the block ends well."""
    try:
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".burstmap-") as folder:
            draft = Path(folder, target.name)
            yield draft
            draft.replace(target)
    except OSError as error:
        raise BurstmapError(f"Cannot write {target}: {error.strerror or error}.") from error
