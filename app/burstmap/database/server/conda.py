"""Install conda-forge packages without conda.

Run it as `python -m burstmap.database.server.conda FOLDER PACKAGE...`.
"""

import asyncio
import os
import shutil
import sys
from pathlib import Path

import rattler


async def install(prefix: Path, packages: list[str]) -> None:
    downloads = prefix / ".downloads"
    records = await rattler.solve(
        ["conda-forge"],
        packages,
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=False)
    shutil.rmtree(downloads)


if __name__ == "__main__":
    status = 0
    try:
        asyncio.run(install(Path(sys.argv[1]).absolute(), sys.argv[2:]))
    except Exception as error:  # rattler's errors share no base class.
        print(" ".join(str(error).split()), file=sys.stderr, flush=True)
        status = 1
    # rattler's threads can crash an interpreter that is shutting down.
    os._exit(status)
