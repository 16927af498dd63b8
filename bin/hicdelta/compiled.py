"""Compiles the few loops that numpy cannot do well. numba takes half a second to load: import it late."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba

# Sums may be reordered, which lets a loop use the processor's vectors. Each loop runs on one thread.
OPTIONS: dict[str, Any] = {"fastmath": {"reassoc", "contract", "nsz"}, "error_model": "numpy", "nogil": True}

inlined = numba.njit(inline="always", **OPTIONS)


def kernel(signature: str) -> Callable[[Callable[..., Any]], Any]:
    """Compiles at once, so that forked workers need not, and keeps the machine code for the next process."""

    def compile_(function: Callable[..., Any]) -> Any:
        try:
            return numba.njit(signature, cache=True, **OPTIONS)(function)
        except RuntimeError:  # numba can write neither beside the code nor in a home, as in a container
            numba.config.CACHE_DIR = str(_private_folder())  # type: ignore[attr-defined]
            return numba.njit(signature, cache=True, **OPTIONS)(function)

    return compile_


def _private_folder() -> Path:
    """What is cached there gets run, so no other user may be able to write to it."""
    folder = Path(tempfile.gettempdir(), f"hicdelta-kernels-{os.getuid()}")
    folder.mkdir(0o700, exist_ok=True)
    status = folder.lstat()
    is_private = status.st_uid == os.getuid() and not status.st_mode & 0o077
    return folder if is_private else Path(tempfile.mkdtemp())
