"""Opens a model: its tokenizer, and the better of the two runtimes."""

import shutil
from functools import cache

from tokenizers import Tokenizer

from burstmap.database import machine
from burstmap.models.bert.checkpoint import Base, Checkpoint, download, untuned
from burstmap.models.bert.compiled import compiled
from burstmap.models.bert.encoder import Encoder


def open_encoder(checkpoint: Checkpoint, threads: int | None) -> Encoder:
    """ONNX Runtime for a plain BERT on a CPU; torch on a GPU, and for other architectures."""
    if not has_gpu() and (folder := compiled(checkpoint)):
        from burstmap.models.bert.onnx_encoder import OnnxEncoder

        return OnnxEncoder(folder, threads or machine.cores())
    from burstmap.models.bert.torch_encoder import TorchEncoder

    return TorchEncoder(checkpoint)


@cache
def base_tokenizer(base: Base) -> Tokenizer:
    """One for the process, since the multilingual one is large."""
    folder = compiled(untuned(base)) or download(base)
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer


def has_gpu() -> bool:
    # Importing torch takes seconds, so ask it only where NVIDIA's driver is installed.
    if not shutil.which("nvidia-smi"):
        return False
    from burstmap.models.bert.device import best_device

    return best_device().type == "cuda"
