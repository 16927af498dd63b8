"""Users' tables with a header, as people save them."""

import csv
import itertools
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import pandas as pd

from hicdelta.errors import InputError
from hicdelta.io.text import column_key, is_summary, numbered_lines, possible_headers

MAX_ROWS = 5_000_000

Aliases = Mapping[str, Sequence[str]]


def read_user_table(path: Path, required: Sequence[str], aliases: Aliases | None = None) -> pd.DataFrame:
    """Every cell as trimmed text, "" if empty, indexed by the row's number as an editor counts.

    Columns are named by `column_key`. `aliases` lists other headings for a column that is absent.
    The header is the first line with the `required` columns, and it decides the separator.
    Blank rows and totals are skipped, and so are rows that start with #, which attrs["comments"] lists.
    """
    lines = numbered_lines(path)
    header_row, separator, headings = _header(path, lines, required, aliases or {})
    names = _names(headings, aliases or {})
    if twice := [name for name in names if name and names.count(name) > 1]:
        raise InputError(f"{path}, row {header_row}: two columns are named {twice[0]}", "Rename one")

    rows: dict[int, list[str]] = {}
    comments = []
    for number, line in lines:
        if line.lstrip(' "').startswith("#"):
            comments.append(number)
            continue
        # A quoted cell may hold line breaks, so the reader may take further lines.
        source = itertools.chain([line.strip() if separator == " " else line], (more for _, more in lines))
        try:
            record = next(csv.reader(source, delimiter=separator, skipinitialspace=True))
        except csv.Error:
            record = None
        if record is None or any(cell.count("\n") and separator in cell for cell in record):
            raise InputError(f"{path}, row {number}: a quote is not closed", "Close or remove it")
        row = [" ".join(cell.strip().splitlines()) for cell in record]
        if is_summary(row) and not _has_own_data(dict(zip(names, row, strict=False)), required):
            continue
        if any(row[len(names) :]):
            raise InputError(
                f"{path}, row {number}: {len(row)} cells stand under {len(names)} headings",
                f"Give each column a heading, and put quotes around a cell that holds {separator!r}",
            )
        row = (row + [""] * len(names))[: len(names)]
        if any(row) and row != headings:
            rows[number] = row
        if len(rows) > MAX_ROWS:
            raise InputError(f"{path} has more than {MAX_ROWS:,} rows", "Give a part of it")
    table = pd.DataFrame(list(rows.values()), index=list(rows), columns=names, dtype="str")
    table = table[[name for name in names if name]] if "" in names else table
    table.attrs["comments"] = comments
    return table


def _has_own_data(row: Mapping[str, str], required: Sequence[str]) -> bool:
    """Such as a contrast with the id `total`, between hours 0 and 24."""
    return all(row.get(name) and not is_summary([row[name]]) for name in required)


def _names(headings: Sequence[str], aliases: Aliases) -> list[str]:
    names = [column_key(heading) for heading in headings]
    for name, others in aliases.items():
        if name not in names and (found := [key for key in map(column_key, others) if key in names]):
            names[names.index(found[0])] = name
    return names


def _header(
    path: Path, lines: Iterable[tuple[int, str]], required: Sequence[str], aliases: Aliases
) -> tuple[int, str, list[str]]:
    fewest_missing = list(required)
    for number, separator, headings in possible_headers(lines):
        missing = [name for name in required if name not in _names(headings, aliases)]
        if not missing:
            return number, separator, headings
        fewest_missing = min(fewest_missing, missing, key=len)
    raise InputError(
        f"{path} has no column {' or '.join(fewest_missing)}",
        f"Start the table with a row that names {', '.join(required)}",
    )
