"""What this copy of Burstmap puts in a database, as fingerprints that are quick to take and compare."""

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import burstmap

PACKAGE = Path(burstmap.__file__).parent


class Release(NamedTuple):
    """As stored in `burstmap_data.installed_release`."""

    migrations: str
    logic: str
    gazetteer: str


def logic_files() -> list[Path]:
    return sorted((PACKAGE / "db").glob("*.sql"))


@cache
def shipped() -> Release:
    return Release(
        migrations=_fingerprint((PACKAGE / "migrations/versions").glob("*.py")),
        logic=_fingerprint(logic_files()),
        gazetteer=_fingerprint((PACKAGE / "gazetteer/data").glob("[!.]*.*")),
    )


def _fingerprint(files: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for file in sorted(files):
        digest.update(file.name.encode())
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]
