"""Several inputs of one kind, each with a name for tables and figures."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from hicdelta.api.arguments import as_list
from hicdelta.api.intervals import TableSource
from hicdelta.errors import InputError
from hicdelta.io.source import COMPRESSED

Named = TableSource | Iterable[TableSource] | Mapping[str, TableSource] | None


def by_name(given: Named, unnamed: str, alone: str = "") -> dict[str, TableSource]:
    """From a mapping, or from one or more of NAME=FILE, FILE and data frames.

    A bare file goes by its own name less the ending, or by `alone` if it is the only one. A bare data
    frame goes by `unnamed`.
    """
    if isinstance(given, Mapping):
        return {str(name): source for name, source in given.items()}
    sources: dict[str, TableSource] = {}
    listed = [given] if isinstance(given, pd.DataFrame) else as_list(given)
    for source in listed:
        if isinstance(source, pd.DataFrame):
            name = unnamed
        elif "=" in str(source) and not Path(source).exists():
            name, _, source = str(source).partition("=")
        elif alone and len(listed) == 1:
            name = alone
        else:
            name = Path(COMPRESSED.sub("", Path(source).name)).stem
        if not name.strip() or name.strip() in sources:
            cause = f"Two inputs are both named {name}" if name.strip() else f"{source} has an empty name"
            raise InputError(cause, "Name each, as in CTCF=ctcf.bed")
        sources[name.strip()] = source
    return sources
