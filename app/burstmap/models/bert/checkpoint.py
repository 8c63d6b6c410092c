"""Where a BERT's weights are: a base model on the hub or on disk, and whatever was trained on top of it."""

from pathlib import Path
from typing import NamedTuple

from burstmap.errors import BurstmapError
from burstmap.progress import log


class Base(NamedTuple):
    name: str  # on the Hugging Face hub, or a folder
    revision: str | None = None  # a commit on the hub


MINILM = Base("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41")

_NEEDED = ["config.json", "model.safetensors"]
_TOKENIZER = ["tokenizer*.json", "special_tokens_map.json", "vocab.*", "merges.txt", "*.model"]


class Checkpoint(NamedTuple):
    base: Base
    version: str  # differs whenever the weights do
    tuned: Path | None = None  # safetensors whose tensors named "bert.*" replace the base's


def download(base: Base) -> Path:
    """The base model's folder. Only the first call needs the network."""
    folder = Path(base.name)
    if not folder.is_dir():
        folder = _from_hub(base)
    if missing := [name for name in _NEEDED if not (folder / name).is_file()]:
        raise BurstmapError(f"The model {base.name} has no {' and no '.join(missing)}.")
    return folder


def _from_hub(base: Base) -> Path:
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    try:
        cached = [try_to_load_from_cache(base.name, name, revision=base.revision) for name in _NEEDED]
        if all(isinstance(path, str) for path in cached):
            return Path(str(cached[0])).parent
        log.info(f"Downloading the model {base.name}.")
        # The weights come last, so that their presence shows a whole download.
        snapshot_download(base.name, revision=base.revision, allow_patterns=_TOKENIZER)
        return Path(snapshot_download(base.name, revision=base.revision, allow_patterns=_NEEDED))
    except Exception as error:  # the hub's client raises its own errors, its HTTP library's and the system's
        reason = str(error).strip().partition("\n")[0]
        raise BurstmapError(
            f"The model {base.name} is not a folder, and the Hugging Face hub did not give it: {reason}"
        ) from error
