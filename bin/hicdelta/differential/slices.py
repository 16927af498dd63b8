"""Scores that compare some pixels with those beside them on the same diagonals.

A slice is a run of pixels along one diagonal, and its flanks are the runs before and after it. A score sums
one slice for each distance. Slices and flanks have the same distances, so no decay can move a score.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hicdelta.arrays import Floats, Ints
from hicdelta.contacts.offsets import LibraryBands, Offsets
from hicdelta.contacts.scaled import Readings, ScaledBand

HALF_A_CONTACT = 0.5  # keeps the logarithm of no contacts finite
LEAST_EXPECTED = 1  # contacts on each side, for a library to have a score
LEAST_POOLED = 20  # contacts on the poorer side, for any library to have one


@dataclass(frozen=True)
class Slices:
    """The slices of several scores. One with edges (a, b, c, d) holds the band's rows from b up to c.

    Its flanks hold the rows from a up to b, and from c up to d.
    """

    count: int  # of scores
    score: Ints  # the score that each slice belongs to
    distance: Ints  # its diagonal
    edges: Ints  # 4 × slices


def score_distances(first: Ints | int, stop: Ints) -> tuple[Ints, Ints]:
    """Lists the slices of scores, where score k has one at each distance from first[k] up to stop[k].

    Returns:
        Each slice's score, and its distance in bins. With first 1 and stop [3, 2]: [0, 0, 1] and [1, 2, 1].
    """
    lengths = np.maximum(stop - first, 0)
    score = np.repeat(np.arange(len(lengths)), lengths)
    return score, np.arange(len(score)) + (first - np.cumsum(lengths) + lengths)[score]


def across(spans: Ints, places: Ints, width: int) -> Slices:
    """A score for each span: the pixels inside it that cross a place, flanked by those that do not.

    Args:
        spans: Scores × (first, stop), in bins.
        places: For each span, the first bin after the place.
        width: The number of diagonals to use.
    """
    longer_side = np.maximum(places - spans[:, 0], spans[:, 1] - places) * (spans[:, 1] > spans[:, 0])
    score, distance = score_distances(1, np.minimum(longer_side, width))
    (first, stop), place = spans[score].T, places[score]
    edges = [first, np.maximum(first, place - distance), np.minimum(place, stop - distance), stop - distance]
    return Slices(len(spans), score, distance, np.array(edges))


def joined(parts: Sequence[Slices]) -> Slices:
    """The scores of each part, one part after the other."""
    firsts = np.cumsum([0, *(part.count for part in parts)])
    return Slices(
        int(firsts[-1]),
        np.concatenate([part.score + first for part, first in zip(parts, firsts, strict=False)]),
        np.concatenate([part.distance for part in parts]),
        np.hstack([part.edges for part in parts]),
    )


def score_slices(slices: Slices, offsets: Offsets) -> tuple[Floats, Floats]:
    """Each score in each library: log2 of the contacts in its slices over those in their flanks.

    It is the pool's own score, pixel for pixel, plus the library's departure from the pool.

    Returns:
        The scores and their counting variances, both scores × libraries. NaN where contacts are too few.
    """
    sums = _Sums(slices, offsets.pool)
    pooled, _ = sums.log_ratio(offsets.unfolded)
    pooled[sums.pooled_contacts < LEAST_POOLED] = np.nan
    if offsets.across_steps is not None:
        # Where a step takes most of a side, the rest is only there as the step is placed a few bins off.
        pooled[(sums.plain(offsets.across_steps) > sums.plain(offsets.pool)).any(axis=0)] = np.nan
    found = [sums.log_ratio(offsets.library(index)) for index in range(len(offsets.coverages))]
    scores, variances = np.transpose(found, (1, 2, 0))
    scores += pooled[:, None]
    return scores, np.where(np.isfinite(scores), variances, np.nan)


class _Sums:
    """Sums bands over slices and flanks, weighted so that both have the same mix of distances."""

    def __init__(self, slices: Slices, pool: Floats) -> None:
        self._slices = slices
        self._readings = Readings(slices.edges, slices.distance, len(pool))
        whole = ScaledBand.of(pool)
        a, b, c, d = whole.unscaled_sums(self._readings).T
        contacts = np.array([(b - a) + (d - c), c - b])  # of the flanks, and of the slices
        # Mantel and Haenszel's weights: a distance counts for as much as its poorer side allows.
        self._weights = contacts / np.maximum(contacts.sum(axis=0), 1e-9)
        self._squares = self._weights**2
        counted, weighted, squared = self._sums(
            whole, (self._weights > 0) * 1.0, self._weights, self._squares
        )
        self.pooled_contacts = counted.min(axis=0)
        self._one_contact = squared / np.maximum(weighted, 1e-9)

    def log_ratio(self, library: LibraryBands) -> tuple[Floats, Floats]:
        """log2 of observed over expected in the slices, less that in the flanks; and its variance."""
        observed, noise = self._sums(library.counts, self._weights, self._squares)
        if library.background is not None:
            observed = (observed - self._sums(library.background, self._weights)[0]).clip(min=0)
        (expected,) = self._sums(library.expected, self._weights)

        is_known = ((expected > LEAST_EXPECTED * self._one_contact) & (self._one_contact > 0)).all(axis=0)
        contact = np.where(is_known, self._one_contact, np.nan)
        observed, expected = observed + HALF_A_CONTACT * contact, expected + HALF_A_CONTACT * contact
        inside, beside = np.log2(observed / expected)
        variances = (noise + HALF_A_CONTACT * contact**2) / (observed * np.log(2)) ** 2
        return inside - beside, variances.sum(axis=0)

    def plain(self, band: Floats) -> Floats:
        """2 × scores: the unweighted sums of the slices, and of the flanks."""
        return self._sums(ScaledBand.of(band), np.ones_like(self._weights))[0]

    def _sums(self, band: ScaledBand, *weightings: Floats) -> list[Floats]:
        """For each weighting of the slices and their flanks (2 × slices), their sums as 2 × scores."""
        from hicdelta.differential.slice_kernels import weighted_sums

        running, slices = band.unscaled_sums(self._readings), self._slices
        return [
            weighted_sums(running, band.by_distance, slices.distance, weights, slices.score, slices.count)
            for weights in weightings
        ]
