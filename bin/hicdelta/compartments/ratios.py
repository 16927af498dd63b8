"""Observed over expected contacts, kept as sparse as the counts."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from hicdelta.arrays import Bools, Floats, Ints
from hicdelta.contacts.balance import IGNORED_DIAGONALS
from hicdelta.contacts.expected import distance_pools, mean_by_distance, pixels_by_distance
from hicdelta.contacts.matrix import Contacts, rows_of, with_values, within_distances

TAD_REACH = 2_000_000  # less in a small genome


@dataclass(frozen=True)
class Ratios:
    """Each balanced value over the mean at its distance. Pixels of masked bins are 0."""

    upper: sparse.csr_array
    distances: Ints  # of each stored pixel
    expected: Floats  # by distance, on the scale of the counts
    filled: Floats  # by distance, the share of pixels with a contact: the depth, in normalised maps too
    valid: Bools
    resolution: int

    def beyond_tads(self) -> Bools:
        """For each distance, whether it has contacts and is too far for TADs to pass as compartments."""
        nearest = max(min(TAD_REACH / self.resolution, self.valid.sum() / 20), IGNORED_DIAGONALS)
        return (np.arange(len(self.valid)) >= nearest) & (self.expected > 0)

    def per_pixel(self, by_distance: Floats) -> Floats:
        """For each stored pixel, the value that `by_distance` has at the pixel's distance."""
        return by_distance.astype(np.float32).take(self.distances)

    def holding(self, values: np.ndarray) -> sparse.csr_array:
        """The same pixels with other values."""
        return with_values(self.upper, values)


def observed_over_expected(contacts: Contacts, diagonals: int | None = None) -> Ratios:
    """Divides each balanced pixel of a chromosome by the mean at its distance.

    With `diagonals`, the pixels beyond these are left out.
    """
    counts, n = contacts.counts, contacts.n_bins
    if diagonals is not None:
        counts = within_distances(counts, 0, diagonals)
    weights = np.nan_to_num(contacts.weights).astype(np.float32)
    distances = counts.indices.astype(np.intp)  # any other type would be converted at each use
    values = np.repeat(weights, np.diff(counts.indptr))
    values *= weights.take(distances)
    values *= counts.data
    distances -= rows_of(counts)
    pixels, pools = pixels_by_distance(contacts.valid), distance_pools(n)
    expected = mean_by_distance(np.bincount(distances, values, n), pixels, pools)
    filled = mean_by_distance(np.bincount(distances, values > 0, n), pixels, pools)
    values *= np.divide(1, expected, out=np.zeros(n), where=expected > 0).astype(np.float32).take(distances)
    upper = with_values(counts, values)
    return Ratios(upper, distances, expected, filled, contacts.valid, contacts.resolution)


def distance_product(by_distance: Floats, vectors: Floats | Bools) -> Floats:
    """T · vectors (bins, or bins × k), where T[i, j] is by_distance[|i − j|]. An FFT spares building T."""
    return distance_multiplier(by_distance)(vectors)


def distance_multiplier(by_distance: Floats) -> Callable[[Floats | Bools], Floats]:
    """`distance_product`, for use many times."""
    n = len(by_distance)
    size = 1 << (2 * n).bit_length()
    spectrum = np.fft.rfft(np.concatenate([by_distance, np.zeros(size - 2 * n + 1), by_distance[:0:-1]]))
    return lambda vectors: np.fft.irfft(spectrum * np.fft.rfft(vectors.T, size))[..., :n].T
