"""What the machine has to work with."""

import os
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path

ASSUMED_MB = 8192  # where the system does not say, as on Windows

# Those that the present job may use. It is more than one where no other process has work.
threads = ContextVar("threads", default=1)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def memory_mb() -> int:
    """The machine's memory, or the container's share of it."""
    if not hasattr(os, "sysconf"):
        return ASSUMED_MB
    size = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    for limit in "/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes":
        with suppress(OSError, ValueError):
            size = min(size, int(Path(limit).read_text()))
    return size // 2**20
