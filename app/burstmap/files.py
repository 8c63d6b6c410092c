"""Where Burstmap keeps things, and how it writes a file without ever leaving half of one."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from burstmap.errors import BurstmapError


def cache_folder() -> Path:
    """For whatever can be made again, shared by all homes."""
    return Path(os.environ.get("BURSTMAP_CACHE") or platformdirs.user_cache_dir("burstmap"))


def protect(target: Path, is_own: Callable[[Path], bool]) -> None:
    """Refuse a file that holds anything but the caller's own earlier output, which `is_own` recognises."""
    try:
        foreign = target.is_file() and target.stat().st_size and not is_own(target)
    except OSError as error:
        raise BurstmapError(f"Cannot write {target}: {error.strerror or error}.") from error
    if foreign:
        raise BurstmapError(
            f"{target} exists, and holds something that this command did not write. "
            "Choose another name, or add --force to replace it."
        )


def beginning(path: Path) -> str:
    """Enough of a text file to tell who wrote it."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(4096)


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
