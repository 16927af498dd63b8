"""Files of chromosome sizes."""

from pathlib import Path

from hicdelta.contacts.genome import Chromsizes
from hicdelta.errors import InputError, excerpt
from hicdelta.io.files import write_text
from hicdelta.io.text import position, rows_of_cells


def read_chromsizes(path: Path) -> dict[str, int]:
    """A name and a length in each row. Further columns, as in a .fai, are ignored."""
    sizes: dict[str, int] = {}
    for number, row in rows_of_cells(path):
        line = " ".join(row)
        length = position(row[1]) if len(row) > 1 else None
        if length and row[0] not in sizes:
            sizes[row[0]] = length
        elif sizes or any(map(str.isdigit, line)):  # else it is a header
            raise InputError(
                f"{path}, row {number}: '{excerpt(line)}' is not a new chromosome and its length",
                "List each chromosome once, with its length as a whole number",
            )
    if not sizes:
        raise InputError(f"{path} lists no chromosomes", "Give a name and a length in each row")
    return sizes


def write_chromsizes(chromsizes: Chromsizes, path: Path) -> None:
    write_text("".join(f"{name}\t{length}\n" for name, length in chromsizes.items()), path)
