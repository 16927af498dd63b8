"""Tells the text formats apart by their first rows."""

import itertools
import re
from pathlib import Path

from hicdelta.errors import InputError, excerpt
from hicdelta.io.maps.base import ContactMap
from hicdelta.io.maps.columns import Head
from hicdelta.io.maps.dense import read_dense
from hicdelta.io.maps.listed import read_bg2, read_hicpro, read_pairs, read_sparse
from hicdelta.io.maps.spool import MAX_SEQUENCES
from hicdelta.io.source import bed_candidates, chromosome_in_name, is_bed
from hicdelta.io.text import NotText, cells, numbered_lines

ROWS_TO_JUDGE_BY = 12
MAX_TITLE_LINES = 5
NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|nan?|-?inf(inity)?", re.I)
# Rows as letters: n for a number, s for a strand, w for any other word. The columns are those of read_pairs.
PAIRS = {
    r"..n.nss.*": (1, 2, 3, 4),  # 4DN
    r"..ns.ns.*": (1, 2, 4, 5),  # HiC-Pro's valid pairs
    r".ns.ns": (0, 1, 3, 4),
}


def open_text(path: Path, detail: str | None) -> ContactMap:
    head = _head(path)
    shape = _shape(head.rows[0])
    if columns := _pairs_columns(head, shape):
        return read_pairs(head, columns)
    if shape.rstrip("w") == "nnn" and not any(head.rows[0][3:]):
        named = [detail] if detail and Path(detail).is_file() else bed_candidates(str(path), detail)
        bed = next(
            filter(Path.is_file, map(Path, named)), Path(detail) if detail and is_bed(detail) else None
        )
        return read_hicpro(head, bed) if bed else read_sparse(head, detail or chromosome_in_name(path.name))
    is_square = set(shape) == {"n"} and len(head.rows) == len(shape)
    if re.fullmatch(r".nn.nnn.?", shape) and not is_square and shape[:4] != "wnnn":
        return read_bg2(head)
    if re.fullmatch(r".{0,4}n{5,}w?", shape):
        return read_dense(head, detail)
    raise _unknown(path, f" (its rows are like '{excerpt(' '.join(head.rows[0]))}')")


def _head(path: Path) -> Head:
    above: list[str] = []
    titles = 0
    lines = (line for _, line in numbered_lines(path))
    try:
        for line in itertools.islice(lines, 3 * MAX_SEQUENCES):
            if line.strip() and not line.startswith("#"):
                separator = next((each for each in "\t,;" if each in line), " ")
                row = cells(line, separator)
                # A header of numbers starts with an empty cell, above the rows' labels.
                if _shape(row).count("n") >= 2 and row[0]:
                    more = (cells(other, separator) for other in lines if other.strip())
                    return Head(path, above, [row, *itertools.islice(more, ROWS_TO_JUDGE_BY)], separator)
                if (titles := titles + 1) > MAX_TITLE_LINES:
                    break
            above.append(line)
    except NotText as error:
        raise _unknown(path) from error
    if not titles:
        raise InputError(f"{path} holds no contacts", "Check that the file is whole")
    raise _unknown(path)


def _shape(row: list[str]) -> str:
    return "".join("n" if NUMBER.fullmatch(cell) else "s" if cell in ("+", "-", ".") else "w" for cell in row)


def _pairs_columns(head: Head, shape: str) -> tuple[int, ...] | None:
    named = next((line.split()[1:] for line in head.above if line.startswith("#columns:")), [])
    if len(shape) >= 5 and (named or any(line.startswith("## pairs format") for line in head.above[:1])):
        return (1, 2, 3, 4, *(index for index, name in enumerate(named[: len(shape)]) if name == "pair_type"))
    columns = next((columns for pattern, columns in PAIRS.items() if re.fullmatch(pattern, shape)), None)
    has_type = columns == (1, 2, 3, 4) and shape[7:8] == "w" and len(head.rows[0][7]) == 2
    return (1, 2, 3, 4, 7) if has_type else columns


def _unknown(path: Path, sign: str = "") -> InputError:
    return InputError(
        f"{path} is not a contact map{sign}",
        "Give .cool, .mcool, .hic, HiCExplorer .h5, or plain or gzipped text: "
        "pairs, HiC-Pro, bg2, three columns or a dense matrix",
    )
