"""Multidimensional scaling by majorisation (SMACOF), as in Segal and Fletez-Brant."""

import numpy as np
import scipy
from scipy import sparse
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import pdist, squareform

from hicdelta.arrays import Floats, Ints
from hicdelta.contacts.matrix import window
from hicdelta.structure.geometry import resampled
from hicdelta.structure.libraries import LibraryCounts, merged

USUAL_EXPONENT = 3.0  # contacts fall as the volume that two loci share grows
ROUGH_EXPONENT = 2.0
MAX_ITERATIONS = 300
TOLERANCE = 1e-5
LANDMARKS = 100


def fit_mds(
    libraries: LibraryCounts, exponent: float, *, metric: bool = True, weighted: bool = False
) -> Floats:
    """Points (bins × 3) whose distances best match the balanced counts to the power −1 / `exponent`.

    Pairs with no contact are ignored. Without `metric`, only the order of the distances is matched.
    `weighted` weighs each pair by 1 / distance², so that near pairs count most.
    """
    balance = libraries.weights()
    contacts = squareform(window(libraries.pooled) * np.outer(balance, balance), checks=False)
    seen = contacts > 0
    wanted = np.power(contacts, -1 / exponent, out=np.zeros_like(contacts), where=seen)
    weights = np.divide(1, wanted**2, out=np.zeros_like(wanted), where=seen) if weighted else seen * 1.0
    return smacof(wanted, weights, _classical_scaling(squareform(wanted), 3), metric=metric)


def smacof(wanted: Floats, weights: Floats, points: Floats, *, metric: bool = True) -> Floats:
    """Moves `points` (bins × 3) to minimise Σ weight · (distance − wanted)², over pairs in `pdist`'s order.

    Non-metric scaling keeps only the order of `wanted`; its ties stay tied.
    """
    laplacian = -squareform(weights)
    degrees = -laplacian.sum(axis=1)
    np.fill_diagonal(laplacian, degrees + 1e-9 * degrees.mean())  # singular otherwise, as shifts are free
    factor = scipy.linalg.cho_factor(laplacian, overwrite_a=True)
    if not metric:
        from scipy.optimize import isotonic_regression  # slow to load

        used = np.flatnonzero(weights)
        rank = np.unique(wanted[used], return_inverse=True)[1]
        rank_weights, size = np.bincount(rank, weights[used]), weights @ wanted**2
        wanted = wanted.copy()
    previous = np.inf
    for _ in range(MAX_ITERATIONS):
        distances = pdist(points)
        if not metric:
            means = np.bincount(rank, (weights * distances)[used]) / rank_weights
            wanted[used] = isotonic_regression(means, weights=rank_weights).x[rank]
            wanted *= np.sqrt(size / (weights @ wanted**2))
        stress = weights @ (distances - wanted) ** 2
        if stress >= previous * (1 - TOLERANCE):
            break
        previous = stress
        pulls = squareform(weights * wanted / np.maximum(distances, 1e-12))
        points = scipy.linalg.cho_solve(
            factor, pulls.sum(axis=1)[:, None] * points - pulls @ points, check_finite=False
        )
    return points


def rough_chain(libraries: LibraryCounts, beads: Ints, dimensions: int) -> Floats:
    """A quick first model (beads × dimensions) from which a likelihood fit starts.

    Bin i joins bead beads[i].
    """
    filled, group, sizes = np.unique(beads, return_inverse=True, return_counts=True)
    rates = window(merged(libraries.pooled, group)) / np.outer(sizes, sizes)
    lengths = np.power(rates, -1 / ROUGH_EXPONENT, out=np.zeros_like(rates), where=rates > 0)
    return resampled(_classical_scaling(lengths, dimensions), filled, beads[-1] + 1)


def _classical_scaling(lengths: Floats, dimensions: int) -> Floats:
    """Torgerson's scaling of shortest paths from a few landmarks. A length of 0 is unknown."""
    landmarks = np.unique(np.linspace(0, len(lengths) - 1, LANDMARKS).astype(int))
    paths = shortest_path(sparse.csr_array(lengths), method="D", indices=landmarks)
    squares = np.minimum(paths, paths[np.isfinite(paths)].max()) ** 2
    squares -= squares[:, landmarks].mean(axis=1, keepdims=True)
    squares -= squares.mean(axis=0)
    values, vectors = np.linalg.eigh(-squares[:, landmarks] / 2)
    values, vectors = values[::-1][:dimensions], vectors[:, ::-1][:, :dimensions]
    return -squares.T @ vectors / (2 * np.sqrt(np.maximum(values, 1e-6 * values[0])))
