"""The table of cells: the user's own, or the one that `pseudobulk` writes."""

from pathlib import Path

import pandas as pd

from hicdelta.errors import InputError
from hicdelta.io.sheet import Entry, as_it_looks, entries
from hicdelta.io.tables import read_user_table
from hicdelta.planning.design import UNKNOWN, check_spellings
from hicdelta.planning.problems import Problems

MAX_CELLS = 100_000
ONE_TYPE = "cells"  # where none are named
ALIASES = {
    "cell": ("cell_id", "cell_name", "cells", "barcode", "id", "name"),
    "cell_type": ("celltype", "cell_types", "type", "cluster", "annotation", "condition", "group"),
    "donor": ("donor_id", "individual", "animal", "patient"),
    "matrix": ("map", "file", "path", "contact_map", "matrix_path", "pairs"),
}
LABELS = ("cell", "cell_type", "donor", "batch", "pool")


def cell_key(name: str) -> str:
    """A cell's name within a .scool, where a slash cannot stand, and cooler often leaves a file's ending."""
    return name.replace("/", "_").removesuffix(".cool")


def read_cell_table(source: Path | pd.DataFrame) -> pd.DataFrame:
    """Text, indexed by row number. A cell of no type has NA, and one with `kept` false is skipped."""
    path = source if isinstance(source, Path) else "The table of cells"
    if isinstance(source, Path):
        table = read_user_table(source, ["cell"], ALIASES)
    elif "cell" in source:
        table = source.astype(object).where(source.notna(), "").astype(str).reset_index(drop=True)
    else:
        raise InputError(f"{path} has no column cell", "Name each cell in one")
    if "kept" in table:
        table = table[table["kept"].str.lower() != "false"]
    require_within_limit(len(table), path)
    for column in table.columns.intersection(LABELS):
        table[column] = table[column].map(as_it_looks)
    table = table.assign(cell_type=table.get("cell_type", ONE_TYPE))
    table["cell_type"] = table["cell_type"].mask(table["cell_type"].isin(UNKNOWN))
    if table["cell_type"].isna().all():
        raise InputError(f"{path} gives no cell a type", "Fill in the column cell_type, or remove it")
    unused = [
        name for name in ("donor", "batch", "matrix") if name in table and table[name].isin(UNKNOWN).all()
    ]
    table = table.drop(columns=unused)
    _check_rows(table, path)
    return table[[name for name in (*LABELS, "matrix") if name in table]]


def read_cell_files(path: Path) -> list[tuple[str, Entry]]:
    """Each cell's name and file."""
    table = read_cell_table(path)
    if "matrix" not in table:
        raise InputError(
            f"{path} has no column matrix", "Name each cell's file in it, or give a .scool with --cell_maps"
        )
    return [(table["cell"][entry.row], entry) for entry in entries(table)]


def require_within_limit(count: int, path: Path | str) -> None:
    if not count:
        raise InputError(f"{path} has no cells", "Give at least one")
    if count > MAX_CELLS:
        raise InputError(f"{path} has more than the limit of {MAX_CELLS:,} cells", "Give a part of them")


def _check_rows(table: pd.DataFrame, path: Path | str) -> None:
    problems = Problems()
    for column in table.columns.intersection(["cell", "donor", "batch", "matrix"]):
        needed = table["cell_type"].notna() | (column in ("cell", "matrix"))
        for row in table.index[needed & table[column].isin(UNKNOWN)]:
            problems.add(f"{path}, row {row}, column {column}", "It is not given", "Fill it in")
    for column in table.columns.intersection(["cell", "matrix"]):
        first_row: dict[str, int] = {}
        for row, text in table[column].items():
            key = cell_key(text) if column == "cell" else text
            if text not in UNKNOWN and first_row.setdefault(key, row) != row:
                cause = f"'{text}' is a duplicate of row {first_row[key]}"
                problems.add(f"{path}, row {row}, column {column}", cause, "List each cell once")
    check_spellings(table, ["cell_type", "donor", "batch"], str(path), problems)
    if problems.messages:
        raise problems
