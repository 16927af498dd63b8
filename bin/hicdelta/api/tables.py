"""Puts results in the form of their declarations."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from hicdelta.api.arguments import File
from hicdelta.io.results import write_result
from hicdelta.results import Table


def stacked(declared: Table, parts: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """The parts one below the other, with the declared columns even where there are no rows."""
    table = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()
    return table.reindex(columns=declared.arranged(table.columns))


def write_tables(outdir: File, tables: Mapping[Table, pd.DataFrame | None], **names: str) -> None:
    """Writes each under its declared file name, with `names` for what varies in it. None is skipped."""
    for declared, table in tables.items():
        if table is not None:
            write_result(declared, table, declared.inside(Path(outdir), **names))
