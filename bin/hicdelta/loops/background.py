"""What a map would hold near its diagonal without any structure."""

from dataclasses import dataclass

import numpy as np
from scipy import fft, sparse

from hicdelta.arrays import Floats
from hicdelta.contacts.balance import IGNORED_DIAGONALS
from hicdelta.contacts.matrix import rows_of, with_values, within_distances

LEAST_COVERAGE = 0.1  # of the median bin's; below it a bin is mostly unmappable
MAX_ROUNDS = 50
TOLERANCE = 1e-3


@dataclass(frozen=True)
class Band:
    """A chromosome's near contacts. Pixel (i, j) is expected to hold bias[i] · bias[j] · decay[j − i]."""

    counts: sparse.csr_array  # without masked bins and the first two diagonals
    bias: Floats  # 0 for a masked bin
    decay: Floats  # 0 on the first two diagonals

    def expected(self, rows: np.ndarray, columns: np.ndarray) -> Floats:
        """For pixels in any two shapes that broadcast. 0 outside the band or the chromosome."""
        bias, decay = np.pad(self.bias, 1), np.pad(self.decay, 1)
        product = bias.take(rows + 1, mode="clip") * bias.take(columns + 1, mode="clip")
        return product * decay.take(columns - rows + 1, mode="clip")


def fitted_band(counts: sparse.csr_array, width: int) -> Band:
    """The Poisson maximum-likelihood biases and decay of the first `width` diagonals.

    They match the total of each bin and of each diagonal. Unlike balancing, this knows that a bin beside a
    gap has fewer partners, and each round is two convolutions, whatever the number of contacts.
    """
    n = counts.shape[0]
    near = within_distances(counts, IGNORED_DIAGONALS, width)
    coverage = near.sum(axis=0) + near.sum(axis=1)
    if not coverage.any():
        return Band(near, np.zeros(n), np.zeros(width))
    valid = coverage > LEAST_COVERAGE * np.median(coverage[coverage > 0])
    rows = rows_of(near)
    near = with_values(near, near.data * (valid[rows] & valid[near.indices]))
    coverage = (near.sum(axis=0) + near.sum(axis=1)).astype(float)
    by_distance = np.bincount(near.indices - rows, near.data, width)

    length = fft.next_fast_len(n + 2 * width, real=True)
    bias = (coverage > 0).astype(float)
    for _ in range(MAX_ROUNDS):
        spectrum = fft.rfft(bias, length)
        pairs = fft.irfft(abs(spectrum) ** 2, length)[:width]
        decay = np.divide(by_distance, pairs, out=np.zeros(width), where=by_distance > 0)
        both_ways = 2 * fft.rfft(decay, length).real
        fitted = bias * fft.irfft(spectrum * both_ways, length)[:n]
        ratio = np.divide(coverage, fitted, out=np.ones(n), where=coverage > 0)
        if abs(ratio - 1).max() < TOLERANCE:
            break
        bias = bias * np.sqrt(ratio)  # half a step, as both bins of a pixel move
    return Band(near, bias, decay)
