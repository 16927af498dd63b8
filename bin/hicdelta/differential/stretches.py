"""Scores that compare some pixels with those beside them on the same diagonals.

Each distance is matched, so no distance decay can move a score.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hicdelta.arrays import Floats, Ints
from hicdelta.contacts.offsets import LibraryBands, Offsets

HALF_A_CONTACT = 0.5  # keeps the logarithm of no contacts finite
LEAST_EXPECTED = 1  # contacts on each side, for a library to have a score
LEAST_POOLED = 20  # contacts on the poorer side, for any library to have one


@dataclass(frozen=True)
class Stretches:
    """Stretches of diagonals. One that has edges (a, b, c, d) holds the rows from b up to c.

    Its flanks hold the rows from a up to b, and from c up to d. A score sums several stretches.
    """

    count: int  # of scores
    score: Ints  # the score that each stretch belongs to
    distance: Ints  # its diagonal
    edges: Ints  # 4 × stretches


def diagonals(first: Ints | int, stop: Ints) -> tuple[Ints, Ints]:
    """Each score's number, repeated for each of its distances from `first` up to `stop`; and those."""
    lengths = np.maximum(stop - first, 0)
    score = np.repeat(np.arange(len(lengths)), lengths)
    return score, np.arange(len(score)) + (first - np.cumsum(lengths) + lengths)[score]


def joined(parts: Sequence[Stretches]) -> Stretches:
    """The scores of each part, one part after the other."""
    firsts = np.cumsum([0, *(part.count for part in parts)])
    return Stretches(
        int(firsts[-1]),
        np.concatenate([part.score + first for part, first in zip(parts, firsts, strict=False)]),
        np.concatenate([part.distance for part in parts]),
        np.hstack([part.edges for part in parts]),
    )


def score_stretches(stretches: Stretches, offsets: Offsets) -> tuple[Floats, Floats]:
    """Scores and their counting variances, as scores × libraries.

    A score is log2 of the contacts of the stretches over those of their flanks, pixel for pixel. It is the
    pool's, plus the library's departure from the pool.
    """
    sums = _Sums(stretches, offsets.pool)
    pooled, _ = sums.log_ratio(offsets.unfolded())
    pooled[sums.pooled_contacts < LEAST_POOLED] = np.nan
    if offsets.across_steps is not None:
        # Where a step takes most of a side, the rest is only there as the step is placed a few bins off.
        pooled[(sums.plain(offsets.across_steps) > sums.plain(offsets.pool)).any(axis=0)] = np.nan
    found = [sums.log_ratio(offsets.library(index)) for index in range(len(offsets.coverages))]
    scores, variances = np.transpose(found, (1, 2, 0))
    scores += pooled[:, None]
    return scores, np.where(np.isfinite(scores), variances, np.nan)


class _Sums:
    """Sums bands over stretches and flanks, weighted so that both have the same mix of distances."""

    def __init__(self, stretches: Stretches, pool: Floats) -> None:
        n_bins, width = pool.shape
        self._stretches = stretches
        self._places = stretches.edges.clip(0, n_bins) * width + stretches.distance
        self._running = np.zeros((n_bins + 1, width))
        contacts = self._both_sides(pool)
        # Mantel and Haenszel's weights: a distance counts for as much as its poorer side allows.
        self._weights = contacts[::-1] / np.maximum(contacts.sum(axis=0), 1e-9)
        self.pooled_contacts = self._by_score(contacts * (self._weights > 0)).min(axis=0)
        weighted, squared = (self._by_score(contacts * self._weights**power) for power in (1, 2))
        self._one_contact = squared / np.maximum(weighted, 1e-9)

    def log_ratio(self, library: LibraryBands) -> tuple[Floats, Floats]:
        """log2 of observed over expected in the stretches, less that in the flanks; and its variance."""
        counts = self._both_sides(library.counts)
        signal = counts if library.background is None else counts - self._both_sides(library.background)
        expected = self._by_score(self._weights * self._both_sides(library.expected))
        observed = self._by_score(self._weights * signal).clip(min=0)
        noise = self._by_score(self._weights**2 * counts)

        is_known = (expected > LEAST_EXPECTED * self._one_contact).all(axis=0)
        contact = np.where(is_known, self._one_contact, np.nan)
        observed, expected = observed + HALF_A_CONTACT * contact, expected + HALF_A_CONTACT * contact
        inside, beside = np.log2(observed / expected)
        variances = (noise + HALF_A_CONTACT * contact**2) / (observed * np.log(2)) ** 2
        return inside - beside, variances.sum(axis=0)

    def plain(self, band: Floats) -> Floats:
        """2 × scores: the unweighted sums of the stretches, and of the flanks."""
        return self._by_score(self._both_sides(band))

    def _both_sides(self, band: Floats) -> Floats:
        """2 × stretches: the sum of each stretch, and of its flanks."""
        np.cumsum(band, axis=0, dtype=float, out=self._running[1:])
        before, inside, after = np.diff(self._running.take(self._places), axis=0)
        return np.stack([inside, before + after])

    def _by_score(self, values: Floats) -> Floats:
        return np.array([np.bincount(self._stretches.score, side, self._stretches.count) for side in values])
