"""Users' lists of loops: BEDPE, and the tables of HiCCUPS, Mustache, chromosight and cooltools."""

from pathlib import Path

import pandas as pd

from hicdelta.errors import InputError
from hicdelta.io.interval_layout import NOT_DATA, Layout, data_lines, find_layout, first_lines
from hicdelta.io.text import cells, numbers, position

COLUMNS = ["chrom1", "start1", "end1", "chrom2", "start2", "end2"]
MAX_LOOPS = 2_000_000
REMEDY = "Give a BEDPE file: the chromosome, start and end of both anchors"


def holds_pairs(path: Path) -> bool:
    """Whether each row has two places, as in BEDPE, and not one, as in BED."""
    head = first_lines(path)
    return bool(find_layout(path, head)[1].second) or all(NOT_DATA.match(line) for _, line in head)


def read_loops(path: Path) -> pd.DataFrame:
    """The six columns of BEDPE as written, and `selection` if hicdelta made the list. Indexed by row."""
    first_row, layout = find_layout(path, first_lines(path))
    headings = layout.headings
    # Our own lists: as they were found, and as `loops --loops` hands them on.
    is_ours = {"selection", "found_in"} <= {*headings} or [*headings[6:]] == ["name", "selection"]
    selection = headings.index("selection") if is_ours else None

    rows, chances = {}, {}
    for number, line in data_lines(path, first_row):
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
