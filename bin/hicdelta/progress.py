"""A progress bar for work in pieces. It shows only on a terminal, and leaves nothing behind."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

Piece = TypeVar("Piece")

_is_showing = False  # work within work gets no bar of its own


def hide_progress() -> None:
    """For a worker, whose parent shows the bar."""
    global _is_showing
    _is_showing = True


def with_progress(pieces: Iterable[Piece], total: int) -> Iterator[Piece]:
    """Yields the `total` pieces, and counts each as done once it has arrived."""
    global _is_showing
    if total < 2 or _is_showing or not sys.stderr.isatty():
        yield from pieces
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    bar = Progress(
        *("Working", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()),
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,  # it would start a thread, and a process with threads cannot fork safely
        redirect_stdout=False,
        redirect_stderr=False,
    )
    _is_showing = True
    try:
        with bar:
            task = bar.add_task("", total=total)
            for piece in pieces:
                bar.update(task, advance=1, refresh=True)
                yield piece
    finally:
        _is_showing = False
