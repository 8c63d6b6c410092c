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


def hand_over(data: Path, *, needs_name: bool = False) -> None:
    """As root, give a data folder to the server's account, or for initdb to one that has a name."""
    if not is_root():
        return
    taken = {account.pw_uid for account in pwd.getpwall()}
    uid = pwd.getpwnam("nobody").pw_uid if needs_name else next(n for n in _SPARE_IDS if n not in taken)
    try:
        # The top comes last, so that an interrupted change is made again.
        for entry in [*data.rglob("*"), data]:
            os.lchown(entry, uid, uid)
    except OSError as error:
        raise BurstmapError(
            f"PostgreSQL does not run as root, and {data} cannot be given to another account "
            f"({error.strerror}). Run Burstmap as an ordinary user, or choose another BURSTMAP_HOME."
        ) from error


def inside(data: Path) -> dict[str, Any]:
    """Arguments for `subprocess` that run a PostgreSQL program on a data folder, as the folder's owner."""
    environment = {"PATH": os.defpath, "LC_ALL": "C", "TZ": "UTC", "PGDATA": str(data)}
    if not is_root():
        return {"cwd": data, "env": environment}
    # The account may be barred from the folders above, such as /root. It starts inside the data folder
    # and reaches it by this name, which passes through none of them.
    if Path("/proc/self/cwd").exists():
        environment["PGDATA"] = "/proc/self/cwd"
    owner = data.stat()
    return {"cwd": data, "env": environment, "user": owner.st_uid, "group": owner.st_gid, "extra_groups": []}
