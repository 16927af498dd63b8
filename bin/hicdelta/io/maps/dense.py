"""Square matrices as text, with or without labels. Rows are streamed, so the square is never held."""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from hicdelta.contacts.resolution import from_units
from hicdelta.errors import InputError, excerpt
from hicdelta.io.maps.bins import Bins
from hicdelta.io.maps.columns import Head
from hicdelta.io.maps.spool import SpooledMap
from hicdelta.io.text import cells, numbered_lines, position

MAX_DENSE_BINS = 100_000
CELLS_AT_ONCE = 1 << 20
NO_VALUE = {"NA", "N/A", ""}
# chr1:0-100, bin1|hg19|chr1:1-100 (my5C, cworld, TADbit), chr1-0 (HOMER) and chr1_0.
RANGE = re.compile(r"(?:.*\|)?(.+)[-:_](\d{1,10})[-:_](\d{1,10})")
START = re.compile(r"(?:.*\|)?(.+)[-:_](\d{1,10})")


def read_dense(head: Head, detail: str | None) -> SpooledMap:
    n = sum(1 for _ in _lines(head))
    width = len(_trimmed(head.rows[0]))
    if not 0 <= width - n <= 4:
        raise InputError(
            f"{head.path} is no square matrix: it has {n:,} rows of {width:,} columns",
            "Check that the file is a contact map, and whole",
        )
    return _bins(head, n, width - n, detail).spooled(_pixels(head, n, width), exact_lengths=False)


def _lines(head: Head) -> Iterator[tuple[int, str]]:
    below = itertools.islice(numbered_lines(head.path), len(head.above), None)
    for count, row in enumerate(row for row in below if row[1].strip() and not row[1].startswith("#")):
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


def _bins(head: Head, n: int, label_columns: int, detail: str | None) -> Bins:
    if label_columns:
        firsts = (line.lstrip()[:1000] for _, line in _lines(head))
        labels = [cells(first, head.separator)[:label_columns] for first in firsts]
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
        block = np.array([_values(head, *row, width, n) for row in itertools.islice(lines, step)])
        rows, columns = np.nonzero(block)
        yield rows + first, columns, block[rows, columns]


def _values(head: Head, number: int, line: str, width: int, n: int) -> np.ndarray:
    row = cells(line, head.separator)
    try:
        if len(row) < width or any(row[width:]):
            raise ValueError(f"{len(_trimmed(row))} columns, where the first row has {width}")
        return np.array(["0" if cell in NO_VALUE else cell for cell in row[width - n : width]], np.float64)
    except ValueError as error:
        raise InputError(
            f"{head.path}, row {number}: {excerpt(str(error), 100)}",
            "Check that the file is whole, with a plain number in each cell",
        ) from error
