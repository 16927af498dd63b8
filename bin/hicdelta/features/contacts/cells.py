"""What each library would count in each cell of a chromosome if it were folded like the pool.

    expected[cell] = background + (pool − all backgrounds) · weight / all libraries' weights
    weight = bias[row] · bias[column] · decay[distance] · level[stretch of one copy number]

Biases, backgrounds and steps in copy number are those of TADs and boundaries.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import scipy
from scipy import sparse

from hicdelta.arrays import Bools, Floats, Ints
from hicdelta.contacts.copy_number import copy_number_steps
from hicdelta.contacts.coverage import Coverage, coverage, excess_floors
from hicdelta.contacts.libraries import Libraries
from hicdelta.contacts.offsets import (
    SMOOTHING_BINS,
    covered_bins,
    log_ratios,
    relative_biases,
    segment_numbers,
)
from hicdelta.contacts.resolution import longest_tad
from hicdelta.features.contacts.grid import MOST_REACH, TileGrid
from hicdelta.features.contacts.tiles import (
    USUAL_SDS,
    USUAL_SHARE,
    usual,
)

CLASSES_PER_DOUBLING = 4  # of the distance
ROUNDS = 5
FAR_CELLS = 3000
BACKGROUND_SHARES = (0, 0.2, 0.4, 0.6, 0.8, 0.9, 1)
LEAST_SIGNAL = 0.1  # of a cell's pool, which no background takes away
MOST_LACKING = 0.1  # of the coverage of a cell's side; a library that lacks more lacks the cell


@dataclass(frozen=True)
class FittedCells:
    """The cells of one chromosome that hold contacts."""

    grid: TileGrid
    places: Ints  # in the grid
    observed: Floats  # libraries × cells; 0 where a library lacks the cell's bins
    expected: Floats  # the same, if each library were folded like the pool
    biases: Floats  # libraries × bins, against the pool; 0 for a bin that the library lacks
    decay: Floats  # libraries × `distance_classes`: depth and decay, up to a factor that all libraries share
    coverage: Floats  # the pool's contacts in each bin


def distance_classes(bins: Ints) -> Ints:
    """The class of each distance of at least one bin."""
    return (CLASSES_PER_DOUBLING * np.log2(bins)).astype(int)


def fit_cells(libraries: Iterable[sparse.csr_array], resolution: int, reach: int = MOST_REACH) -> FittedCells:
    """Sums one chromosome of each library over the grid's cells, and fits what each is expected to count.

    Args:
        libraries: Each one's upper triangle of counts, in turn.
        resolution: The bin size in bp.
        reach: How many blocks from the diagonal each size of cell reaches.
    """
    coverages, sums, onward = [], [], []
    for counts in libraries:
        grid = TileGrid(counts.shape[0], reach)
        coverages.append(coverage(counts, resolution))
        onward.append(counts.sum(axis=1) - coverages[-1].own)
        sums.append(grid.summed(counts))
    if isinstance(libraries, Libraries):
        pixels, places = grid.finest_cells(np.unique(libraries.spikes, axis=0))
        for each in zip(sums, coverages, onward, strict=True):
            _leave_out(pixels, places, *each)
    cells = np.flatnonzero(sum(sums))
    observed = np.array([sums.pop(0)[cells] for _ in coverages])
    totals = np.array([each.total for each in coverages])
    pool = totals.sum(axis=0)
    steps = copy_number_steps(coverages, covered_bins(coverages), resolution, longest_tad(resolution))
    segments = segment_numbers(steps, pool > 0)
    biases = (
        relative_biases(coverages, pool > 0) * (segments >= 0) * _without_stripes(coverages, np.array(onward))
    )

    levels, rows, columns = grid.places(cells)
    firsts = [np.arange(0, grid.n_bins, 1 << level) for level in range(len(grid.blocks))]
    origins = np.cumsum([0, *map(len, firsts)])[levels]

    def by_side(by_bin: Floats) -> Floats:
        return np.concatenate(
            [np.add.reduceat(by_bin, each, axis=-1) for each in firsts], -1, dtype=np.float32
        )

    def products(sides: Floats) -> Floats:
        return sides[:, origins + rows] * sides[:, origins + columns]

    covered = by_side(pool).clip(min=1e-9)
    is_present = by_side((biases == 0) * pool) <= MOST_LACKING * covered
    weights = products(by_side(biases * pool) / covered * is_present)
    background = products(by_side(totals * np.sqrt(excess_floors(coverages))[:, None]) * is_present)

    first, second = (np.minimum((2 * each + 1 << levels) // 2, grid.n_bins - 1) for each in (rows, columns))
    lacking = np.cumsum((biases == 0).any(axis=0) & covered_bins(coverages))
    known = _Cells(
        observed * (weights > 0),
        weights,
        background,
        distance=distance_classes(columns - rows << levels),
        stretch=np.where(segments[first] == segments[second], segments[first] + 1, 0) * (len(steps) > 0),
        spans_gap=lacking[second] - lacking[first] > np.maximum(MOST_LACKING * (second - first), 2),
    )
    expected = known.expected(_background_share(known))
    decay = known.decay(expected, int(distance_classes(np.array(2 * grid.n_bins))) + 1)
    return FittedCells(grid, cells, known.observed, expected, biases, decay, pool)


def _leave_out(pixels: Ints, places: Ints, by_cell: Floats, sums: Coverage, onward: Floats) -> None:
    """Takes any library's spikes out of one library's sums, in place.

    A spike that all share is lowered only in those that are deep enough to show it, which would be a change.
    """
    is_near = np.diff(pixels) <= sums.reach
    for part, is_in in ((sums.near, is_near), (sums.far, ~is_near)):
        np.subtract.at(part, pixels, by_cell[places, None] * is_in)
        part.clip(min=0, out=part)
    np.subtract.at(onward, pixels[:, 0], by_cell[places])
    by_cell[places] = 0


def _without_stripes(coverages: Sequence[Coverage], onward: Floats) -> Floats:
    """What each bias must be multiplied by, so that a changed stripe is not taken for one.

    A bin's bias shows in its contacts with earlier bins, with later ones and with far ones, and a stripe in
    one of the first two. Where those disagree, the bin's departure from its neighbours is the median of all.

    Args:
        coverages: Of each library.
        onward: Libraries × bins: the contacts with later bins.
    """
    total, far = (np.array([getattr(each, part) for each in coverages]) for part in ("total", "far"))
    factors, valid = np.ones(total.shape), total.any(axis=0)
    parts = [each[:, valid].clip(min=0) for each in (total, total - onward, onward, far)]
    logs = np.array([log_ratios(each) for each in parts])
    overall, *three = logs - scipy.ndimage.median_filter(logs, (1, 1, SMOOTHING_BINS), mode="nearest")
    noise = np.sqrt(1 / (parts[1] + 1) + 1 / (parts[2] + 1))
    is_stripe = abs(three[0] - three[1]) > USUAL_SDS * noise
    factors[:, valid] = np.exp((np.median(three, axis=0) - overall) * is_stripe)
    return factors


@dataclass(frozen=True)
class _Cells:
    """The first three are libraries × cells."""

    observed: Floats
    biases: Floats  # the product of its two sides'
    background: Floats  # the most that it can be
    distance: Ints  # its class
    stretch: Ints  # that of one copy number which holds both sides, from 1; or 0
    spans_gap: Bools  # a library lacks DNA between its sides, so it says nothing of the decay

    def expected(self, background_share: float) -> Floats:
        """Scales each library's weights until it has its due at each distance and in each stretch."""
        pool, background = self.observed.sum(axis=0), self.background * np.float32(background_share)
        signal = np.maximum(pool - background.sum(axis=0), LEAST_SIGNAL * pool)
        weights = self.biases * (self.observed.sum(axis=1) / max(pool.sum(), 1))[:, None]
        # Beyond counting, a cell with many contacts is no surer than others.
        votes = ~self.spans_gap / (1 + USUAL_SHARE**2 * pool / len(weights))
        factors = [self.distance, self.stretch] if self.stretch.any() else [self.distance]

        def per_weight() -> Floats:
            return signal / weights.sum(axis=0).clip(min=1e-30)

        for round_, classes in product(range(ROUNDS if votes.any() else 0), factors):
            scale, voted = per_weight(), np.bincount(classes, votes) > 0
            for counts, weight, floor in zip(self.observed, weights, background, strict=True):
                due = weight * scale
                found = (usual(counts, due + floor) if round_ > 1 else counts) - floor
                sums = [np.bincount(classes, each * votes).clip(min=0) + 1 for each in (found, due)]
                ratios = np.interp(np.arange(len(voted)), np.flatnonzero(voted), np.divide(*sums)[voted])
                weight *= ratios.astype(np.float32)[classes]
        return weights * per_weight() + background

    def decay(self, expected: Floats, classes: int) -> Floats:
        """Libraries × classes of distance: what is expected, over what the biases alone would give."""
        pool, decay = self.observed.sum(axis=0), np.ones((len(expected), classes))
        for own, due, biases in zip(decay, expected, self.biases, strict=True):
            found, plain = (
                np.bincount(self.distance, each * ~self.spans_gap) for each in (due, pool * biases)
            )
            if len(known := np.flatnonzero(plain)):
                own[:] = np.interp(np.arange(classes), known, found[known] / plain[known])
        return decay


def _background_share(cells: _Cells) -> float:
    """The share of the backgrounds' bounds that fits the coarsest cells best.

    A slower decay raises the bound as random ligation does, but it does not flatten the pattern.
    """
    if not cells.background.any():
        return 0
    far = _Cells(*(each[..., -FAR_CELLS:] for each in vars(cells).values()))
    noise = 1 + USUAL_SHARE**2 * far.observed.mean(axis=0)

    def misfit(share: float) -> float:
        return float(np.log1p((np.sqrt(far.observed) - np.sqrt(far.expected(share))) ** 2 / noise).sum())

    return min(BACKGROUND_SHARES, key=misfit)
