"""How much brighter one map is than another where nothing changed: at each distance, or between chromosomes.

A diagonal's mean will not do. A deletion's new contacts can be most of a diagonal, and matching the means
would draw them pale and all untouched DNA as a loss.
"""

from itertools import pairwise

import numpy as np
from scipy import sparse

from hicdelta.arrays import Bools, Floats, Ints
from hicdelta.contacts.matrix import rows_of, run_of_rows

STRETCHES = 64  # of a chromosome; each has one vote
LEAST_CONTACTS = 50  # for a vote: its ratio then errs by a third or less
CLASSES_PER_DOUBLING = 8  # of the distance
FREE_DIAGONALS = 4  # their levels depend on the protocol, and need not follow each other
MOST_STEP = 2  # no decay departs by this factor from one class to the next


def distance_classes(n_bins: int) -> Ints:
    """The first distance of each class, in bins. Near diagonals are alone in theirs."""
    firsts = 2 ** np.arange(0, np.log2(n_bins), 1 / CLASSES_PER_DOUBLING)
    return np.unique(np.append(0, firsts.astype(int)))


def stretch_sums(sums: sparse.csr_array, valid: Bools) -> Floats:
    """An upper triangle's contacts between `valid` bins, as stretches of them × `distance_classes`."""
    n, bins = len(valid), np.flatnonzero(valid)
    edges = np.append(bins[:: len(bins) // STRETCHES + 1], n)
    classes = distance_classes(n)
    found = np.zeros((len(edges) - 1, len(classes)))
    for own, (first, stop) in zip(found, pairwise(edges), strict=True):
        part = run_of_rows(sums, first, stop)
        rows = rows_of(part) + first
        by_distance = np.bincount(part.indices - rows, part.data * (valid[rows] & valid[part.indices]), n)
        own[:] = np.add.reduceat(by_distance, classes)
    return found


def usual_ratio(reference: Floats, target: Floats, near: float | None = None) -> float:
    """The median of the stretches' ratios. Neighbours with few contacts vote together.

    Args:
        reference: The contacts of each stretch, in order.
        target: The same in the other map.
        near: If given, only ratios within `MOST_STEP` of it vote.

    Returns:
        Target over reference, or NaN without a vote.
    """
    least = min(reference.sum(), target.sum())
    if least < LEAST_CONTACTS:
        return np.nan
    contacts = least * (reference / reference.sum() + target / target.sum()) / 2
    voters = ((np.cumsum(contacts) - contacts) // LEAST_CONTACTS).astype(int)
    before, after = np.bincount(voters, reference), np.bincount(voters, target)
    logs = np.log(after[before * after > 0] / before[before * after > 0])
    if near is not None:
        logs = logs[abs(logs - np.log(near)) < np.log(MOST_STEP)]
    return float(np.exp(np.median(logs))) if len(logs) else np.nan


def by_distance(reference: Floats, target: Floats, n_bins: int) -> Floats:
    """The `usual_ratio` at each distance, followed outwards from the diagonal.

    Decay changes smoothly. So stretches that leap away from the last class's ratio have changed, even where
    they are the majority.

    Args:
        reference: One map's `stretch_sums`.
        target: Another's.
        n_bins: The chromosome's.

    Returns:
        Target over reference, for each distance in bins from 0. All NaN if no class has a vote.
    """
    firsts = distance_classes(n_bins)
    middles, found = (firsts + np.append(firsts[1:], n_bins) - 1) / 2, dict[float, float]()
    for middle, before, after in zip(middles, reference.T, target.T, strict=True):
        last = next(reversed(found.values()), None) if middle >= FREE_DIAGONALS else None
        if np.isfinite(ratio := usual_ratio(before, after, last)):
            found[middle] = ratio
    if not found:
        return np.full(n_bins, np.nan)
    return np.interp(np.arange(n_bins), list(found), list(found.values()))
