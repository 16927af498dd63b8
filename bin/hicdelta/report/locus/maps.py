"""Contact maps made comparable, pooled into pixels, and ready to be drawn. scripts/tiles.js does the same."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from hicdelta.arrays import Floats, Ints
from hicdelta.contacts import offsets
from hicdelta.contacts.expected import mean_by_distance
from hicdelta.contacts.matrix import Contacts, band, coarsen, partners, rows_of, with_values, within_distances
from hicdelta.differential.pictures import on_surroundings
from hicdelta.io.maps import ContactMap

PRIOR_CONTACTS = 8  # added to both sides of a ratio, which draws one of few contacts towards 1
SCALING_DIAGONALS = 50  # maps are brought to equal depth over these
STAND_IN_COVERAGE = 5000  # normalised values are scaled to this, as if they were the counts of a usual map
RATIO_LIMIT = 1.0  # log2
DEPTH_SHARE = 0.37  # of a view's length: a TAD that fills its middle third just fits


@dataclass(frozen=True)
class Pixels:
    """One chromosome's balanced map, on the scale of its counts, in pixels of `step` bp."""

    step: int
    sums: sparse.csr_array  # upper triangle
    unmasked: Floats  # the share of each pixel's bins
    coverage: float  # an average bin's near contacts, which stand for the map's depth

    def pooled(self, factor: int) -> "Pixels":
        unmasked = np.add.reduceat(self.unmasked, np.arange(0, len(self.unmasked), factor)) / factor
        return Pixels(self.step * factor, coarsen(self.sums, factor), unmasked, self.coverage)

    def expected(self, depth: int) -> Floats:
        """The mean pixel on each of the first `depth` diagonals, over the whole chromosome."""
        near = within_distances(self.sums, 0, depth)
        totals = np.bincount(near.indices - rows_of(near), near.data, depth)
        return mean_by_distance(totals, self.unmasked @ partners(self.unmasked, depth, 0))

    def band(self, first: int, stop: int, depth: int) -> Floats:
        """[row, d] is pixel (first + row, first + row + d). NaN where masked or past the chromosome's end."""
        sums = band(self.sums[first:stop, first : stop + depth], depth)
        unmasked = self.unmasked[first : stop + depth]
        areas = (unmasked[:, None] * partners(unmasked, depth, 0))[: len(sums)]
        return np.divide(sums, areas, out=np.full(sums.shape, np.nan), where=areas > 0)


def comparable(maps: Sequence[ContactMap], chrom: str, resolution: int) -> Iterator[Pixels]:
    """Each map in turn, with its bins weighted so that a change shows whole."""
    read = offsets.comparable([each.read(chrom, resolution) for each in maps])
    for contact_map, contacts in zip(maps, read, strict=True):
        yield weighted(contacts, contact_map.holds_counts)


def weighted(contacts: Contacts, holds_counts: bool = True) -> Pixels:
    counts, weights = contacts.counts, np.nan_to_num(contacts.weights).astype(np.float32)
    sums = with_values(
        counts, counts.data.astype(np.float32) * weights[rows_of(counts)] * weights[counts.indices]
    )
    unmasked = contacts.valid.astype(float)
    coverage = float(Pixels(contacts.resolution, sums, unmasked, 0).expected(SCALING_DIAGONALS)[1:].sum())
    if holds_counts or not coverage:
        return Pixels(contacts.resolution, sums, unmasked, coverage)
    return Pixels(contacts.resolution, sums * (STAND_IN_COVERAGE / coverage), unmasked, STAND_IN_COVERAGE)


@dataclass(frozen=True)
class Cut:
    """The part of a map that a figure shows."""

    values: Floats  # as `Pixels.band` gives them
    expected: Floats
    coverage: float


def at_equal_depth(cuts: Sequence[Cut]) -> list[Cut]:
    """Each map at the depth of the shallowest."""
    least = min((each.coverage for each in cuts if each.coverage), default=1)
    scales = [least / (each.coverage or 1) for each in cuts]
    return [
        Cut(each.values * scale, each.expected * scale, least)
        for each, scale in zip(cuts, scales, strict=True)
    ]


def matched(reference: Cut, target: Cut, tad: tuple[int, int] | None = None) -> Floats:
    """The target's band with the reference's distance decay.

    With a TAD's first row and the one after its last, the contacts across its ends match the reference's too.
    What then differs inside it is its change of strength, as the test measures that.
    """
    factors = np.ones(len(target.expected))
    np.divide(
        reference.expected, target.expected, out=factors, where=reference.expected * target.expected > 0
    )
    values = target.values * factors
    if tad is None:
        return values
    square = on_surroundings(as_square(reference.values), as_square(values), *tad)
    return np.take_along_axis(square[: len(values)], _columns(values), axis=1)


def log_ratio(reference: Floats, target: Floats) -> Floats:
    """Of two matched bands."""
    return np.log2((target + PRIOR_CONTACTS) / (reference + PRIOR_CONTACTS))


def colour_range(bands: Sequence[Floats]) -> tuple[float, float]:
    """The contacts at the two ends of the maps' one scale."""
    shown = np.concatenate([values[:, 1:].ravel() for values in bands])
    shown = shown[shown > 0]
    low, high = np.percentile(shown, [2, 99.5]) if len(shown) else (1, 10)
    return float(low), float(max(high, low * 10**0.5))


def as_square(values: Floats) -> Floats:
    """The symmetric square that holds a whole band, with NaN outside it."""
    upper = np.full((sum(values.shape),) * 2, np.nan)
    np.put_along_axis(upper[: len(values)], _columns(values), values, axis=1)
    return np.fmax(upper, upper.T)


def _columns(values: Floats) -> Ints:
    return np.add.outer(*map(np.arange, values.shape))
