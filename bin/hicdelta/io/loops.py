"""Users' lists of loops: BEDPE, and the tables of HiCCUPS, Mustache, chromosight and cooltools."""

import itertools
from pathlib import Path

import pandas as pd

from hicdelta.errors import InputError
from hicdelta.io.interval_layout import NOT_DATA, Layout, find_layout
from hicdelta.io.text import cells, column_key, numbered_lines, numbers, position, without_summaries

COLUMNS = ["chrom1", "start1", "end1", "chrom2", "start2", "end2"]
MAX_LOOPS = 2_000_000
LINES_TO_JUDGE_BY = 1000
REMEDY = "Give a BEDPE file: the chromosome, start and end of both anchors"


def holds_pairs(path: Path) -> bool:
    """Whether each row has two places, as in BEDPE, and not one, as in BED."""
    head = list(itertools.islice(without_summaries(numbered_lines(path)), LINES_TO_JUDGE_BY))
    return bool(find_layout(path, head)[1].second) or all(NOT_DATA.match(line) for _, line in head)


def read_loops(path: Path) -> pd.DataFrame:
    """The six columns of BEDPE as written, and `selection` if hicdelta made the list. Indexed by row."""
    lines = without_summaries(numbered_lines(path))
    head = list(itertools.islice(lines, LINES_TO_JUDGE_BY))
    first_row, layout = find_layout(path, head)
    header = next((line for number, line in reversed(head[: first_row - 1]) if line.strip()), "")
    headings = [column_key(cell) for cell in cells(header, layout.separator)]
    selection = headings.index("selection") if {"selection", "found_in"} <= {*headings} else None

    rows, chances = {}, {}
    for number, line in itertools.chain(head, lines):
        if number < first_row or NOT_DATA.match(line) or line == header:
            continue
        row = cells(line, layout.separator)
        rows[number] = _anchors(
            row if len(row) >= len(COLUMNS) else line.split(), layout, f"{path}, row {number}"
        )
        if selection is not None:
            chances[number] = "".join(row[selection : selection + 1])
        if len(rows) > MAX_LOOPS:
            raise InputError(f"{path} has more than {MAX_LOOPS:,} loops", "Keep only the significant ones")
    table = pd.DataFrame(list(rows.values()), index=list(rows), columns=COLUMNS)
    if selection is not None:
        table["selection"] = numbers(pd.Series(chances, dtype="str"), path)
    return table


def _anchors(row: list[str], layout: Layout, where: str) -> list[str | int]:
    if not layout.second or max(*layout.first, *layout.second) >= len(row):
        raise InputError(f"{where} does not hold two anchors", REMEDY)
    values: list[str | int] = []
    for columns in (layout.first, layout.second):
        chrom, start, end = (row[column] for column in columns)
        first, last = position(start), position(end)
        if not chrom or first is None or last is None:
            raise InputError(
                f"{where}: '{chrom[:20]} {start[:20]} {end[:20]}' is not a chromosome, a start and an end",
                "Write positions in full as whole numbers, such as 145835000",
            )
        values += [chrom, first - layout.origin, last]
    return values
