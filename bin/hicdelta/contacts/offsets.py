"""What each library would count near the diagonal if it were folded like the pool of all libraries.

    expected[i, j] = pool[i, j] · bias[i] · bias[j] · decay[j − i] · level[stretch of one copy number]

Offsets come from the maps alone, never from a list of features. Scores, pile-ups and figures all use them.
docs/differential.md has the reasons for each part.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np
import pandas as pd
import scipy
from scipy import sparse

from hicdelta.arrays import Bools, Floats, Ints
from hicdelta.contacts.copy_number import LEAST_STEP, copy_number_steps, with_breaks
from hicdelta.contacts.coverage import (
    Coverage,
    coverage,
    equally_clean,
    excess_floors,
    in_contacts,
    plain_arrays,
)
from hicdelta.contacts.matrix import Contacts, partners
from hicdelta.contacts.resolution import longest_tad
from hicdelta.contacts.scaled import ScaledBand

LEAST_COVERAGE = 0.1  # of the usual; a bin with less is masked
PRIOR_CONTACTS = 5  # draws a ratio of few contacts towards 1
SMOOTHING_BINS = 5


class BandStore(Protocol):
    """Keeps the libraries' bands between the two passes. A list will do; a file keeps memory flat."""

    def append(self, band: np.ndarray, /) -> None: ...

    def __getitem__(self, index: int, /) -> np.ndarray: ...


@dataclass(frozen=True)
class LibraryBands:
    """One library, as bands: [i, d] is pixel (i, i + d). Pixels that are left out hold 0 in all three."""

    counts: ScaledBand
    background: ScaledBand | None  # its random contacts beyond those of the cleanest library, if any
    expected: ScaledBand  # of the counts less the background


@dataclass(frozen=True)
class Offsets:
    """All libraries on one chromosome."""

    coverages: Sequence[Coverage]
    valid: Bools  # the bins that the pool covers
    steps: Ints  # the first bin after each step in copy number, and each break of a junction
    biases: Floats  # libraries × bins; 0 for a bin that the library lacks
    floors: Floats  # a library's background in pixel (i, j) is floor · total[i] · total[j]
    usable: np.ndarray  # a band of uint16: 1 off the main diagonal, between valid bins, and across no step
    pool: Floats  # a band of the summed counts, with 0 where it is not usable
    across_steps: Floats | None  # the summed counts that the steps leave out, if there are any
    bands: BandStore

    def library(self, index: int) -> LibraryBands:
        """The counts, the background and the expected counts of the library at `index`."""
        bias, edges = self.biases[index], np.array([0, *self.steps, len(self.valid)])
        counts, background = ScaledBand.of(self.bands[index] * self.usable, bias > 0), None
        signal = counts.diagonal_sums(edges)
        if self.floors[index]:
            visibility = self.coverages[index].total * np.sqrt(self.floors[index])
            background = ScaledBand.of(self.usable, visibility * (bias > 0))
            signal -= background.diagonal_sums(edges)
        expected = ScaledBand.of(self.pool, bias)
        sums, by_distance = expected.diagonal_sums(edges), signal.sum(axis=0)
        if len(self.steps):
            # Two copies double the contacts within a stretch, where a doubled bias would quadruple them.
            due = sums @ expected.matched(sums.sum(axis=0), by_distance).by_distance
            levels = (signal.sum(axis=1).clip(min=0) + PRIOR_CONTACTS) / (due + PRIOR_CONTACTS)
            expected = replace(expected, by_row=bias * np.repeat(levels, np.diff(edges)))
            sums *= levels[:, None]
        return LibraryBands(counts, background, expected.matched(sums.sum(axis=0), by_distance))

    @cached_property
    def unfolded(self) -> LibraryBands:
        """The pool, beside what its coverage and its distance decay alone would give."""
        pool, whole = ScaledBand.of(self.pool), np.array([0, len(self.valid)])
        expected = ScaledBand.of(self.usable, np.sum([each.total for each in self.coverages], axis=0))
        return LibraryBands(
            pool, None, expected.matched(*expected.diagonal_sums(whole), *pool.diagonal_sums(whole))
        )


def fit_offsets(
    libraries: Iterable[sparse.csr_array | tuple[sparse.csr_array, Coverage]],
    resolution: int,
    width: int,
    bands: BandStore,
    breaks: Iterable[int] = (),
    spikes: Callable[[], Ints] = lambda: np.zeros((0, 2), int),
) -> Offsets:
    """Fits every library's bias, background and steps in copy number on one chromosome.

    Args:
        libraries: Each one's upper triangle of counts, in turn. One that comes with its `Coverage` need hold
            only the first `width` diagonals.
        resolution: The bin size in bp.
        bands: Empty. It is filled with each library's first `width` diagonals.
        breaks: Those of junctions, in bp. They count as steps in copy number do.
        spikes: Asked after the reading, for the row and column of each library's spikes. They are left out of
            all, as one that only the deeper library shows clearly would pass for a change.
    """
    from hicdelta.contacts.pixel_kernels import add_to_bands

    coverages: list[Coverage] = []
    for library in libraries:
        counts, sums = library if isinstance(library, tuple) else (library, coverage(library, resolution))
        if not coverages:
            pool = np.zeros((counts.shape[0], width), np.float32)
        coverages.append(sums)
        indptr, indices, values = plain_arrays(
            counts if counts.has_sorted_indices else counts.sorted_indices()
        )
        near = np.zeros(pool.shape, np.uint16 if values.dtype == np.int32 else np.float32)
        add_to_bands(indptr, indices, values, near, pool)
        bands.append(near)
    valid = covered_bins(coverages)
    steps = copy_number_steps(coverages, valid, resolution, longest_tad(resolution))
    steps = with_breaks(steps, breaks, resolution, len(valid))
    segments = segment_numbers(steps, valid)
    usable = (segments[:, None] == partners(segments, width, -1)) & (segments[:, None] >= 0)
    usable[:, 0] = False  # self-ligations and dangling ends fill the main diagonal
    rows, columns = spikes().T
    pixels = rows[columns - rows < width], (columns - rows)[columns - rows < width]
    usable[pixels], pool[pixels] = False, 0
    biases, floors = relative_biases(coverages, valid), excess_floors(coverages)
    across_steps = pool * (_products(valid, width) & ~usable) if len(steps) else None
    pool *= usable
    return Offsets(
        coverages, valid, steps, biases, floors, usable.astype(np.uint16), pool, across_steps, bands
    )


