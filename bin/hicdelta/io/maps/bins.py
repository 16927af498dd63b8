"""Formats that list their bins and then refer to them by number."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from hicdelta.arrays import Floats, Ints
from hicdelta.contacts.resolution import ROUND_SIZES, in_units
from hicdelta.errors import InputError, damaged
from hicdelta.io.maps.spool import Spool, SpooledMap
from hicdelta.io.maps.values import undoing_weights, usable_values

FRAGMENTS_PER_BIN = 5  # so that moving each to the bin of its midpoint blurs little
COARSEST_REBINNING = 100_000


def grid_of(starts: Ints, ends: Ints, path: Path) -> int:
    """The bins' common width or, where widths vary, the finest round size to gather them into."""
    widths = ends - starts
    if widths.min() < 1 or starts.min() < 0:
        raise InputError(f"{path} has a bin that does not start before it ends", "Check its coordinates")
    if not (starts % widths.max()).any():
        return int(widths.max())
    wanted = FRAGMENTS_PER_BIN * np.median(widths)
    if wanted > COARSEST_REBINNING or ends.max() < ROUND_SIZES[0]:
        raise InputError(
            f"{path} has bins of variable width or off a regular grid ({in_units(int(widths.min()))} to "
            f"{in_units(int(widths.max()))}), too coarse to be gathered into even bins",
            "Bin the contacts at one size, starting from 0",
        )
    # Each of these divides the usual bin sizes above it.
    return next(size for size in (1_000, 5_000, 10_000, 50_000, COARSEST_REBINNING) if size >= wanted)


def zero_based(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Regular bins are written as 0-100, 1-100 or 0-99, and some programs start only the first at 1."""
    size = int((ends - starts).max()) + 1
    if (starts > 1).any() and not (starts[starts > 1] % size).any():
        return starts - (starts == 1), ends + 1
    if (starts % size == 1).all():
        return starts - 1, ends
    return starts, ends


class Bins:
    def __init__(self, chroms: ArrayLike, starts: ArrayLike, ends: ArrayLike, path: Path) -> None:
        self.path = path
        self._codes, names = pd.factorize(np.asarray(chroms, str))
        if not len(names):
            raise InputError(f"{path} has no bins", "Give a map that has some")
        starts, ends = zero_based(np.asarray(starts, np.int64), np.asarray(ends, np.int64))
        self._resolution = grid_of(starts, ends, path)
        self._midpoints = (starts + ends - 1) // 2
        lengths = np.zeros(len(names), np.int64)
        np.maximum.at(lengths, self._codes, ends)
        self._chromsizes = dict(zip(map(str, names), lengths.tolist(), strict=True))

    def __len__(self) -> int:
        return len(self._codes)

    def spooled(
        self,
        pixels: Iterable[tuple[np.ndarray, ...]],
        exact_lengths: bool = True,
        weights: Floats | None = None,
    ) -> SpooledMap:
        """`pixels` come in batches of (row numbers, column numbers, values).

        If the values were balanced with `weights`, one for each bin, that is undone.
        """
        spool = Spool(self.path)
        spool.codes(self._chromsizes)
        undoing = None
        for batch, (i, j, values) in enumerate(pixels):
            if len(i) and (min(i.min(), j.min()) < 0 or max(i.max(), j.max()) >= len(self)):
                raise damaged(self.path, "it refers to a bin that it does not have")
            if batch == 0 and weights is not None:
                undoing = undoing_weights(weights, i, j, usable_values(values, self.path))
            if undoing is not None:
                with np.errstate(invalid="ignore"):  # at masked bins
                    values = values * undoing[i] * undoing[j]
            spool.add(self._codes[i], self._midpoints[i], self._codes[j], self._midpoints[j], values)
        contact_map = SpooledMap(spool, self._resolution, self._chromsizes)
        contact_map.exact_lengths = exact_lengths
        if undoing is not None and contact_map.holds_counts:
            contact_map.notes.append(f"{self.path} is balanced. Its counts were recovered with its weights.")
        return contact_map
