"""Where PyTorch runs, and at what precision."""

import time
from functools import cache

import torch

from samehand.errors import SamehandError


def choose_device(name: str | None = None) -> torch.device:
    """The device named, or else a GPU if there is one."""
    found = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
    try:
        device = torch.device(name or found)
        torch.zeros(1, device=device)
    except (RuntimeError, AssertionError, ImportError) as error:
        reason = str(error).splitlines()[0]
        raise SamehandError(f"Cannot run on {name!r} ({reason}).\nChoose cpu, cuda or mps.") from error
    return device


@cache  # timed once, or a busy moment could change the precision, and so the answers, between two calls
def quickest_precision(device: torch.device) -> torch.dtype:
    """bfloat16 is five times quicker than float32 on some processors, and twenty times slower on others."""
    if device.type != "cpu":
        return torch.bfloat16 if device.type == "cuda" and torch.cuda.is_bf16_supported() else torch.float32

    def seconds(precision: torch.dtype) -> float:
        matrix, start = torch.ones(512, 512, dtype=precision), time.perf_counter()
        matrix @ matrix
        return time.perf_counter() - start

    return min((torch.float32, torch.bfloat16), key=lambda kind: min(seconds(kind) for _ in range(16)))
