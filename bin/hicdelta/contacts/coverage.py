"""What one library's contacts add up to, for each bin and at each distance. Offsets start from these sums."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import scipy
from scipy import sparse

from hicdelta.arrays import Floats, Ints

BEYOND_TADS = 1_500_000  # half the longest TAD: few contacts inside TADs are longer
BEYOND_FOLDING = 10_000_000  # further apart, contacts are few enough to show the floor of random ligation
DISTANCE_CLASSES = 10


@dataclass(frozen=True)
class Coverage:
    """One library on one chromosome. `own`, `near` and `far` hold each bin's contacts."""

    own: Floats  # within the bin
    near: Floats  # with other bins, up to the reach of TADs
    far: Floats  # beyond that
    by_distance: Floats  # the contacts on each diagonal
    floor: float  # a pixel's random contacts are at most floor · total[i] · total[j]; NaN if unknown
    reach: int  # the bins between the ends of the longest near contact

    @property
    def total(self) -> Floats:
        """Each bin's contacts with other bins."""
        return self.near + self.far

    @property
    def background(self) -> float:
        """The share of the contacts between bins that the floor accounts for."""
        total = self.total
        return self.floor * (total.sum() ** 2 - total @ total) / max(total.sum(), 1e-300)

    def without(self, floor: float) -> "Coverage":
        """What is left of each bin's contacts when a `floor` of random ligation is taken away."""
        if not floor:
            return self
        total, window = self.total, 2 * self.reach + 1
        around = scipy.ndimage.uniform_filter1d(total, window, mode="constant") * window
        return replace(
            self,
            own=(self.own - floor * total**2 / 2).clip(min=0),
            near=(self.near - floor * total * (around - total)).clip(min=0),
            far=(self.far - floor * total * (total.sum() - around)).clip(min=0),
        )


def coverage(counts: sparse.csr_array, resolution: int) -> Coverage:
    """A chromosome's contacts by bin and by distance, from its upper triangle. `resolution` is in bp."""
    from hicdelta.contacts.pixel_kernels import bin_sums

    return coverage_from(bin_sums(*plain_arrays(counts), reach_of(counts.shape[0], resolution)), resolution)


def reach_of(n_bins: int, resolution: int) -> int:
    """`Coverage.reach` on a chromosome of so many bins of `resolution` bp."""
    return max(min(BEYOND_TADS // resolution, n_bins // 4), 2)


def coverage_from(sums: Floats, resolution: int) -> Coverage:
    """From `own`, `near`, `far` and `by_distance` as the rows of `sums`, 4 × bins."""
    own, near, far, by_distance = sums
    floor = _floor(near + far, by_distance, resolution)
    return Coverage(own, near, far, by_distance, floor, reach_of(len(own), resolution))


def in_contacts(sums: Coverage, counts: sparse.csr_array) -> Coverage:
    """The sums in units of one contact, which is far less than 1 in a map that is normalised to sum to 1."""
    contact = counts.data.min(initial=1, where=counts.data > 0)
    own, near, far, by_distance = (
        each / contact for each in (sums.own, sums.near, sums.far, sums.by_distance)
    )
    return Coverage(own, near, far, by_distance, sums.floor * contact, sums.reach)


def excess_shares(shares: Floats) -> Floats:
    """The share of its contacts that each library must lose to have as little background as the cleanest."""
    least = float(np.nanmin(shares, initial=1))
    return (shares - least) / max(1 - least, 1e-9)


def excess_floors(coverages: Sequence[Coverage]) -> Floats:
    """The part of each library's floor that goes beyond the cleanest library's share of background."""
    shares, floors = np.transpose([(each.background, each.floor) for each in coverages])
    return np.divide(floors * excess_shares(shares), shares, out=np.zeros(len(shares)), where=shares > 0)


def equally_clean(coverages: Sequence[Coverage]) -> list[Coverage]:
    """Each library's sums without the background that it has beyond the cleanest library's.

    Random ligation follows a bin's near contacts, so it would carry their changes into the far ones.
    """
    return [each.without(floor) for each, floor in zip(coverages, excess_floors(coverages), strict=True)]


def plain_arrays(counts: sparse.csr_array) -> tuple[Ints, Ints, np.ndarray]:
    """`indptr`, `indices` and `data`, in the types that compiled loops take. Whole numbers fit a uint16."""
    is_small = counts.dtype.kind != "f" and counts.data.max(initial=0) < 2**16
    indptr, indices = (np.require(each, np.int32, ["C", "W"]) for each in (counts.indptr, counts.indices))
    return indptr, indices, np.require(counts.data, np.int32 if is_small else np.float64, ["C", "W"])


def coverage_products(total: Floats) -> Floats:
    """The sum of total[i] · total[i + d] for each distance d: how random ligation spreads over diagonals."""
    spectrum = scipy.fft.rfft(total.astype(float, copy=False), padded_length(len(total)))
    return products_of(spectrum, len(total))


def padded_length(n_bins: int) -> int:
    """For a Fourier transform that is quick, and in which the chromosome's ends do not meet."""
    return int(scipy.fft.next_fast_len(2 * n_bins, real=True))


def products_of(spectrum: np.ndarray, n_bins: int) -> Floats:
    """`coverage_products`, from the transform at that length."""
    products = scipy.fft.irfft(spectrum.real**2 + spectrum.imag**2, padded_length(n_bins))[:n_bins]
    return np.where(products > 1e-9 * products[0], products, 0)


def _floor(total: Floats, by_distance: Floats, resolution: int) -> float:
    """Random ligation joins bins in proportion to their coverage, at any distance.

    So it cannot exceed the level of the emptiest distances. That need not be the farthest, as ends can meet.
    """
    first = max(BEYOND_FOLDING // resolution, 1)
    products = coverage_products(total)[first:]
    if not products.any():
        return np.nan
    before = np.cumsum(products) - products
    classes = np.minimum(DISTANCE_CLASSES * before // products.sum(), DISTANCE_CLASSES - 1).astype(int)
    contacts, expected = np.bincount(classes, by_distance[first:]), np.bincount(classes, products)
    return float(np.min(contacts[expected > 0] / expected[expected > 0]))
