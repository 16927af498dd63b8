"""Users' text files, plain or compressed. All guessing at how a table was saved is done here.

That is its encoding, its separator, where its header stands, which rows are totals, and how its numbers
are written. Readers say only which columns they want.
"""

import csv
import io
import itertools
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import pandas as pd

from hicdelta.errors import InputError, excerpt
from hicdelta.io.kinds import opened_text

SEPARATORS = ("\t", ",", ";", "|", " ")
MAX_LINE = 4_000_000  # characters; a row of a dense matrix is the longest that is real
MAX_LINES_ABOVE_HEADER = 100
MISSING = ("", "na", "nan", "n/a", "#n/a", "null", "none", ".", "-")
MAX_POSITION = 2**32 - 1
GROUPED = re.compile(r"\d{1,3}([, '’\u00a0\u202f]\d{3})+|\d{1,3}(\.\d{3}){2,}")
# R's 1.5e+07 is exact. A spreadsheet's 1.45E+08 is rounded, and 915.000 is 915 or 915,000.
EXACT = re.compile(r"(?!\d{1,3}\.\d{3}$)\d+(\.\d+)?(e\+?\d\d?)?")
SUMMARY_WORD = r"(grand |sub-?)?(totals?|sum|summary|mean|average|count)\b"
SUMMARY_START = re.compile(rf'[\s,;|"]*{SUMMARY_WORD}', re.I)
SUMMARY_LABEL = re.compile(rf"{SUMMARY_WORD}( [a-z]+)* ?([:(=].*)?", re.I)
SUMMARY_FIGURE = re.compile(r"(n ?= ?)?[-+]?\d[\d.,'’\s]*(e[-+]?\d+|%|(?<= )[a-z ]+)?|[=#].*|NA|NaN|-", re.I)


class NotText(InputError):
    """A file of no known kind, or in a legacy encoding."""


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Each line with its number, as an editor counts, and with any line ending as a newline."""
    remedy = "Save it as text in UTF-8 (in a spreadsheet, as CSV UTF-8)"
    with opened_text(path) as stream:
        text = io.TextIOWrapper(stream, json.detect_encoding(stream.peek()[:4]))  # it reads a BOM
        try:
            for number, line in enumerate(iter(lambda: text.readline(MAX_LINE), ""), 1):
                if len(line) == MAX_LINE or "\0" in line:
                    raise NotText(f"{path} is not a text table", remedy)
                yield number, "\n" if line.startswith("```") else line  # pasted with its code fence
        except UnicodeError as error:
            raise NotText(f"{path} is not UTF-8 text", remedy) from error


def cells(line: str, separator: str) -> list[str]:
    """Unquoted and trimmed. A space as the separator stands for any run of blanks."""
    if '"' in line and len(line) < csv.field_size_limit():
        line = line.strip() if separator == " " else line
        parts = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    else:
        parts = line.split(None if separator == " " else separator)
    return [part.strip() for part in parts]


def separator_of(line: str) -> str:
    """For a row with no header to go by."""
    return next((each for each in SEPARATORS if each in line), " ")


def possible_headers(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str, list[str]]]:
    """The first lines, each split at every separator in turn, as (number, separator, headings).

    A reader stops at the first that has its columns, and `lines` then goes on below that header.
    """
    for number, line in itertools.islice(lines, MAX_LINES_ABOVE_HEADER):
        # A comment or a title may mention the columns in a sentence.
        is_prose = line.startswith("# ") or any(mark in line for mark in ",;:(")
        for separator in SEPARATORS:
            if separator != " " or not is_prose:
                yield number, separator, cells(line, separator)


def rows_of_cells(path: Path) -> Iterator[tuple[int, list[str]]]:
    """The numbered rows of a small table with no header to go by, without blank rows, comments and totals."""
    for number, line in without_summaries(numbered_lines(path)):
        row = cells(line, separator_of(line))
        if any(row) and not row[0].startswith(("#", "sep=")):
            yield number, row


def is_summary(row: Sequence[str]) -> bool:
    """As under a spreadsheet's table: a word such as Total, and then nothing but figures."""
    label, *figures = [cell for cell in row if cell] or [""]
    return bool(SUMMARY_LABEL.fullmatch(label)) and all(map(SUMMARY_FIGURE.fullmatch, figures))


def without_summaries(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Summary rows become blank lines, whatever the separator."""
    for number, line in lines:
        is_one = SUMMARY_START.match(line) and any(is_summary(cells(line, each)) for each in SEPARATORS)
        yield number, "\n" if is_one else line


def column_key(heading: str) -> str:
    """One spelling for `Cell type`, `cell.type` and `#CELL_TYPE`."""
    return re.sub(r"[\W_]+", "_", heading.casefold()).strip("_")


def position(cell: str) -> int | None:
    """A whole number of base pairs, as people and programs write it. None if the cell is not surely one."""
    if cell.isdecimal() and len(cell) < 10:
        return int(cell)
    if GROUPED.fullmatch(cell):
        cell = re.sub(r"\D", "", cell)
    if EXACT.fullmatch(cell) and float(cell).is_integer() and float(cell) <= MAX_POSITION:
        return int(float(cell))
    return None


def numbers(column: pd.Series, path: Path) -> pd.Series:
    """A column of text, indexed by row, as floats, with NaN for an empty cell or NA."""
    text = column.mask(column.str.lower().isin(MISSING)).str.replace("−", "-")
    text = text.mask(text.str.fullmatch(r"[+-]?\d{1,3}(,\d{3})+\.\d+", na=False), text.str.replace(",", ""))
    with_comma = text[text.str.contains(",", na=False)]
    # 1,234 alone could be either, but one 0,5 or 12,75 shows that the column has decimal commas.
    if not with_comma.str.fullmatch(r"[+-]?[1-9]\d{0,2}(,\d{3})+").all():
        text = text.str.replace(",", ".")
    values = pd.to_numeric(text, errors="coerce").astype(float)
    if (bad := text.notna() & ~(values.abs() < float("inf"))).any():
        raise InputError(
            f"{path}, row {bad.idxmax()}: '{excerpt(column[bad].iloc[0])}' is not a plain number",
            "Write numbers as 1234.5, with no units or thousands separators",
        )
    return values
