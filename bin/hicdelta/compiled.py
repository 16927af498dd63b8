"""Compiles the few loops that numpy cannot do well. numba takes half a second to load: import it late."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba

OPTIONS: dict[str, Any] = {"error_model": "numpy", "nogil": True}  # each loop runs on one thread
REORDERED = {"reassoc", "contract", "nsz"}

inlined = numba.njit(inline="always", **OPTIONS)


def kernel(
    signatures: str | list[str] | None = None, *, reordered: bool = False
) -> Callable[[Callable[..., Any]], Any]:
    """Compiles a function, and keeps the machine code for the next process.

    With `signatures` that happens at once, so that forked workers need not; otherwise as types are met.
    A sum along a loop uses the processor's vectors only if its terms may be `reordered`.
    """
    options: dict[str, Any] = OPTIONS | {"cache": True, "fastmath": REORDERED if reordered else False}

    def compile_(function: Callable[..., Any]) -> Any:
        try:
            return numba.njit(signatures, **options)(function)
        except RuntimeError:  # numba can write neither beside the code nor in a home, as in a container
            numba.config.CACHE_DIR = str(_private_folder())  # type: ignore[attr-defined]
            return numba.njit(signatures, **options)(function)

    return compile_


def _private_folder() -> Path:
    """What is cached there gets run, so no other user may be able to write to it."""
    folder = Path(tempfile.gettempdir(), f"hicdelta-kernels-{os.getuid()}")
    folder.mkdir(0o700, exist_ok=True)
    status = folder.lstat()
    is_private = status.st_uid == os.getuid() and not status.st_mode & 0o077
    return folder if is_private else Path(tempfile.mkdtemp())
