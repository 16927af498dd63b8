"""How a tool's process takes memory from the system. The library leaves its caller's process alone."""

import ctypes
import sys

# The options of glibc's mallopt.
TRIM_THRESHOLD, MMAP_MAX, ARENA_MAX = -1, -4, -8
MOST_KEPT = 2**30  # bytes


def keep_freed_memory() -> None:
    """Reuses one chromosome's memory for the next.

    By default glibc hands each large array back, and the kernel then clears new pages for the next one. That
    takes up to a fifth of a step's time.
    """
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "mallopt"):
        for option, value in {TRIM_THRESHOLD: MOST_KEPT, MMAP_MAX: 0, ARENA_MAX: 1}.items():
            libc.mallopt(option, value)
