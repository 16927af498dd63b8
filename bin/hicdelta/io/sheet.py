"""The sample sheet and the contrasts."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from hicdelta.errors import InputError
from hicdelta.io.source import (
    FIRST_NUMBERS,
    ICED,
    bed_candidates,
    chromosome_in_name,
    is_bed,
    raw_candidates,
    split_numbering,
    split_source,
)
from hicdelta.io.tables import read_user_table
from hicdelta.io.text import column_key
from hicdelta.planning.design import SHEET_COLUMNS, Comparison

MAX_SAMPLES = 1000
MAX_CONTRASTS = 1000
SHEET_ALIASES = {
    "sample": ("sample_id", "sample_name", "samples", "id", "name"),
    "condition": ("group", "conditions"),
    "matrix": ("map", "file", "path", "contact_map", "matrix_path"),
}
CONTRAST_ALIASES = {"blocking": ("block",), "id": ("contrast", "contrast_id", "name")}


@dataclass(frozen=True)
class Entry:
    """A row's files, as written."""

    row: int
    matrix: str
    detail: str | None  # unless it is a BED
    bins: list[str]  # where its HiC-Pro BED may be; the first that exists counts
    needs_bins: bool  # the sheet names the BED
    raw: list[str]  # where the raw matrix of an iced one may be


def read_sheet(path: Path) -> pd.DataFrame:
    sheet = read_user_table(path, SHEET_COLUMNS, SHEET_ALIASES)
    for column in sheet.columns.drop("matrix"):
        sheet[column] = sheet[column].map(as_it_looks)
    if sheet.empty:
        raise InputError(f"{path} lists no samples", "Add a row for each replicate")
    if len(sheet) > MAX_SAMPLES:
        raise InputError(f"{path} has more than the limit of {MAX_SAMPLES:,} samples", "Merge or divide them")
    return sheet[[*SHEET_COLUMNS, *sheet.columns.drop(list(SHEET_COLUMNS))]]


def as_it_looks(text: str) -> str:
    """Names that look the same are the same, whatever their kind of space, accent or invisible mark."""
    spaced = " ".join(unicodedata.normalize("NFC", text).split())
    shown = "".join(filter(str.isprintable, spaced)).strip()
    return re.sub(r"^'(?=[=+\-@])", "", shown)  # the apostrophe that keeps a spreadsheet from running it


def entries(sheet: pd.DataFrame) -> list[Entry]:
    found = []
    for row, source in sheet["matrix"].items():
        matrix, detail = split_source(source.replace("\\", "/"))  # as typed on Windows
        if not matrix:
            continue
        detail, first_number = split_numbering(detail)
        beds = bed_candidates(matrix, detail)
        raw = [each for bed in beds for each in raw_candidates(bed)] if ICED in matrix else []
        named = None if is_bed(detail) else detail or chromosome_in_name(matrix)
        if first_number is not None:
            named = FIRST_NUMBERS[first_number]
        found.append(Entry(row, matrix, named, beds, is_bed(detail), raw))
    return found


def read_contrasts(path: Path) -> list[Comparison]:
    """Each row has a reference and a target, or else a term of the design."""
    try:
        table = read_user_table(path, ("reference", "target"), CONTRAST_ALIASES)
    except InputError as error:
        try:
            table = read_user_table(path, ("term",), CONTRAST_ALIASES)
        except InputError:
            raise error from None
    table = table.map(as_it_looks)
    if len(table) > MAX_CONTRASTS:
        raise InputError(f"{path} has more than the limit of {MAX_CONTRASTS:,} contrasts", "Divide them")
    if "blocking" in table:  # R writes NA where there is none
        table["blocking"] = table["blocking"].replace("NA", "")
    return [_comparison(cells, f"{path}, row {row}") for row, cells in table.iterrows()]


def _comparison(cells: pd.Series, where: str) -> Comparison:
    variable, term, *levels = (cells.get(name, "") for name in ("variable", "term", "reference", "target"))
    named = "" if term == "NA" else term
    has_levels = not set(levels) <= {"", "NA"}
    if has_levels and ":" in named:
        raise InputError(f"{where}: an interaction has no reference or target", "Leave them empty")
    return Comparison(
        variable=column_key(named or variable) or "condition",
        reference=levels[0],
        target=levels[1],
        id=cells.get("id", ""),
        block=column_key(cells.get("blocking", "")),
        where=where,
        term="" if has_levels else named or variable,
    )
