"""Result tables: tab-separated, with NA for what is unknown and true or false for flags."""

import io
import re
from collections.abc import Collection
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from hicdelta.errors import InputError
from hicdelta.io.files import output_file
from hicdelta.io.kinds import opened_text
from hicdelta.io.source import COMPRESSED
from hicdelta.results import Table, all_tables, table_with

# A spreadsheet would run such a cell as a formula. Bare signs, as in a strand or an SV type, are harmless.
FORMULA = re.compile(r"[=+\-@\t\r](?![+\-]*$)")
NEEDS_QUOTES = re.compile(r'[\t\r\n"]')
ROWS_AT_ONCE = 50_000
DTYPES = {str: "str", float: "float64", bool: "boolean"}  # whole numbers become floats only beside an NA
BED_COLUMNS = ("chrom", "start", "end", "name", "score", "strand", "thick_start", "thick_end", "color")
REMEDY = "Give a table that hicdelta wrote, unchanged"


def write_result(declared: Table, table: pd.DataFrame, path: Path) -> None:
    """Writes a result in the form that its declaration gives."""
    table = table[declared.arranged(table.columns)]
    if declared.path.endswith(".bedpe"):  # other programs skip a line that starts with #
        table = table.rename(columns={"chrom1": "#chrom1"})
    write_table(table, path, header=declared.header)


def write_table(table: pd.DataFrame, path: Path, *, header: bool = True, exact: bool = False) -> None:
    """BED and bedGraph have no `header`. `exact` keeps every digit, for a table that a later step reads.

    An ending such as .gz compresses it.
    """
    with (
        output_file(path) as draft,
        io.TextIOWrapper(pa.output_stream(draft), encoding="utf-8", newline="") as file,
    ):
        if header:
            file.write("\t".join(_quoted(str(name)) for name in table.columns) + "\n")
        # One format for each row is several times as fast as to_csv.
        for first in range(0, len(table) if table.size else 0, ROWS_AT_ONCE):
            rows = table.iloc[first : first + ROWS_AT_ONCE]
            formats, cells = zip(*(_as_cells(column, exact) for _, column in rows.items()), strict=True)
            line = "\t".join(formats) + "\n"
            file.write("".join([line % row for row in zip(*cells, strict=True)]))


def read_result(declared: Table, path: Path) -> pd.DataFrame:
    """Reads what `write_result` wrote."""
    return _read(path, declared.required, declared)


def read_table(path: Path, needed: Collection[str] = ()) -> pd.DataFrame:
    """Reads any result, with its declared types. BED and bedGraph get their columns' names."""
    return _read(path, needed, None)


def _read(path: Path, needed: Collection[str], declared: Table | None) -> pd.DataFrame:
    file_name = COMPRESSED.sub("", path.name)
    try:
        first = _first_row(path)
        has_header = declared.header if declared else not _is_interval(first, file_name)
        if has_header:
            names = [name.removeprefix("#") for name in first[:1]] + first[1:]
            declared = declared or table_with(names)
        else:
            declared = declared or _headerless(file_name, len(first))
            names = (declared.names if declared else list(BED_COLUMNS))[: len(first) or None]
        kinds = _kinds(names, declared)
        table = _parsed(
            path,
            names=names,
            header=0 if has_header else None,
            dtype={name: DTYPES[kind] for name, kind in kinds.items() if kind in DTYPES},
            keep_default_na=False,
            na_values=["NA", ""],
        )
    except (ValueError, TypeError) as error:
        raise InputError(f"{path} is not a result table ({str(error).strip()})", REMEDY) from error
    if missing := [name for name in needed if name not in table]:
        raise InputError(f"{path} has no column {', '.join(missing)}", REMEDY)
    for name, kind in kinds.items():
        if kind is str:  # undoes the guard against formulas
            table[name] = table[name].str.replace(r"^'([=+\-@\t\r])", r"\1", regex=True)
        elif kind is int and table.empty:
            table[name] = table[name].astype("int64")
    return table


def _parsed(path: Path, **options: Any) -> pd.DataFrame:
    with opened_text(path) as stream:
        return pd.read_csv(stream, sep="\t", **options)


def _first_row(path: Path) -> list[str]:
    try:
        return _parsed(path, header=None, nrows=1, dtype=str, na_filter=False).iloc[0].tolist()
    except pd.errors.EmptyDataError:
        return []


def _is_interval(row: list[str], file_name: str) -> bool:
    """A header may hold numbers too, since samples can be named so. An empty list of TADs has no row."""
    if not row:
        return file_name.lower().endswith((".bed", ".bedgraph"))
    return len(row) >= 3 and row[1].isdecimal() and row[2].isdecimal() and row[0] != "sample"


def _headerless(file_name: str, width: int) -> Table | None:
    """The declared table of that ending and width, with the likest name."""
    tables = [
        table
        for table in all_tables()
        if not table.header
        and Path(table.path).suffix == Path(file_name).suffix
        and (not width or len(table.required) <= width <= len(table.names))
    ]

    def likeness(table: Table) -> int:
        return SequenceMatcher(None, Path(table.path).name, file_name).find_longest_match().size

    return max(tables, key=likeness, default=None)


def _kinds(names: list[str], declared: Table | None) -> dict[str, type]:
    """A column that its table does not declare is text, or a flag, if it is so wherever it is declared."""
    anywhere: dict[str, set[type]] = {}
    for table in all_tables():
        for column in table.columns:
            anywhere.setdefault(column.name, set()).add(column.kind)
    own = {column.name: column.kind for column in declared.columns} if declared else {}
    if declared and any(column.is_family for column in declared.columns):
        anywhere = {}  # its other columns bear the user's names
    usual = {name: kind for name, kinds in anywhere.items() for kind in (str, bool) if kinds == {kind}}
    known = {"called": bool, "subtype": str} | usual | own
    return {name: known[name] for name in names if name in known}


def _as_cells(column: pd.Series, exact: bool) -> tuple[str, list]:
    """A format, and what it is to be given in each row."""
    is_float, is_flag = pd.api.types.is_float_dtype(column), pd.api.types.is_bool_dtype(column)
    if is_float or pd.api.types.is_integer_dtype(column):
        form, is_unknown = ("%r" if exact else "%.7g") if is_float else "%d", column.isna().to_numpy()
        if not is_unknown.any():
            return form, column.tolist()
        cells = np.full(len(column), "NA", object)
        cells[~is_unknown] = [form % number for number in column[~is_unknown].tolist()]
        return "%s", cells.tolist()
    codes, texts = pd.factorize(column if is_flag else column.astype("string"))
    spelled = [str(text).lower() if is_flag else _as_text(text) for text in texts.tolist()]
    return "%s", np.array([*spelled, "NA"], object)[codes].tolist()


def _as_text(text: str) -> str:
    return _quoted(f"'{text}" if FORMULA.match(text) else text)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if NEEDS_QUOTES.search(text) else text
