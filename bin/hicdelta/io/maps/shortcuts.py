"""What a level of a prepared map holds beside cooler's tables, so that steps have less to unpack.

Other programs ignore it, and a map without it gives the same results.

    within/             a chromosome's own pixels, laid out as in a cooler. In cooler's rows they are mixed
                        with those between chromosomes, which are often many more
    <first bin>/        of one chromosome in a large map:
        sums            `Coverage`'s own, near, far and by_distance
        band/           at a bin size of TADs, the first diagonals as CSR
        without_spikes/ the values that change, and the weights, sums and spikes
"""

from dataclasses import dataclass, replace

import h5py
import numpy as np
from scipy import sparse

from hicdelta import __version__
from hicdelta.arrays import Floats
from hicdelta.contacts.coverage import Coverage, coverage, coverage_from
from hicdelta.contacts.libraries import WithoutSpikes, despiked
from hicdelta.contacts.matrix import Contacts, bin_count, sheared, within_distances
from hicdelta.contacts.resolution import FINEST_TAD_BIN, USUAL_COARSEST_TAD_BIN, longest_tad, with_flanks
from hicdelta.contacts.sequences import MAX_KARYOTYPE
from hicdelta.io.maps.chunks import STORAGE, ColumnWriter, PixelWriter, read_column

OWN_PIXELS = "shortcuts/within"
FEWEST_PIXELS = 1_000_000  # in a chromosome's rows; fewer are unpacked in no time


class ShortcutWriter:
    def __init__(self, level: h5py.Group) -> None:
        self._level = level
        self._own: PixelWriter | None = None
        self._chromosomes = 0

    def append(self, contacts: Contacts, first_bin: int, pixels_between: int) -> None:
        counts = contacts.counts
        if pixels_between and counts.nnz + pixels_between >= FEWEST_PIXELS:
            self._own = self._own or PixelWriter(self._level.create_group(OWN_PIXELS), counts.dtype, False)
            self._own.append([counts], first_bin)
        # A small chromosome after large ones gets them too, or a step would load its kernels for that alone.
        is_worth_it = counts.nnz >= FEWEST_PIXELS or 0 < self._chromosomes < MAX_KARYOTYPE
        if (
            not is_worth_it
            or counts.dtype.kind == "f"
            or not (counts.has_canonical_format and counts.data.all())
        ):
            return
        self._chromosomes += 1
        group = self._level.create_group(f"shortcuts/{first_bin}")
        group.attrs["version"] = __version__
        _write_sums(group, contacts)
        if FINEST_TAD_BIN <= contacts.resolution <= USUAL_COARSEST_TAD_BIN:
            _write_band(group.create_group("band"), contacts)
        if contacts.resolution >= FINEST_TAD_BIN:  # in finer bins the search would raise the peak of memory
            _write_spikes(group.create_group("without_spikes"), contacts)

    def finish(self, n_bins: int) -> None:
        if self._own:
            self._own.finish(n_bins)


def _write_sums(group: h5py.Group, contacts: Contacts) -> None:
    sums = coverage(contacts.counts, contacts.resolution)
    rows = np.array([sums.own, sums.near, sums.far, sums.by_distance], np.int64)
    group.create_dataset("sums", data=rows, **STORAGE)


def _write_band(band: h5py.Group, contacts: Contacts) -> None:
    """In the narrowest types, since unpacking takes time by the byte."""
    band.attrs["diagonals"] = width = with_flanks(longest_tad(contacts.resolution))
    near = sheared(within_distances(contacts.counts, 0, width), width)
    band.create_dataset("indptr", data=near.indptr, **STORAGE)
    for name, values in (("diagonal", near.indices), ("count", near.data)):
        column = ColumnWriter(band, name, np.min_scalar_type(values.max(initial=0)).type)
        column.append(values)
        column.finish()


def _write_spikes(changes: h5py.Group, contacts: Contacts) -> None:
    clean, changes["spikes"] = despiked(contacts)
    if clean is not contacts:
        # A row of the band is the start of the whole row, so a place within its row holds for both.
        places, indptr = np.flatnonzero(clean.counts.data != contacts.counts.data), contacts.counts.indptr
        rows = np.searchsorted(indptr, places, "right") - 1
        changes["pixels"] = np.array([rows, places - indptr[rows], clean.counts.data[places]])
        changes["weights"] = clean.weights
        _write_sums(changes, clean)


@dataclass(frozen=True)
class Shortcuts:
    """Those of one chromosome, in an open file."""

    group: h5py.Group
    empty: Contacts  # with its weights, and no pixels

    def coverage(self) -> Coverage:
        return coverage_from(_sums_in(self.group), self.empty.resolution)

    def near(self, diagonals: int) -> Contacts | None:
        """None unless at least so many `diagonals` are stored."""
        band, n = self.group.get("band"), self.empty.n_bins
        if band is None or band.attrs["diagonals"] < diagonals:
            return None
        indptr = band["indptr"][:]
        columns, values = (read_column(band[name], 0, indptr[-1], np.int32) for name in ("diagonal", "count"))
        columns += np.repeat(np.arange(n, dtype=np.int32), np.diff(indptr))
        if columns.max(initial=0) >= n:
            raise ValueError("its band reaches past the chromosome")
        counts = sparse.csr_array((values, columns, indptr), (n, n))
        counts.has_canonical_format = True  # or it would not have been stored
        return replace(self.empty, counts=counts)

    @property
    def knows_spikes(self) -> bool:
        return "without_spikes" in self.group

    def without_spikes(self, raw: Contacts) -> WithoutSpikes:
        """Mends the chromosome, or its band, in place."""
        changes, indptr = self.group["without_spikes"], raw.counts.indptr
        if "pixels" not in changes:
            return WithoutSpikes(raw, _sums_in(self.group), changes["spikes"][:])
        rows, places, values = changes["pixels"][:]
        is_held = places < np.diff(indptr)[rows]
        raw.counts.data[(indptr[rows] + places)[is_held]] = values[is_held]
        clean = replace(raw, weights=changes["weights"][:])
        return WithoutSpikes(clean, _sums_in(changes), changes["spikes"][:])


def _sums_in(group: h5py.Group) -> Floats:
    return group["sums"][:].astype(float)


def shortcuts_of(level: h5py.Group, first_bin: int, chrom: str, length: int) -> Shortcuts | None:
    """None too if another version wrote them, whose idea of a sum or a spike may differ."""
    group, resolution = level.get(f"shortcuts/{first_bin}"), int(level.attrs["bin-size"])
    n = bin_count(length, resolution)
    if group is None or group.attrs["version"] != __version__ or group["sums"].shape != (4, n):
        return None
    weights = level["bins/weight"][first_bin : first_bin + n]
    return Shortcuts(group, Contacts(chrom, length, resolution, sparse.csr_array((n, n)), weights))
