"""Whether torch can use a GPU here. Importing this takes seconds, so others import it late."""

import warnings
from functools import cache

import torch

from burstmap.progress import log


@cache
def best_device() -> torch.device:
    with warnings.catch_warnings(action="ignore"):
        if torch.cuda.is_available():
            try:
                # A GPU that this build of torch has no kernels for still counts as available.
                probe = torch.ones(8, 8, dtype=torch.float16, device="cuda")
                (probe @ probe).sum().item()
                return torch.device("cuda")
            except RuntimeError as error:
                reason = str(error).strip().partition("\n")[0]
                log.warning(f"Using the CPU, since torch cannot run on the GPU: {reason}")
    return torch.device("cpu")
