"""Text maps with one pixel or one read pair in each row."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from hicdelta.arrays import Bools, Ints
from hicdelta.errors import InputError, damaged
from hicdelta.io.intervals import read_intervals
from hicdelta.io.maps.bins import Bins, grid_of, zero_based
from hicdelta.io.maps.columns import NAME, NUMBER, Head, floats
from hicdelta.io.maps.spool import Spool, SpooledMap
from hicdelta.io.text import position


def read_sparse(head: Head, chrom: str | None) -> SpooledMap:
    """Position, position, value. The bin size is the step that all positions share."""
    spool = Spool(head.path)
    code, step, origin = spool.codes([chrom or "its chromosome"]), 0, None
    for first, second, values in head.batches(dict.fromkeys(range(3), NUMBER)):
        at1, at2 = head.positions(first), head.positions(second)
        origin = at1[0] if origin is None else origin
        step = int(np.gcd.reduce(np.append(pd.unique(np.append(at1, at2)) - origin, step)))
        if step == 1:
            raise InputError(
                f"{head.path} holds bin numbers, or positions that are on no grid",
                f"If it is a HiC-Pro matrix, name its bins, as in {head.path}::sample_abs.bed",
            )
        if chrom is None:
            raise InputError(f"{head.path} names no chromosome", f"Add it, as in {head.path}::chr1")
        spool.add(code.repeat(len(at1)), at1, code.repeat(len(at1)), at2, floats(values))
    if not step:
        raise InputError(f"{head.path} has only one bin", "Give a whole map")
    return SpooledMap(spool, step)


def read_hicpro(head: Head, bed: Path) -> SpooledMap:
    table = read_intervals(bed)
    numbers = pd.Index(pd.to_numeric(table["name"], errors="coerce"))
    if not len(numbers) or numbers.hasnans or not numbers.is_unique:
        raise InputError(f"{bed} does not give each bin its own number", "Name HiC-Pro's _abs.bed")

    def pixels() -> Iterator[tuple[np.ndarray, ...]]:
        for first, second, values in head.batches(dict.fromkeys(range(3), NUMBER)):
            named = head.positions(first), head.positions(second)
            found = [numbers.get_indexer(each) for each in named]
            if len(unknown := np.append(named[0][found[0] < 0], named[1][found[1] < 0])):
                raise InputError(
                    f"{head.path} refers to bin {unknown[0]}, which is not in {bed}",
                    "Name the BED that HiC-Pro wrote with this matrix",
                )
            yield *found, floats(values)

    return Bins(table["chrom"], table["start"], table["end"], head.path).spooled(pixels())


def read_bg2(head: Head) -> SpooledMap:
    """Two bins as chrom, start, end, and then the value."""
    spool = Spool(head.path)
    seen = np.zeros(0, np.uint64)  # each distinct start and end, packed into one number
    ends: dict[str, int] = {}
    for columns in head.batches(dict(enumerate([NAME, NUMBER, NUMBER] * 2 + [NUMBER]))):
        sides = []
        for names, *edges in (columns[:3], columns[3:6]):
            start, end = map(head.positions, edges)
            packed = pd.unique(start.astype(np.uint64) << np.uint64(32) | end.astype(np.uint64))
            seen = pd.unique(np.append(seen, packed))
            reach = np.zeros(len(names.dictionary), np.int64)
            np.maximum.at(reach, names.indices.to_numpy(), end)
            for name, last in zip(names.dictionary.to_pylist(), reach.tolist(), strict=True):
                ends[name] = max(ends.get(name, 0), last)
            sides += [_codes(spool, names), (start + end - 1) // 2]
        spool.add(sides[0], sides[1], sides[2], sides[3], floats(columns[6]))
    starts, stops = (part.astype(np.int64) for part in np.divmod(seen, np.uint64(1 << 32)))
    contact_map = SpooledMap(spool, grid_of(*zero_based(starts, stops), head.path), ends)
    contact_map.exact_lengths = False
    return contact_map


def read_pairs(head: Head, columns: tuple[int, ...]) -> SpooledMap:
    """`columns` are chrom1, pos1, chrom2, pos2 and, if there is one, pairtools' pair type."""
    spool = Spool(head.path, mirrored=False)
    for batch in head.batches(dict(zip(columns, [NAME, NUMBER, NAME, NUMBER, NAME], strict=False))):
        dropped = _equals(batch[0], "!") | _equals(batch[2], "!")  # not mapped
        kept = ~(dropped | _equals(batch[4], "DD")) if len(batch) == 5 else ~dropped  # DD is a duplicate
        at1, at2 = (np.maximum(head.positions(batch[i])[kept] - 1, 0) for i in (1, 3))
        chrom1, chrom2 = (_codes(spool, batch[i])[kept] for i in (0, 2))
        spool.add(chrom1, at1, chrom2, at2, np.ones(len(at1), np.uint8))
    declared = [line.split()[1:] for line in head.above if line.startswith("#chromsize:")]
    sizes = {words[0]: size for words in declared if len(words) == 2 and (size := position(words[1]))}
    if len(sizes) < len(declared):
        raise damaged(head.path, "a #chromsize line is repeated or has no length")
    return SpooledMap(spool, 1, sizes or None)


def _codes(spool: Spool, names: pa.DictionaryArray) -> Ints:
    return spool.codes(names.dictionary.to_pylist())[names.indices.to_numpy()]


def _equals(names: pa.DictionaryArray, name: str) -> Bools:
    return names.indices.to_numpy() == names.dictionary.index(name).as_py()
