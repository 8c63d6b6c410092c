"""Turns a checkpoint into the files that the ONNX encoder opens, once, in the cache."""

import json
import shutil
import zlib
from functools import cache
from pathlib import Path

import numpy as np
from filelock import FileLock

from burstmap.claims.bert.checkpoint import Checkpoint, download
from burstmap.errors import BurstmapError
from burstmap.files import cache_folder, replacing

LAYOUT = 4  # raise it when the files or the graphs change
CHECKSUMS = "checksums.json"
LARGE_VOCABULARY = 100_000  # its word vectors are kept in half precision


def compiled(checkpoint: Checkpoint) -> Path | None:
    """The folder of graphs and tables, made again if damaged. None if the architecture is not plain BERT."""
    folder = cache_folder() / "models" / f"{checkpoint.version}-{LAYOUT}"
    if _is_whole(folder):
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.parent / "lock"):
            if not _is_whole(folder):
                source = download(checkpoint.base)
                if not _is_plain_bert(source):
                    return None
                shutil.rmtree(folder, ignore_errors=True)
                with replacing(folder) as draft:
                    _compile(source, checkpoint, draft)
                    (draft / CHECKSUMS).write_text(json.dumps(_checksums(draft)), encoding="utf-8")
    except OSError as error:
        raise BurstmapError(f"Cannot write {folder}: {error.strerror or error}.") from error
    return folder


def _is_whole(folder: Path) -> bool:
    try:
        return bool(json.loads((folder / CHECKSUMS).read_bytes()) == _checksums(folder))
    except (OSError, ValueError):
        return False


def _checksums(folder: Path) -> dict[str, int]:
    paths = [*folder.glob("layer-*.onnx"), *folder.glob("*.npy"), *folder.glob("tokenizer.json")]
    return {path.name: _checksum(path, path.stat().st_ctime_ns) for path in paths}


@cache
def _checksum(path: Path, _changed: int) -> int:
    """Remembered, since the tokenizer and the encoder each ask for their folder."""
    total = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            total = zlib.crc32(block, total)
    return total


def _is_plain_bert(source: Path) -> bool:
    config = json.loads((source / "config.json").read_bytes())
    return bool(
        config.get("model_type") == "bert"
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and config.get("dtype", config.get("torch_dtype")) != "bfloat16"  # NumPy has no such type
    )


def _compile(source: Path, checkpoint: Checkpoint, folder: Path) -> None:
    from safetensors.numpy import load_file

    from burstmap.claims.bert.graph import layer_graph

    config = json.loads((source / "config.json").read_bytes())
    tuned = load_file(checkpoint.tuned) if checkpoint.tuned else {}
    tensors = load_file(source / "model.safetensors") | tuned
    weights = {name.removeprefix("bert."): np.asarray(value, np.float32) for name, value in tensors.items()}
    folder.mkdir()
    for layer in range(checkpoint.depth or config["num_hidden_layers"]):
        (folder / f"layer-{layer:02}.onnx").write_bytes(layer_graph(weights, config, layer))
    words = weights["embeddings.word_embeddings.weight"]
    are_bytes = np.array_equal(words, words.astype(np.int8))
    kind = np.int8 if are_bytes else np.float16 if len(words) > LARGE_VOCABULARY else np.float32
    np.save(folder / "words.npy", words.astype(kind))
    first_segment = weights["embeddings.token_type_embeddings.weight"][0]
    np.save(folder / "positions.npy", weights["embeddings.position_embeddings.weight"] + first_segment)
    if (source / "tokenizer.json").exists():
        shutil.copyfile(source / "tokenizer.json", folder / "tokenizer.json")
