"""Promoter capture and HiChIP: a contact is kept if either of its ends is caught.

    expected[i, j] = bias[i] · bias[j] · decay[j − i] · (catch[i] + catch[j])

The chances of the two ends add up. So two baits meet about twice as often as a bait and another bin do, where
a product of biases would have it be ten or fifty times as often.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy
from scipy import sparse

from hicdelta.arrays import Bools, Floats
from hicdelta.contacts.balance import IGNORED_DIAGONALS
from hicdelta.contacts.matrix import rows_of, symmetric_product, with_values, within_distances
from hicdelta.contacts.spikes import NEIGHBOUR_BINS, level_beside

ROUNDS = 40
# Bins. Nearer partners count alike, or a bin's bias would be little but its contacts with the nearest bait.
EQUAL_WITHIN = 50
NEIGHBOURHOOD = 5  # bins; the SD of the bell over the bins whose biases stand in for a bait's
LEAST_ODDS, WEAK_BAIT_LEVEL = 1.5, 0.001
LEAST_KEPT = 0.25  # a bait that failed in one library must not empty it in all


@dataclass(frozen=True)
class Capture:
    """One library on one chromosome. All arrays but `decay` have a value for each bin."""

    visibility: Floats  # the bias without any capture; for a bait, that of its neighbours. 0 if masked
    caught: Floats  # the chance that this end is caught, where the usual bait has 1
    carried: Floats  # 1, but for baits, which gain less when their partner is a bait too
    decay: Floats  # for each diagonal

    @property
    def bias(self) -> Floats:
        return self.visibility * self.carried

    @property
    def catch(self) -> Floats:
        return self.caught / self.carried


class _Convolver:
    """Sums over pairs of bins, by their distance."""

    def __init__(self, n_bins: int, width: int) -> None:
        self._n, self._width, self._length = n_bins, width, scipy.fft.next_fast_len(n_bins + width, real=True)

    def pairs(self, first: Floats, second: Floats) -> Floats:
        """For each diagonal, the sum of first[i] · second[j] + second[i] · first[j]."""
        one, other = (scipy.fft.rfft(each, self._length) for each in (first, second))
        sums = scipy.fft.irfft(2 * (one * other.conj()).real, self._length)[: self._width]
        return np.where(sums > 1e-9 * np.sqrt((first @ first) * (second @ second)), sums, 0)

    def partners(self, per_bin: Floats, decay: Floats) -> Floats:
        """For each bin i, the sum of per_bin[..., j] · decay[|j − i|]."""
        spectrum = scipy.fft.rfft(per_bin, self._length) * 2 * scipy.fft.rfft(decay, self._length).real
        return scipy.fft.irfft(spectrum, self._length)[..., : self._n].clip(min=0)


def fit_capture(counts: sparse.csr_array, baits: Bools, width: int | None = None) -> Capture:
    """Matches the contacts of each diagonal, of each other bin, and of each bait with the other bins.

    The contacts among the other bins, and those among the baits, are each matched as a whole. A bait is
    measured against its neighbours, so a TAD that holds both does not pass for better capture.

    Args:
        counts: A chromosome's upper triangle, bins × bins.
        baits: For each bin, whether it holds a bait.
        width: The diagonals to use. By default all.
    """
    n, width = len(baits), width or len(baits)
    links, weights = _links(counts, width)
    by_distance = np.bincount(links.indices - rows_of(links), links.data, width).astype(float)
    with_baits, with_others = (symmetric_product(links, side) for side in (baits, ~baits))
    total, sums = with_baits + with_others, _Convolver(n, width)
    baits, others = baits & (total > 0), ~baits & (total > 0)
    if not total.any():
        return Capture(np.zeros(n), np.ones(n), np.ones(n), np.zeros(width))

    visibility, lines = (total > 0).astype(float), np.ones(n)  # lines: a bait's visibility times its catch
    off_bait, among_baits = 0.1, 1.0
    for _ in range(ROUNDS):
        visibility = np.where(baits, _local_mean(visibility, others), visibility)
        bias = visibility * np.where(baits, among_baits, 1)
        pull = np.where(baits, lines, off_bait * visibility)
        decay = _divided(by_distance, sums.pairs(pull, bias))
        partners = sums.partners(np.array([[bias * side, pull * side] for side in (baits, others)]), decay)
        due_baits, due_others = pull * partners[:, 0] + bias * partners[:, 1]
        # Half steps, as both ends of a contact move.
        visibility *= np.where(others, _step(total, due_baits + due_others), 1)
        lines *= _step(with_others, due_others)
        off_bait *= float(_step(with_others[others].sum(), due_others[others].sum()))
        among_baits *= float(_step(with_baits[baits].sum(), due_baits[baits].sum()))

    caught = np.where(baits, _divided(pull, _divided(bias, among_baits)), off_bait)
    usual = float(np.median(caught[baits])) if baits.any() else 1
    carried = np.where(baits, among_baits, 1)
    return Capture(bias / carried, caught / usual, carried, _divided(decay * usual, weights))


def weak_baits(counts: sparse.csr_array, baits: Bools) -> Bools:
    """For each bin outside `baits`, whether it is captured too, though a low bias hides that in its coverage.

    An uncaught bin has most of its contacts with `baits`, whatever its bias. These have far fewer.
    """
    links = _links(counts, len(baits))[0]
    with_baits, with_others = (symmetric_product(links, side) for side in (baits, ~baits))
    odds = (with_others + 0.5) / (with_baits + 0.5)
    usual = level_beside(np.where(baits | (with_baits == 0), np.median(odds), odds), NEIGHBOUR_BINS, 50)
    chance = scipy.special.betainc(with_others, with_baits + 1, LEAST_ODDS * usual / (1 + LEAST_ODDS * usual))
    return ~baits & (with_others > 0) & (chance < WEAK_BAIT_LEVEL)


def with_common_capture(
    counts: sparse.csr_array, own: Capture, libraries: Sequence[Capture]
) -> sparse.csr_array:
    """Drops contacts at random, until each pair has the least chance of capture that any library gives it.

    What is left are Poisson counts of one experiment, which compare as ordinary maps do.

    Args:
        counts: One library's upper triangle of whole counts.
        own: Its fit.
        libraries: The fits of all libraries, its own among them.
    """
    libraries = [each for each in libraries if each.decay.any()]
    if not own.decay.any():
        return counts
    caught, carried = (
        np.array([getattr(each, name) for each in libraries]) for name in ("caught", "carried")
    )
    least = caught.min(axis=0)
    least = np.where(
        (carried != 1).any(axis=0), np.maximum(least, LEAST_KEPT * np.median(caught, axis=0)), least
    )
    rows, columns = rows_of(counts), counts.indices

    def chance(caught: Floats, carried: Floats) -> Floats:
        return caught[rows] * carried[columns] + carried[rows] * caught[columns]

    share = np.minimum(_divided(chance(least, carried.min(axis=0)), chance(own.caught, own.carried)), 1)
    # Seeded by the library itself, so that neither the order of the maps nor their names matter.
    rng = np.random.default_rng([int(counts.data.sum()), counts.nnz])
    return with_values(counts, rng.binomial(counts.data, share).astype(counts.dtype))


def _links(counts: sparse.csr_array, width: int) -> tuple[sparse.csr_array, Floats]:
    """The weighted contacts that a fit uses, and the weight of each of its `width` diagonals."""
    links = within_distances(counts, IGNORED_DIAGONALS, width)
    weights = np.minimum(np.arange(width) / EQUAL_WITHIN, 1)
    return with_values(links, links.data * weights[links.indices - rows_of(links)]), weights


def _local_mean(values: Floats, is_known: Bools) -> Floats:
    """Far from any known bin, it is the mean of all."""
    usual = values[is_known].mean() if is_known.any() else 1
    sums, weights = scipy.ndimage.gaussian_filter1d(np.array([values * is_known, is_known]), NEIGHBOURHOOD)
    return (sums + 1e-3 * usual) / (weights + 1e-3)


def _step(observed: Floats, due: Floats) -> Floats:
    return np.sqrt((observed + 0.5) / (due + 0.5))


def _divided(values: Floats, by: Floats | float) -> Floats:
    return np.where(by > 0, values / np.maximum(by, 1e-300), 0)