def covered_bins(coverages: Sequence[Coverage]) -> Bools:
    """For each bin, whether all libraries together cover it well enough to be used."""
    return is_covered(np.sum([each.total for each in coverages], axis=0))


def is_covered(contacts: Floats) -> Bools:
    """For each bin, whether its contacts are enough, against the median of the bins that have any."""
    return contacts > LEAST_COVERAGE * (np.median(contacts[contacts > 0]) if contacts.any() else 0)


def segment_numbers(steps: Ints, valid: Bools) -> Ints:
    """Each bin's stretch of one copy number. It is −1 if masked, or beside a step, which may lie in it."""
    segments = np.searchsorted(steps, np.arange(len(valid)), "right").astype(np.int32)
    segments[np.concatenate([steps - 1, steps])] = -1
    return np.where(valid, segments, -1)


def relative_biases(coverages: Sequence[Coverage], valid: Bools) -> Floats:
    """Each library's bias against the pool, as libraries × bins. It is 0 for a bin that the library lacks.

    With n, f and t the `log_ratios` of a bin's near, far and total contacts, and ⟨ ⟩ the median over five
    bins:

        log bias = median(⟨n⟩, ⟨f⟩, 0) + t − ⟨t⟩

    A bias multiplies near and far contacts alike, and a change of folding does not. So the first term is the
    lesser of the two ratios if they agree in sign, and else 0. The rest is a single bin's own departure.
    """
    biases = np.zeros((len(coverages), len(valid)))
    if not valid.any():
        return biases
    cleaned = equally_clean(coverages)
    near, far = (np.array([getattr(each, part)[valid] for each in cleaned]) for part in ("near", "far"))
    total = log_ratios(near + far)
    smooth_near, smooth_far, smooth_total = (
        scipy.ndimage.median_filter(logs, (1, SMOOTHING_BINS), mode="nearest")
        for logs in (log_ratios(near), log_ratios(far), total)
    )
    shared = np.median([smooth_near, smooth_far, np.zeros_like(total)], axis=0)
    is_present = total > np.log(LEAST_COVERAGE)
    biases[:, valid] = np.exp(shared + total - smooth_total) * is_present
    return biases


def comparable(maps: Sequence[Contacts], sums: Sequence[Coverage] = ()) -> list[Contacts]:
    """The maps with weights that differ only by their biases, so that their ratio shows what scores measure.

    Balancing each map alone would take back most of what a TAD gained, and show a loss all around it. Maps
    that come with their `sums` need hold only a band.
    """
    return comparable_with_copies(maps, sums)[0]


def comparable_with_copies(
    maps: Sequence[Contacts], sums: Sequence[Coverage] = ()
) -> tuple[list[Contacts], Bools]:
    """What `comparable` gives, and for each bin whether its copy number is the usual one in all maps.

    Copy number stays in the contacts. As a bias it would count twice, and a loss would look like a gain.
    """
    valid, resolution = np.all([each.valid for each in maps], axis=0), maps[0].resolution
    sums = sums or [coverage(each.counts, resolution) for each in maps]
    coverages = [in_contacts(own, each.counts) for own, each in zip(sums, maps, strict=True)]
    biases = relative_biases(coverages, valid)
    logs, is_usual = np.log(np.where(biases > 0, biases, np.nan)), np.ones(len(valid), bool)
    if len(steps := copy_number_steps(coverages, valid, resolution, longest_tad(resolution))):
        stretches = np.searchsorted(steps, np.arange(len(valid)), "right")
        copies = pd.DataFrame(logs.T).groupby(stretches).transform("median").fillna(0).to_numpy().T
        logs = logs - copies
        apart = np.ptp(copies - np.median(copies[:, valid], axis=1)[:, None], axis=0)
        is_usual = apart / np.log(2) < LEAST_STEP / 2
    common = np.mean([np.log(each.weights) for each in maps] + logs, axis=0)
    shared = [replace(each, weights=np.exp(common - own)) for each, own in zip(maps, logs, strict=True)]
    return shared, is_usual


def log_ratios(contacts: Floats) -> Floats:
    """Libraries × bins: the natural log of the `contacts` over the library's usual share of the bin's."""
    expected = np.outer(contacts.sum(axis=1), contacts.sum(axis=0)) / max(contacts.sum(), 1)
    return np.log((contacts + PRIOR_CONTACTS) / (expected + PRIOR_CONTACTS))


def _products(per_bin: np.ndarray, width: int) -> np.ndarray:
    return per_bin[:, None] * partners(per_bin, width, 0)
