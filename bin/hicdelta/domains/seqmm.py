"""Type-2 SeqMM (Xia, Sequence-based multiscale modeling): spectral clusters of a band of weights.

`weights[i, d]` joins points i and i + d. Column 0 is ignored, so the paper's N_b is the width less one.
A cut k lies between points k − 1 and k.
"""

import warnings
from collections.abc import Callable, Iterable

import numpy as np
import scipy
from scipy import sparse
from scipy.cluster.vq import kmeans2, vq
from scipy.sparse.linalg import LinearOperator, eigsh

from hicdelta.arrays import Floats, Ints
from hicdelta.contacts.matrix import Contacts, band

ASSUMED_TAD_SIZE = 2_000_000
FAINT_QUANTILE = 0.1
KMEANS_STARTS = 5
KMEANS_ROUNDS = 20
SHIFT = 1e-8  # of the mean degree: makes the Laplacian invertible and leaves its eigenvectors alone


def log_band(contacts: Contacts, n_b: int) -> Floats:
    """log(1 + balanced counts) on diagonals 0 to `n_b`, as a band of the unmasked bins alone.

    Normalised values have an arbitrary scale, so a faint pixel of theirs stands for one contact.
    """
    values = contacts.counts.data
    is_normalised = values.dtype.kind == "f" and values.any()
    one_contact = np.quantile(values[values > 0], FAINT_QUANTILE) if is_normalised else 1
    return np.log1p(unmasked_band(contacts, n_b) / one_contact)


def unmasked_band(contacts: Contacts, n_b: int) -> Floats:
    """The balanced values on diagonals 0 to `n_b`, as a band of the unmasked bins alone."""
    kept = np.flatnonzero(contacts.valid)
    scale = sparse.diags_array(contacts.weights[kept])
    balanced = (scale @ contacts.counts[kept][:, kept] @ scale).tocsr()
    return band(balanced, min(n_b, len(kept)) + 1)


def cluster_count(contacts: Contacts) -> int:
    """The paper's guess, N_c: one TAD for each 2 Mb that has data."""
    return max(round(contacts.valid.sum() * contacts.resolution / ASSUMED_TAD_SIZE), 1)


def degrees(weights: Floats) -> Floats:
    """The sum of each point's weights."""
    total = weights[:, 1:].sum(axis=1)
    for distance in range(1, min(weights.shape)):
        total[distance:] += weights[:-distance, distance]
    return total


def laplacian_eigenvectors(weights: Floats, count: int, mass: Floats | None = None) -> tuple[Floats, Floats]:
    """The `count` lowest eigenvalues of the weights' graph Laplacian L, and their vectors (points × count).

    With a `mass` for each point, it solves L v = λ · mass · v. The values are in rising order.
    """
    n = len(weights)
    root = np.ones(n) if mass is None else np.sqrt(mass)
    lower = -weights[:, :n].T  # LAPACK's layout of a symmetric band
    lower[0] = degrees(weights)
    for distance, diagonal in enumerate(lower):
        diagonal[: n - distance] /= root[distance:] * root[: n - distance]
    if n <= 4 * count + 20:  # too small for Lanczos
        values, vectors = scipy.linalg.eig_banded(lower, lower=True, select="i", select_range=(0, count - 1))
        return values, vectors / root[:, None]
    shift = SHIFT * (lower[0].mean() or 1)
    lower[0] += shift
    factor = scipy.linalg.cholesky_banded(lower, overwrite_ab=True, lower=True), True
    inverse = LinearOperator(
        (n, n), lambda x: scipy.linalg.cho_solve_banded(factor, x, check_finite=False), dtype=float
    )
    inverted, vectors = eigsh(inverse, count, v0=np.cos(np.arange(n)), tol=1e-10)
    return 1 / inverted[::-1] - shift, vectors[:, ::-1] / root[:, None]


def spectral_clusters(weights: Floats, n_clusters: int, rng: np.random.Generator) -> Ints:
    """A label for each point: the best of several k-means of the Laplacian's first eigenvectors."""
    n_clusters = min(n_clusters, len(weights))
    if n_clusters < 2:
        return np.zeros(len(weights), int)
    points = np.ascontiguousarray(laplacian_eigenvectors(weights, n_clusters)[1])
    fits = [vq(points, _centres(points, n_clusters, rng)) for _ in range(KMEANS_STARTS)]
    return min(fits, key=lambda fit: np.square(fit[1]).sum())[0]


def _centres(points: Floats, count: int, rng: np.random.Generator) -> Floats:
    # k-means++ with running distances: SciPy's own recomputes them all for each centre.
    chosen, nearest = [int(rng.integers(len(points)))], np.full(len(points), np.inf)
    for _ in range(count - 1):
        nearest = np.minimum(nearest, np.square(points - points[chosen[-1]]).sum(axis=1))
        chosen.append(rng.choice(len(points), p=nearest / nearest.sum()))
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # an empty cluster is one TAD fewer
        return kmeans2(points, points[chosen], KMEANS_ROUNDS, minit="matrix")[0]


def label_cuts(labels: Ints) -> Ints:
    """The cuts at which the cluster's label changes, which divide the points into contiguous domains."""
    return np.flatnonzero(np.diff(labels)) + 1


def band_sweep(weights: Floats, widths: Iterable[int], cuts_of: Callable[[Floats], Ints]) -> dict[int, Ints]:
    """A method's cuts at each band width N_b."""
    return {n_b: cuts_of(weights[:, : n_b + 1]) for n_b in widths}


def summation(weights: Floats) -> Floats:
    """The TAD summation function at cuts 0 to n: the weights on the line that crosses the diagonal there.

    That line passes through the pixels of odd distance and between two of each even one, which count half.
    """
    n = len(weights)
    total = np.zeros(n + 1)
    for distance in range(1, min(weights.shape)):
        for offset in ((distance + 1) // 2, distance // 2 + 1):
            total[offset : offset + n - distance] += weights[: n - distance, distance] / 2
    return total


def summation_minima(weights: Floats) -> Ints:
    """The cuts at which the `summation` function has a local minimum: the paper's sign of a boundary."""
    slope = np.diff(summation(weights))
    return np.flatnonzero((slope[:-1] < 0) & (slope[1:] >= 0)) + 1
