"""Square matrices as text, with or without labels. Rows are streamed, so the square is never held."""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hicdelta.arrays import Floats, Ints
from hicdelta.contacts.resolution import from_units
from hicdelta.errors import InputError, excerpt
from hicdelta.io.maps.bins import Bins
from hicdelta.io.maps.columns import Head
from hicdelta.io.maps.spool import SpooledMap
from hicdelta.io.text import cells, numbered_lines, position

MAX_DENSE_BINS = 100_000
CELLS_AT_ONCE = 1 << 20
LABEL_CHARACTERS = 1000  # at the start of a row
NO_VALUE = pa.array(["NA", "N/A", ""])
# chr1:0-100, bin1|hg19|chr1:1-100 (my5C, cworld, TADbit), chr1-0 (HOMER) and chr1_0.
RANGE = re.compile(r"(?:.*\|)?(.+)[-:_](\d{1,10})[-:_](\d{1,10})")
START = re.compile(r"(?:.*\|)?(.+)[-:_](\d{1,10})")


def read_dense(head: Head, detail: str | None) -> SpooledMap:
    beginnings = [line[:LABEL_CHARACTERS] for _, line in _lines(head)]
    n, width = len(beginnings), len(_trimmed(head.rows[0]))
    if not 0 <= width - n <= 4:
        raise InputError(
            f"{head.path} is no square matrix: it has {n:,} rows of {width:,} columns",
            "Check that the file is a contact map, and whole",
        )
    bins = _bins(head, beginnings, width - n, detail)
    return bins.spooled(_pixels(head, n, width), exact_lengths=False)


def _lines(head: Head) -> Iterator[tuple[int, str]]:
    below = itertools.islice(numbered_lines(head.path), len(head.above), None)
    for count, row in enumerate(row for row in below if not row[1].isspace() and row[1][0] != "#"):
        if count == MAX_DENSE_BINS:
            raise InputError(
                f"{head.path} is no known list of contacts, and has over {MAX_DENSE_BINS:,} rows, "
                "the limit for a dense matrix",
                "Give the map in a sparse format",
            )
        yield row


def _trimmed(row: list[str]) -> list[str]:
    """Many programs end each row with a separator."""
    return row if row[-1] else row[:-1]


def _bins(head: Head, beginnings: list[str], label_columns: int, detail: str | None) -> Bins:
    n = len(beginnings)
    if label_columns:
        labels = [cells(each.lstrip(), head.separator)[:label_columns] for each in beginnings]
    else:
        labels = [[cell] for line in head.above[-1:] for cell in cells(line, head.separator) if cell][-n:]
    # TopDom keeps chromosome, start and end in three columns.
    texts = [
        ":".join([label[-3], *(str(position(c)) for c in label[-2:])]) if label[2:] else label[0]
        for label in labels
    ]
    if len(texts) == n and (bins := _labelled_bins(texts, head.path)):
        return bins
    chrom, _, text = (detail or "").rpartition(":")
    size = from_units(text)
    if not chrom or not size:
        raise InputError(
            f"{head.path} is a dense matrix whose labels, if any, give no positions",
            f"Add its chromosome and bin size, as in {head.path}::chr1:40kb",
        )
    return Bins([chrom] * n, np.arange(n) * size, np.arange(1, n + 1) * size, head.path)


def _labelled_bins(labels: list[str], path: Path) -> Bins | None:
    ranges = [
        match for label in labels if (match := RANGE.fullmatch(label)) and int(match[2]) < int(match[3])
    ]
    points = [match for label in labels if (match := START.fullmatch(label))]
    if len(ranges) == len(labels):
        return Bins([m[1] for m in ranges], [int(m[2]) for m in ranges], [int(m[3]) for m in ranges], path)
    starts = np.array([int(match[2]) for match in points], np.int64)
    size = np.gcd.reduce(np.diff(starts))
    if len(points) < len(labels) or size < 2:  # bin_1 and bin_2 are no positions
        return None
    return Bins([match[1] for match in points], starts, starts + size, path)


def _pixels(head: Head, n: int, width: int) -> Iterator[tuple[np.ndarray, ...]]:
    lines, step = _lines(head), max(CELLS_AT_ONCE // n, 1)
    for first in range(0, n, step):
        filled = [_filled_cells(head, *row, width, n) for row in itertools.islice(lines, step)]
        columns, values = zip(*filled, strict=True)
        rows = np.repeat(np.arange(first, first + len(filled)), list(map(len, columns)))
        yield rows, np.concatenate(columns), np.concatenate(values)


def _filled_cells(head: Head, number: int, line: str, width: int, n: int) -> tuple[Ints, Floats]:
    """The columns and values of one row. Most cells are 0, and only the others are parsed."""
    try:
        row = _split(line, head.separator)
        if len(row) < width or "".join(row[width:].to_pylist()).strip():
            raise ValueError(f"{len(_trimmed(row.to_pylist()))} columns, where the first row has {width}")
        row = row[width - n : width]
        columns = pc.indices_nonzero(pc.not_equal(row, "0"))
        texts = pc.ascii_trim(row.take(columns), ' "')
        values = pc.if_else(pc.is_in(texts, NO_VALUE), "0", texts).cast(pa.float64()).to_numpy()
    except ValueError as error:
        raise InputError(
            f"{head.path}, row {number}: {excerpt(str(error), 100)}",
            "Check that the file is whole, with a plain number in each cell",
        ) from error
    return columns.to_numpy().astype(np.int64)[values != 0], values[values != 0]


def _split(line: str, separator: str) -> pa.StringArray:
    if separator == " ":
        return pc.ascii_split_whitespace(line.strip()).values
    return pc.split_pattern(line.rstrip("\n"), separator).values
