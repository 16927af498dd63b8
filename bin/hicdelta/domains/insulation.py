"""The insulation score (Crane et al.): how many contacts pass over each bin."""

import numpy as np

from hicdelta.arrays import Floats
from hicdelta.contacts.balance import IGNORED_DIAGONALS
from hicdelta.domains.near import Near

WINDOW_BINS = 10
WIDEST_WINDOW = 500_000
MIN_WINDOW_BINS = 3
MIN_VALID_SHARE = 0.66


def default_window(resolution: int) -> int:
    """The side of the insulation square, in bins: 10, but at most 500 kb and at least 3."""
    return max(min(WINDOW_BINS, WIDEST_WINDOW // resolution), MIN_WINDOW_BINS)


def insulation(near: Near, window: int) -> Floats:
    """For each bin, log2 of the mean contacts that pass over it, relative to the chromosome's median.

    The mean is over a square of `window` × `window` balanced pixels that touches the diagonal at that bin. It
    is NaN where the bin or a third of the square is masked, and where the square is empty.
    """
    n, weights = len(near.weights), near.weights
    bins = np.arange(n)
    total, seen, pixels = np.zeros(n), np.zeros(n), 0
    for distance in range(IGNORED_DIAGONALS, min(2 * window - 1, n)):
        values, valid = near.balanced[:-distance, distance], weights[:-distance] * weights[distance:] > 0
        back, forward = min(distance, window - 1), min(0, window - 1 - distance) + 1
        first, stop = np.clip(bins - back, 0, len(values)), np.clip(bins + forward, 0, len(values))
        for sums, terms in ((total, values), (seen, valid)):
            running = np.concatenate([[0], np.cumsum(terms, dtype=float)])
            sums += running[stop] - running[first]
        pixels += back + forward
    scored = (weights > 0) & (seen >= MIN_VALID_SHARE * pixels) & (total > 0)
    score = np.full(n, np.nan)
    if scored.any():
        means = total[scored] / seen[scored]
        score[scored] = np.log2(means / np.median(means))
    return score
