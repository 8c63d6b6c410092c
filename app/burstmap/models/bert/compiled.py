"""Turns a checkpoint into the files that the ONNX encoder opens, once, in the cache."""

import json
import shutil
from pathlib import Path

import numpy as np
from filelock import FileLock

from burstmap.errors import BurstmapError
from burstmap.files import cache_folder, replacing
from burstmap.models.bert.checkpoint import Checkpoint, download

LAYOUT = 2  # raise it when the files or the graphs change


def compiled(checkpoint: Checkpoint) -> Path | None:
    """The folder of graphs and tables, or None if the architecture is not plain BERT."""
    folder = cache_folder() / "models" / f"{checkpoint.version}-{LAYOUT}"
    if folder.exists():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.parent / "lock"):
            if not folder.exists():
                source = download(checkpoint.base)
                if not _is_plain_bert(source):
                    return None
                with replacing(folder) as draft:
                    _compile(source, checkpoint.tuned, draft)
    except OSError as error:
        raise BurstmapError(f"Cannot write {folder}: {error.strerror or error}.") from error
    return folder


def _is_plain_bert(source: Path) -> bool:
    config = json.loads((source / "config.json").read_bytes())
    return bool(
        config.get("model_type") == "bert"
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and config.get("dtype", config.get("torch_dtype")) != "bfloat16"  # NumPy has no such type
    )


def _compile(source: Path, tuned: Path | None, folder: Path) -> None:
    from safetensors.numpy import load_file

    from burstmap.models.bert.graph import layer_graph

    config = json.loads((source / "config.json").read_bytes())
    tensors = load_file(source / "model.safetensors") | (load_file(tuned) if tuned else {})
    weights = {name.removeprefix("bert."): value.astype(np.float32) for name, value in tensors.items()}
    folder.mkdir()
    for layer in range(config["num_hidden_layers"]):
        (folder / f"layer-{layer:02}.onnx").write_bytes(layer_graph(weights, config, layer))
    np.save(folder / "words.npy", weights["embeddings.word_embeddings.weight"])
    first_segment = weights["embeddings.token_type_embeddings.weight"][0]
    np.save(folder / "positions.npy", weights["embeddings.position_embeddings.weight"] + first_segment)
    if (source / "tokenizer.json").exists():
        shutil.copyfile(source / "tokenizer.json", folder / "tokenizer.json")
