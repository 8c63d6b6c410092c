"""Who the server runs as. PostgreSQL refuses to run as root, so root lends it an account of its own."""

import os
import pwd
from pathlib import Path
from typing import Any

from burstmap.errors import BurstmapError

# No login, service or container manager is given these ids, unlike that of `nobody`, which many share.
_SPARE_IDS = range(60999, 60900, -1)


def is_root() -> bool:
    return os.geteuid() == 0


def server_id() -> int:
    """The user and group id that the server has when root starts it."""
    taken = {account.pw_uid for account in pwd.getpwall()}
    return next(uid for uid in _SPARE_IDS if uid not in taken)


def named_id() -> int:
    """An id with a name, which initdb insists on."""
    return pwd.getpwnam("nobody").pw_uid


def hand_over(path: Path, uid: int) -> None:
    """As root, give a file or a whole folder to an account."""
    if not is_root() or path.lstat().st_uid == uid:
        return
    try:
        # The top comes last, so that an interrupted change is made again.
        for entry in [*path.rglob("*"), path]:
            os.lchown(entry, uid, uid)
    except OSError as error:
        raise BurstmapError(
            f"PostgreSQL does not run as root, and {path} cannot be given to another account "
            f"({error.strerror}). Run Burstmap as an ordinary user, or choose another BURSTMAP_HOME."
        ) from error


def inside(data: Path, uid: int) -> dict[str, Any]:
    """Arguments for `subprocess` that run a PostgreSQL program on a data folder."""
    environment = {"PATH": os.defpath, "LC_ALL": "C", "TZ": "UTC", "PGDATA": str(data)}
    if not is_root():
        return {"cwd": data, "env": environment}
    # The account may be barred from the folders above, such as /root. It starts inside the data folder
    # and reaches it by this name, which passes through none of them.
    if Path("/proc/self/cwd").exists():
        environment["PGDATA"] = "/proc/self/cwd"
    return {"cwd": data, "env": environment, "user": uid, "group": uid, "extra_groups": []}
