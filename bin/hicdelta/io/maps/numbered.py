"""Sparse matrices that refer to the bins of a BED by number, as HiC-Pro's do."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from hicdelta.arrays import Ints
from hicdelta.errors import InputError
from hicdelta.io.intervals import read_intervals
from hicdelta.io.maps.bins import Bins
from hicdelta.io.maps.columns import NUMBER, Head, floats, read_head
from hicdelta.io.maps.spool import SpooledMap
from hicdelta.io.source import FIRST_NUMBERS, ICED, raw_candidates

# A wrong numbering moves one end bin of each chromosome into its neighbour, with most of its contacts.
DECISIVE_SHARE = 0.25  # of a bin's mean contacts

Pixels = tuple[Ints, Ints, np.ndarray]


def read_numbered(head: Head, bed: Path, first_number: int | None) -> SpooledMap:
    """`first_number` is that of the BED's first bin, if the user has said it."""
    table = read_intervals(bed)
    bins = Bins(table["chrom"], table["start"], table["end"], head.path)
    numbers = pd.Index(pd.to_numeric(table["name"], errors="coerce"))
    is_numbered = not numbers.hasnans and numbers.is_unique
    counts_from_one = is_numbered and np.array_equal(numbers, np.arange(1, len(bins) + 1))
    if first_number is None and (counts_from_one or not is_numbered):
        first_number = _first_number(head, bed, pd.factorize(table["chrom"])[0], is_numbered)
    if first_number is not None:
        numbers = pd.RangeIndex(first_number, first_number + len(bins))

    def pixels() -> Iterator[Pixels]:
        for *named, values in _pixels(head):
            rows, columns = (numbers.get_indexer(each) for each in named)
            if len(unknown := np.append(named[0][rows < 0], named[1][columns < 0])):
                raise InputError(
                    f"{head.path} refers to bin {unknown[0]}, which is not in {bed}",
                    "Name the BED that was written with this matrix",
                )
            yield rows, columns, values

    # A BED of a region does not tell where its chromosome ends.
    is_whole = bool((table.groupby("chrom")["start"].min() <= 1).all())
    contact_map = bins.spooled(pixels(), exact_lengths=is_whole)
    if counts_from_one and first_number == 0:
        contact_map.notes.append(f"{head.path} numbers its bins from 0, though its BED does from 1.")
    return contact_map


def _pixels(head: Head) -> Iterator[Pixels]:
    for first, second, values in head.batches(dict.fromkeys(range(3), NUMBER)):
        yield head.positions(first), head.positions(second), floats(values)


def _first_number(head: Head, bed: Path, chromosomes: Ints, is_numbered: bool) -> int:
    """0 or 1. HiC-Pro's BED counts from 1, but some versions of iced write their matrix from 0."""
    is_in_doubt = not is_numbered or ICED in head.path.name + head.path.resolve().name
    if not is_in_doubt:
        rows, columns, _ = next(_pixels(head))
        return int(min(rows.min(), columns.min(), 1))
    raw = next(filter(Path.is_file, map(Path, raw_candidates(str(bed)))), None)
    first = _by_raw_matrix(head, raw) if raw and is_numbered and not raw.samefile(head.path) else None
    if first is None:
        first = _by_ends(head, chromosomes)
    if first is None:
        raise InputError(
            f"Nothing shows whether {head.path} numbers its bins from 0 or from 1",
            f"Give the raw matrix, or say which by adding ::{' or ::'.join(FIRST_NUMBERS)} to the path",
        )
    return first


def _by_raw_matrix(head: Head, raw: Path) -> int | None:
    """Balancing fills no empty pixel, and only rescales the others. A wrong shift pairs unrelated ones."""
    ours, theirs = (
        pd.DataFrame(dict(zip(("row", "column", "value"), next(_pixels(each)), strict=True)))
        for each in (head, read_head(raw))
    )
    ours = ours[(ours["value"] > 0) & (ours["row"] < theirs["row"].max() - 1)]
    theirs = theirs[theirs["value"] > 0]
    misfits = []
    for first in (0, 1):
        shifted = ours.assign(row=ours["row"] + 1 - first, column=ours["column"] + 1 - first)
        paired = shifted.merge(theirs, "left", on=["row", "column"], suffixes=("", "_raw"))
        ratios = np.log(paired["value"] / paired["value_raw"])
        misfits.append((ratios.isna().sum(), ratios.var()))
    fitting = [first for first in (0, 1) if len(ours) > 1 and not misfits[first][0]]
    return min(fitting, key=misfits.__getitem__, default=None)


def _by_ends(head: Head, chromosomes: Ints) -> int | None:
    """By the lowest and the highest number or, where end bins are empty, by the ends of chromosomes."""
    n, total, between = len(chromosomes), 0.0, np.zeros(2)
    for rows, columns, values in _pixels(head):
        if min(rows.min(), columns.min()) == 0:
            return 0
        if max(rows.max(), columns.max()) >= n:
            return 1
        total += np.nansum(values)
        for first in (0, 1):
            between[first] += np.nansum(values[chromosomes[rows - first] != chromosomes[columns - first]])
    return int(between.argmin()) if np.ptp(between) > DECISIVE_SHARE * total / n else None
