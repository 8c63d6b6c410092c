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
        # Renaming would destroy a pipe, a device or a link of that name. A link is followed instead.
        if target.exists() and not (target.is_file() or target.is_dir()):
            raise OSError("it is not a regular file")
        real = Path(os.path.realpath(target))
        with tempfile.TemporaryDirectory(dir=real.parent, prefix=".burstmap-") as folder:
            draft = Path(folder, target.name)
            yield draft
            if real.is_file():
                draft.chmod(draft.stat().st_mode & (real.stat().st_mode | 0o700))  # what was private stays so
            draft.replace(real)
    except OSError as error:
        raise BurstmapError(f"Cannot write {target}: {error.strerror or error}.") from error
