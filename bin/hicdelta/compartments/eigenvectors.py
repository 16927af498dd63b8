"""The leading eigenvectors of observed over expected, minus one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import scipy
from scipy import sparse

from hicdelta.arrays import Floats
from hicdelta.compartments.ratios import Ratios, distance_multiplier, distance_product
from hicdelta.contacts.balance import IGNORED_DIAGONALS
from hicdelta.contacts.matrix import symmetric_product
from hicdelta.errors import NotComputable

COMPONENTS = 3
MIN_BINS = 12
CLIPPED_SHARE = 0.001  # of pixels, so that a few outliers cannot make an eigenvector of their own
WELL_FILLED = 0.2  # share of pixels with a contact; emptier distances are mostly noise, and count less
# Noise alone gives eigenvalues up to twice the norm of a row. At 2.2, 60% of a vector's variance is signal.
MIN_SIGNAL = 2.2
DENSE_FROM = 1 / 8  # of the square filled, which then takes at most four times the memory
LEAST_CONTRAST = 0.001  # in a smoothed map, even rounding errors stand out of the noise


@dataclass(frozen=True)
class Components:
    """The eigenvalues and eigenvectors (bins × components) of one chromosome that stand out of the noise."""

    values: Floats  # falling
    vectors: Floats  # unit columns, 0 at masked bins
    noise_shares: Floats  # of each vector's variance


def leading_components(ratios: Ratios) -> Components:
    """Those of the first three eigenvectors whose eigenvalues counting noise could not give.

    The matrix is observed over expected, minus one, as in Imakaev et al. Distances at which most pixels are
    empty count less. Raises NotComputable if no component stands out.
    """
    valid, n = ratios.valid, len(ratios.valid)
    if valid.sum() < MIN_BINS:
        raise NotComputable(f"fewer than {MIN_BINS} bins with enough contacts")
    trust = np.minimum(ratios.filled / WELL_FILLED, 1)
    trust[:IGNORED_DIAGONALS] = 0
    pixel_trust = ratios.per_pixel(trust)
    upper = ratios.holding(_clipped(ratios.upper.data * pixel_trust, int(valid.sum())))
    if not upper.data.any():
        raise NotComputable("no contacts away from the diagonal")

    observed, expected = _multiplier(upper), distance_multiplier(trust)

    def product(vector: Floats) -> Floats:
        vector = vector * valid
        return (observed(vector) - expected(vector)) * valid

    start = np.random.default_rng(0).normal(size=n) * valid
    operator = sparse.linalg.LinearOperator((n, n), product, dtype=float)
    values, vectors = sparse.linalg.eigsh(operator, COMPONENTS, which="LA", v0=start, ncv=MIN_BINS, tol=1e-3)
    values, vectors = values[::-1], vectors[:, ::-1]

    squares = ratios.holding(upper.data * (upper.data - 2 * pixel_trust))
    row_squares = symmetric_product(squares, valid, is_repeated=False) + distance_product(trust**2, valid)
    noise = np.sqrt(np.maximum(row_squares @ vectors**2 - values**2 * (vectors**4).sum(axis=0), 0))
    # In a small matrix, noise strays further past that edge.
    clear = values > noise * max(MIN_SIGNAL, 2 + 5 * valid.sum() ** (-2 / 3))
    clear &= values > LEAST_CONTRAST * valid.sum()
    if not clear.any():
        raise NotComputable("no pattern stands out of the noise at this bin size")
    is_rabl = clear & [_is_rabl(vector, product) for vector in vectors.T]
    # The band gives a whole series of patterns, and the weaker ones are harder to recognise.
    clear &= ~is_rabl & (values > values[is_rabl].max(initial=0) / 2)
    if not clear.any():
        raise NotComputable("the only pattern is that of two arms that lie side by side")
    # A pattern of size θ in noise of norm σ has eigenvalue θ + σ²/θ, and σ²/θ² of its vector is noise.
    sizes = (values[clear] + np.sqrt(values[clear] ** 2 - 4 * noise[clear] ** 2)) / 2
    return Components(values[clear], vectors[:, clear], (noise[clear] / sizes) ** 2)


def _is_rabl(vector: Floats, product: Callable[[Floats], Floats]) -> bool:
    """Whether an eigenvector comes from a band across the diagonal, as when a chromosome folds in two.

    Such a band joins each bin to its mirror image. So it favours any pattern that is the same on both arms,
    and opposes that pattern with one arm negated just as much. Compartments do not oppose the second at all.
    """
    mirror = np.fft.irfft(np.fft.rfft(vector, 2 * len(vector)) ** 2).argmax() / 2
    negated = vector * np.sign(np.arange(len(vector)) - mirror)
    return bool(negated @ product(negated) < -(vector @ product(vector)) / 2)


def _multiplier(upper: sparse.csr_array) -> Callable[[Floats], Floats]:
    """`symmetric_product`, for use many times. A well-filled matrix is several times as quick when dense."""
    if upper.nnz < DENSE_FROM * upper.shape[0] ** 2:
        return partial(symmetric_product, upper)
    return partial(scipy.linalg.blas.ssymv, 1.0, upper.toarray().T, lower=True)


def _clipped(values: Floats, bins: int) -> Floats:
    """Clips in place. The share counts empty pixels too."""
    below = len(values) - 1 - int(CLIPPED_SHARE * bins**2 / 2)
    if below < len(values) // 2:
        return values
    return np.minimum(values, np.partition(values, below)[below], out=values)
