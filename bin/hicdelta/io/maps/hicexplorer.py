"""Reads HiCExplorer's .h5: a CSR matrix and its bins, compressed with Blosc."""

from collections.abc import Iterator
from pathlib import Path

import h5py
import hdf5plugin  # noqa: F401  (importing it teaches h5py the Blosc filter)
import numpy as np

from hicdelta.io.maps.base import PIXELS_AT_ONCE, ContactMap
from hicdelta.io.maps.bins import Bins


def open_hicexplorer(file: h5py.File, path: Path) -> ContactMap:
    chroms, starts, ends = (file[f"intervals/{name}_list"][:] for name in ("chr", "start", "end"))
    bins = Bins(np.char.decode(chroms.astype(bytes)), starts, ends, path)
    factors = file["correction_factors"][:].ravel() if "correction_factors" in file else None
    weights = factors if factors is not None and len(factors) == len(bins) else None
    # HiCExplorer can trim a matrix, so its last bins need not be the chromosomes' ends.
    return bins.spooled(_pixels(file["matrix"]), exact_lengths=False, weights=weights)


def _pixels(matrix: h5py.Group) -> Iterator[tuple[np.ndarray, ...]]:
    indptr, step = matrix["indptr"][:], PIXELS_AT_ONCE // 8
    for start in range(0, indptr[-1], step):
        rows = np.repeat(np.arange(len(indptr) - 1), np.diff(indptr.clip(start, start + step)))
        yield rows, matrix["indices"][start : start + step], matrix["data"][start : start + step]
