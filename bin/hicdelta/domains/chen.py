"""Recursive Fiedler splitting (Chen, Hero and Rajapakse, Spectral identification of topological domains)."""

import numpy as np

from hicdelta.arrays import Floats, Ints
from hicdelta.contacts.matrix import partners
from hicdelta.domains.seqmm import degrees, label_cuts, laplacian_eigenvectors

FIEDLER_THRESHOLD = 0.8
MIN_POINTS = 3


def chen_cuts(weights: Floats, threshold: float = FIEDLER_THRESHOLD) -> Ints:
    """The cuts between domains, in rising order. `weights` is a band, and cuts are counted as in `seqmm`.

    A piece is cut wherever its Fiedler vector (the second eigenvector of its normalised Laplacian) changes
    sign. That is repeated until each piece's eigenvalue exceeds `threshold`, which means that it is well
    connected. For the first split alone, each diagonal is divided by its mean.
    """
    pairs = np.maximum(len(weights) - np.arange(weights.shape[1]), 1)
    means = weights.sum(axis=0) / pairs
    cuts = list(_split(weights / np.where(means > 0, means, 1), np.inf))
    pieces = list(zip([0, *cuts], [*cuts, len(weights)], strict=True))
    while pieces:
        first, stop = pieces.pop()
        width = min(weights.shape[1], max(stop - first, 1))
        inside = weights[first:stop, :width] * partners(np.ones(stop - first), width, 0) if stop else weights
        if found := list(first + _split(inside, threshold)):
            cuts += found
            pieces += zip([first, *found], [*found, stop], strict=True)
    return np.sort(np.array(cuts, int))


def _split(weights: Floats, threshold: float) -> Ints:
    """By the normalised Laplacian. Pieces under the least size stay with the piece before them."""
    cuts = [0]
    if len(weights) >= 2 * MIN_POINTS and weights[:, 1:].any():
        mass = degrees(weights)
        values, vectors = laplacian_eigenvectors(weights, 2, np.where(mass > 0, mass, mass.mean()))
        if values[1] <= threshold:
            for cut in label_cuts((vectors[:, 1] > 0).astype(int)):
                if cuts[-1] + MIN_POINTS <= cut <= len(weights) - MIN_POINTS:
                    cuts.append(cut)
    return np.array(cuts[1:], int)
