"""Reads .cool, .mcool and one cell of a .scool. Stored weights are ignored unless they are our own."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import cooler
import h5py
import numpy as np
from scipy import sparse

from hicdelta.arrays import Floats, Ints
from hicdelta.contacts.matrix import bin_count, coarsen, within_columns
from hicdelta.contacts.resolution import FINEST_TAD_BIN, source_resolution
from hicdelta.errors import InputError, damaged
from hicdelta.io.files import input_file
from hicdelta.io.maps.base import (
    PIXELS_AT_ONCE,
    ContactMap,
    are_whole,
    typed_values,
    usable_values,
)
from hicdelta.io.maps.bins import Bins
from hicdelta.io.maps.chunks import read_column
from hicdelta.io.maps.spool import SpooledMap

SAMPLED_PIXELS = 20_000  # at each of several places, to tell counts from normalised values


@contextmanager
def reading_hdf5(path: Path) -> Iterator[h5py.File]:
    """Damage shows in many ways, and in any read."""
    try:
        with h5py.File(input_file(path), locking=False) as file:
            yield file
    except PermissionError:
        raise
    except (OSError, KeyError, ValueError, TypeError, IndexError, RuntimeError, AttributeError) as error:
        raise damaged(path, error) from error


def open_cool(file: h5py.File, path: Path, detail: str | None) -> ContactMap:
    groups = _groups(file, path, detail)
    first = cooler.Cooler(groups[0])
    is_plain = first.binsize is not None and first.storage_mode == "symmetric-upper"
    contact_map = CoolMap(path, groups) if is_plain else _spooled(path, first)
    if groups[0].parent.name == "/cells":
        contact_map.name = groups[0].name.removeprefix("/cells/")
    return contact_map


def _groups(file: h5py.File, path: Path, detail: str | None) -> list[h5py.Group]:
    """The coolers to read, finest first."""
    if detail:
        groups = [file.get(detail)]
    elif "resolutions" in file:
        groups = [file["resolutions"][key] for key in sorted(file["resolutions"], key=int)]
    else:  # the first .mcool files kept their levels at the top, coarsest first
        groups = [file[key] for key in sorted(filter(str.isdecimal, file), key=int, reverse=True)] or [file]
    if groups and all(isinstance(group, h5py.Group) and "pixels" in group for group in groups):
        if "count" not in groups[0]["pixels"]:
            raise InputError(f"{path} has no column count", "Give a cooler with raw counts under that name")
        return groups
    held = [f"/{top}/{key}" for top in ("resolutions", "cells") for key in list(file.get(top, ()))[:3]]
    if detail or held:
        raise InputError(
            f"{path} has no map {detail}" if detail else f"{path} holds many cells, not one map",
            f"After :: name one, such as {' or '.join(held)}" if held else "Remove the part from :: on",
        )
    if "edges" in file and ("regions" in file or "meta_information" in file):
        raise InputError(f"{path} is a map in FAN-C's own format", "Convert it with fanc to-cooler")
    raise InputError(f"{path} is HDF5, but not a contact map", "Give a .cool, .mcool or HiCExplorer .h5")


def _spooled(path: Path, level: cooler.Cooler) -> SpooledMap:
    """The slower way, for bins of variable width and for square storage."""
    table = level.bins()[["chrom", "start", "end"]][:]
    bins = Bins(table["chrom"], table["start"], table["end"], path)
    pixels, step = level.pixels()[["bin1_id", "bin2_id", "count"]], PIXELS_AT_ONCE // 8
    chunks = (pixels[start : start + step] for start in range(0, len(pixels), step))
    return bins.spooled(tuple(chunk[name].to_numpy() for name in chunk) for chunk in chunks)


class CoolMap(ContactMap):
    def __init__(self, path: Path, groups: list[h5py.Group]) -> None:
        super().__init__(path)
        levels = [cooler.Cooler(group) for group in groups]
        self._groups = {int(level.binsize): group.name for level, group in zip(levels, groups, strict=True)}
        self.resolutions = tuple(sorted(self._groups))
        self.chromsizes = {str(name): int(size) for name, size in levels[0].chromsizes.items()}
        self.prepared = groups[0].attrs.get("generated-by") == "hicdelta"
        self.exact_lengths = bool(groups[0].attrs.get("exact-lengths", True))
        self._library_bp = int(groups[0].attrs.get("library-bp", sum(self.chromsizes.values())))
        self._extents = {}
        for size, group in zip(self._groups, groups, strict=True):
            offsets = group["indexes/chrom_offset"][:].tolist()
            if np.diff(offsets).tolist() != [bin_count(length, size) for length in self.chromsizes.values()]:
                raise damaged(path, "its bins do not tile its chromosomes")
            self._extents[size] = dict(zip(self.chromsizes, itertools.pairwise(offsets), strict=True))
        values = groups[0]["pixels/count"]
        self.holds_counts = values.dtype.kind in "iu" or (not self.prepared and self._looks_whole(values))

    def _looks_whole(self, values: h5py.Dataset) -> bool:
        starts = range(0, len(values), max(len(values) // 16, SAMPLED_PIXELS))
        return all(are_whole(usable_values(values[i : i + SAMPLED_PIXELS], self.path)) for i in starts)

    @contextmanager
    def _level(self, resolution: int) -> Iterator[h5py.Group]:
        with reading_hdf5(self.path) as file:
            yield file[self._groups[resolution]]

    @cached_property
    def total(self) -> float:
        with self._level(self.resolutions[-1]) as group:
            stored = float(group.attrs.get("library-contacts", group.attrs.get("sum", 0)))
        return stored if stored > 0 else self._sum(self.resolutions[-1])

    @property
    def library_bp(self) -> int:
        return self._library_bp

    def _sum(self, resolution: int) -> float:
        with self._level(resolution) as group:
            values = group["pixels/count"]
            chunks = (
                read_column(values, i, i + PIXELS_AT_ONCE) for i in range(0, len(values), PIXELS_AT_ONCE)
            )
            return float(sum(typed_values(chunk, self.holds_counts, self.path).sum() for chunk in chunks))

    def scan(self) -> None:
        self._sum(source_resolution(self.resolutions, FINEST_TAD_BIN) or self.resolutions[0])
        super().scan()

    def _counts(self, chrom: str, source: int, resolution: int) -> sparse.csr_array:
        first, stop = self._extents[source][chrom]
        with self._level(source) as group:
            index = group["indexes/bin1_offset"][first : stop + 1]
            in_order = len(index) == stop - first + 1 and (np.diff(index, prepend=0) >= 0).all()
            if not in_order or index[-1] > len(group["pixels/count"]):
                raise damaged(self.path, "its index does not match its pixels")
            pieces = (
                coarsen(self._piece(group, index.clip(at, at + PIXELS_AT_ONCE), first), resolution // source)
                for at in range(index[0], max(index[-1], index[0] + 1), PIXELS_AT_ONCE)
            )
            return sum(pieces, next(pieces))

    def _piece(self, group: h5py.Group, index: Ints, first: int) -> sparse.csr_array:
        """The index and two columns are a CSR matrix already, which spares reading bin1_id."""
        n = len(index) - 1
        columns = read_column(group["pixels/bin2_id"], index[0], index[-1], np.int32)
        values = read_column(group["pixels/count"], index[0], index[-1])
        columns -= np.int32(first)
        last = int(columns.max(initial=0))
        pixels = (
            typed_values(values, self.holds_counts, self.path),
            columns,
            (index - index[0]).astype(np.int32),
        )
        counts = sparse.csr_array(pixels, shape=(n, max(n, last + 1)))
        if last >= n:  # contacts with later chromosomes
            cis = within_columns(counts, None, n)
            counts = sparse.csr_array((cis.data, cis.indices, cis.indptr), shape=(n, n))
        counts.sum_duplicates()  # one quick pass, unless the rows are out of order
        rows = np.flatnonzero(np.diff(counts.indptr))
        if (counts.indices[counts.indptr[rows]] < rows).any():
            raise damaged(self.path, "it claims to hold the upper triangle, but has pixels below")
        if not counts.data.all():
            counts.eliminate_zeros()
        return counts

    def _stored_weights(self, chrom: str, resolution: int) -> Floats | None:
        if not self.prepared or resolution not in self._groups:
            return None
        with self._level(resolution) as group:
            return group["bins/weight"][slice(*self._extents[resolution][chrom])]
