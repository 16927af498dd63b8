"""Result tables: tab-separated, with NA for what is unknown and true or false for flags."""

import re
from collections.abc import Collection
from pathlib import Path

import pandas as pd

from hicdelta.errors import InputError
from hicdelta.io.files import input_file, output_file
from hicdelta.results import Table

# A spreadsheet would run such a cell as a formula. Bare signs, as in a strand or an SV type, are harmless.
FORMULA = re.compile(r"[=+\-@\t\r](?![+\-]*$)")
TEXT_COLUMNS = ("chrom", "name", "sample", "sample1", "sample2", "condition", "cell", "reason", "subtype")


def write_result(declared: Table, table: pd.DataFrame, path: Path) -> None:
    """Writes a result in the form that its declaration gives."""
    table = table[declared.arranged(table.columns)]
    if declared.path.endswith(".bedpe"):  # other programs skip a line that starts with #
        table = table.rename(columns={"chrom1": "#chrom1"})
    write_table(table, path, header=declared.header)


def read_result(declared: Table, path: Path) -> pd.DataFrame:
    """Reads what `write_result` wrote."""
    return read_table(path, declared.required)


def write_table(table: pd.DataFrame, path: Path, *, header: bool = True, exact: bool = False) -> None:
    """BED and bedGraph have no `header`. `exact` keeps every digit, for a table that a later step reads."""
    cells = pd.DataFrame({name: _as_cells(column, exact) for name, column in table.items()})
    with output_file(path) as draft:
        cells.to_csv(draft, sep="\t", index=False, header=header, na_rep="NA")


def read_table(path: Path, needed: Collection[str] = ()) -> pd.DataFrame:
    """Reads what `write_table` wrote with a header."""
    remedy = "Give a table that hicdelta wrote, unchanged"
    try:
        table = pd.read_csv(
            input_file(path),
            sep="\t",
            dtype=dict.fromkeys((*TEXT_COLUMNS, "#chrom1", "chrom1", "chrom2"), "str")
            | {"called": "boolean"},
            keep_default_na=False,
            na_values=["NA", ""],
        )
    except (ValueError, TypeError) as error:
        raise InputError(f"{path} is not a result table ({str(error).strip()})", remedy) from error
    table = table.rename(columns={"#chrom1": "chrom1"})
    if missing := [name for name in needed if name not in table]:
        raise InputError(f"{path} has no column {', '.join(missing)}", remedy)
    for name in table.columns.intersection(TEXT_COLUMNS):
        table[name] = table[name].str.replace(r"^'([=+\-@\t\r])", r"\1", regex=True)
    return table


def _as_cells(column: pd.Series, exact: bool) -> pd.Series:
    if pd.api.types.is_bool_dtype(column):
        return column.map({True: "true", False: "false"})
    if pd.api.types.is_float_dtype(column) and not exact:  # several times as fast as to_csv's float_format
        digits = [f"{value:.7g}" for value in column.to_numpy(float, na_value=0).tolist()]
        return pd.Series(digits, column.index, object).where(column.notna())
    if pd.api.types.is_numeric_dtype(column):
        return column
    text = column.astype("string")
    formulas = list(filter(FORMULA.match, text.dropna().unique()))
    return text.mask(text.isin(formulas), "'" + text) if formulas else text
