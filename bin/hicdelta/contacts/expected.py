"""Expected contacts: the mean of a chromosome's pixels at each distance from the diagonal.

Every array here is indexed by distance in bins, from 0. Pixels with no contact count as 0 in the mean, and
pixels of masked bins do not count, as in cooltools' `expected_cis`.
"""

import numpy as np

from hicdelta.arrays import Bools, Floats, Ints
from hicdelta.contacts.matrix import Contacts, rows_of, within_distances

POOLING = 1.03  # distances within 3% can share one mean, since far diagonals hold few contacts


def expected(contacts: Contacts, width: int | None = None, *, pooled: bool = False) -> Floats:
    """The mean balanced value of the first `width` diagonals, or of all. It is 0 where one has no pixel."""
    width = contacts.n_bins if width is None else width
    pools = distance_pools(width) if pooled else None
    return mean_by_distance(balanced_sums(contacts, width), pixels_by_distance(contacts.valid, width), pools)


def band_expected(band: Floats) -> Floats:
    """The same for a band (bins × diagonals) with NaN for masked pixels. It is NaN where all are masked."""
    with np.errstate(invalid="ignore"):
        return np.nansum(band, axis=0) / np.isfinite(band).sum(axis=0).astype(band.dtype)


def mean_by_distance(sums: np.ndarray, pixels: np.ndarray, pools: Ints | None = None) -> Floats:
    """Each diagonal's sum over its number of pixels, or 0 if it has none. Those of one pool share a mean."""
    if pools is not None:
        sums, pixels = np.bincount(pools, sums)[pools], np.bincount(pools, pixels)[pools]
    return np.divide(sums, pixels, out=np.zeros(len(sums)), where=pixels > 0)


def balanced_sums(contacts: Contacts, width: int | None = None) -> Floats:
    """The sum of the balanced values on each of the first `width` diagonals, or on all."""
    width = contacts.n_bins if width is None else width
    counts = contacts.counts if width >= contacts.n_bins else within_distances(contacts.counts, 0, width)
    rows, weights = rows_of(counts), np.nan_to_num(contacts.weights)
    balanced = counts.data * weights[rows] * weights[counts.indices]
    return np.bincount(counts.indices - rows, balanced, width).astype(float)


def pixels_by_distance(valid: Bools, width: int | None = None) -> Floats:
    """The number of pixels between two unmasked bins on each of the first `width` diagonals, or on all."""
    width = len(valid) if width is None else width
    # This is the autocorrelation of the mask. Padding keeps the Fourier transform from wrapping around.
    spectrum = np.fft.rfft(valid, 1 << (len(valid) + max(width, len(valid))).bit_length())
    return np.rint(np.fft.irfft(abs(spectrum) ** 2)[:width])


def distance_pools(width: int) -> Ints:
    """A pool's number for each distance. Near diagonals are alone in theirs."""
    return np.floor(np.log(np.arange(1, width + 1)) / np.log(POOLING)).astype(int)
