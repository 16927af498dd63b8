"""The ways in which work can stop without a traceback."""

from pathlib import Path


class InputError(Exception):
    """Something that the user can put right. Shown as one message, with no traceback."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)
        self.cause = cause
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.cause}. {self.remedy}."


class NotComputable(Exception):
    """One TAD or chromosome has too little data. The message becomes the reason beside its NA."""


class WorkerCrash(Exception):
    """A worker process died, and not for want of memory. Trying again would not help."""


def damaged(path: Path, cause: object) -> InputError:
    detail = excerpt(str(cause), 150)
    return InputError(f"{path} is truncated or damaged ({detail})", "Copy or make the file again")


def excerpt(text: str, length: int = 60) -> str:
    """Short and on one line, for a message."""
    shown = " ".join("".join(c if c.isprintable() else " " for c in text[: 4 * length]).split())
    return shown if len(shown) <= length else shown[:length] + "..."
