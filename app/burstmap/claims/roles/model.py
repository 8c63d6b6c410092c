"""A trained model's folder: its settings, its tokenizer, and every weight but the base's word vectors."""

import hashlib
import json
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from burstmap.errors import BurstmapError

SHIPPED = Path(__file__).with_name("shipped")
SHIPPED_MULTILINGUAL = Path(__file__).with_name("shipped_multilingual")
SHIPPED_STUDENT = Path(__file__).with_name("shipped_student")
OWN_BASE = "."  # the folder holds the base model too
SETTINGS, TOKENIZER, WEIGHTS = "roles.json", "tokenizer.json", "weights.safetensors"
FORMAT = 1
DEFAULT_SPEED = 0.3


class WindowStyle(StrEnum):
    """How contexts are cut. The option `--window` and the key in roles.json keep the paper's word."""

    SENTENCE = "sentence"  # the names left in; one pass classifies them all
    MASKED = "masked"  # the paper's: one context a mention, its name replaced by a placeholder


class Settings(NamedTuple):
    base: str
    revision: str | None
    window: WindowStyle
    temperatures: list[float]  # one for each layer's classifier
    format: int = FORMAT
    # So many of the lowest layers are the base's own, and have no classifier. Its tokenizer is then used too.
    frozen: int = 0


def read_settings(folder: Path) -> Settings:
    try:
        settings = Settings(**json.loads((folder / SETTINGS).read_bytes()))
        settings = settings._replace(window=WindowStyle(settings.window))
    except (OSError, ValueError, TypeError) as error:
        raise _not_a_model(folder, SETTINGS) from error
    if settings.format != FORMAT:
        raise BurstmapError(f"{folder} was made by another version of Burstmap. Train it again.")
    return settings


def write_settings(folder: Path, settings: Settings) -> None:
    (folder / SETTINGS).write_text(json.dumps(settings._asdict(), indent=2) + "\n", encoding="utf-8")


def model_version(folder: Path | None) -> str:
    """A hash of the model's files. None is the two shipped models."""
    if folder is None:
        return model_version(SHIPPED)[:8] + model_version(SHIPPED_MULTILINGUAL)[:8]
    digest = hashlib.sha256()
    for name in (SETTINGS, WEIGHTS) if read_settings(folder).frozen else (SETTINGS, TOKENIZER, WEIGHTS):
        try:
            with (folder / name).open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        except OSError as error:
            raise _not_a_model(folder, name) from error
    return digest.hexdigest()[:16]


def _not_a_model(folder: Path, name: str) -> BurstmapError:
    return BurstmapError(f"{folder} is not a model made by `burstmap roles train`: cannot read its {name}.")
