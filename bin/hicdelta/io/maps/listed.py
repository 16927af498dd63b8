"""Text maps with one pixel in each row, named by its positions."""

import numpy as np
import pandas as pd

from hicdelta.errors import InputError
from hicdelta.io.maps.bins import grid_of, zero_based
from hicdelta.io.maps.columns import NAME, NUMBER, Head, floats
from hicdelta.io.maps.spool import Spool, SpooledMap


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
            sides += [spool.codes_of(names), (start + end - 1) // 2]
        spool.add(sides[0], sides[1], sides[2], sides[3], floats(columns[6]))
    starts, stops = (part.astype(np.int64) for part in np.divmod(seen, np.uint64(1 << 32)))
    contact_map = SpooledMap(spool, grid_of(*zero_based(starts, stops), head.path), ends)
    contact_map.exact_lengths = False
    return contact_map
