"""PostgreSQL, PostGIS and pgvector from conda-forge, installed once for all homes."""

import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path

from burstmap.database.server.account import is_root
from burstmap.database.server.locks import locked
from burstmap.errors import BurstmapError
from burstmap.files import cache_folder
from burstmap.progress import log, progress

# A data folder opens only under the major version that made it.
MAJOR = 18
PACKAGES = [f"postgresql {MAJOR}.*", "postgis 3.*", "pgvector >=0.8"]

_SYSTEM_CACHE = Path("/var/cache/burstmap")


def program(name: str) -> str:
    """The path of a program such as `postgres` or `pg_dump`, which is installed if need be."""
    prefix = _folder() / f"postgresql-{MAJOR}"
    complete = prefix / ".complete"
    if not complete.exists():
        _make_folder(prefix.parent)
        with locked(prefix.with_suffix(".lock")):
            if not complete.exists():
                _install(prefix)
                complete.touch()
    return str(prefix / "bin" / name)


def _folder() -> Path:
    """Root's cache is usually closed to the account that runs the server; the system's is not."""
    cache = cache_folder().expanduser().resolve()
    existing = [folder for folder in (cache, *cache.parents) if folder.exists()]
    if is_root() and not ("BURSTMAP_CACHE" in os.environ and all(map(_is_open, existing))):
        return _SYSTEM_CACHE
    return cache


def _is_open(folder: Path) -> bool:
    return bool(folder.stat().st_mode & stat.S_IXOTH)


def _make_folder(folder: Path) -> None:
    for step in reversed([folder, *folder.parents]):
        if not step.exists():
            step.mkdir(exist_ok=True)
            if is_root():
                step.chmod(0o755)


def _install(prefix: Path) -> None:
    log.info(f"Installing PostgreSQL {MAJOR} with PostGIS and pgvector in {prefix} (once; about 100 MB).")
    # An installation cannot be moved, so it is made in place, over whatever an interrupted one left.
    # The lock passes to the installer, which may outlive this process.
    with locked(prefix.with_suffix(".installing")) as lock, progress("Installing PostgreSQL"):
        shutil.rmtree(prefix, ignore_errors=True)
        command = [sys.executable, "-P", "-m", "burstmap.database.server.conda", str(prefix), *PACKAGES]
        done = subprocess.run(command, capture_output=True, text=True, umask=0o022, pass_fds=[lock])
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2] or "the installer was interrupted"
        raise BurstmapError(
            f"Cannot install PostgreSQL from conda-forge: {cause}. The first run needs the network; "
            "or set BURSTMAP_DATABASE_URL to use a server of your own."
        )
    os.sync()
