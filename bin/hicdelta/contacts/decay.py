"""A library's distance decay, free of its bins' biases, from its sums alone.

The model is that pixel (i, j) expects b[i] · b[j] · f[j − i] contacts. Its Poisson fit needs only each bin's
total and each diagonal's total, so it takes neither the pixels nor a balancing.
"""

import numpy as np
import scipy

from hicdelta.arrays import Floats
from hicdelta.contacts.coverage import Coverage, coverage_products, padded_length, products_of

# A bias that neighbouring bins share shows twice in their totals, and one bin's own bias once. With this
# step, both errors shrink threefold in each round.
STEP, ROUNDS = 2 / 3, 6


def exposure(library: Coverage) -> Floats:
    """Σ b[i] · b[i + d] for each distance d in bins, with a mean b of 1 over the bins that have contacts.

    A diagonal's contacts over its exposure are the decay f[d], in contacts a pixel.
    """
    total, n = library.total, len(library.total)
    if not total.any():
        return np.zeros(n)
    size, biases = padded_length(n), total / total.max()
    for _ in range(ROUNDS):
        spectrum = scipy.fft.rfft(biases, size)
        products = products_of(spectrum, n)
        decay = np.divide(library.by_distance, products, out=np.zeros(n), where=products > 0)
        decay[0] = 0
        reach = scipy.fft.irfft(2 * scipy.fft.rfft(decay, size).real * spectrum, size)[:n]
        fitted = biases * reach
        biases = biases * np.divide(total, fitted, out=np.zeros(n), where=fitted > 0) ** STEP
    return coverage_products(biases / biases[total > 0].mean())
