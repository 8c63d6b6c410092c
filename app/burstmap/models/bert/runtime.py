"""The choice between the two runtimes."""

import shutil

from burstmap.database import machine
from burstmap.models.bert.checkpoint import Checkpoint
from burstmap.models.bert.encoder import Encoder


def open_encoder(checkpoint: Checkpoint, threads: int | None) -> Encoder:
    """ONNX Runtime for a plain BERT on a CPU; torch on a GPU, and for other architectures."""
    from burstmap.models.bert.compiled import compiled

    if not has_gpu() and (folder := compiled(checkpoint)):
        from burstmap.models.bert.onnx_encoder import OnnxEncoder

        return OnnxEncoder(folder, threads or machine.cores())
    from burstmap.models.bert.torch_encoder import TorchEncoder

    return TorchEncoder(checkpoint)


def has_gpu() -> bool:
    # Importing torch takes seconds, so ask it only where NVIDIA's driver is installed.
    if not shutil.which("nvidia-smi"):
        return False
    import torch

    return torch.cuda.is_available()
