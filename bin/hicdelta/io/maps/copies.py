"""Finds maps that hold the same reads, whatever their formats, bin sizes or scales."""

import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np

from hicdelta.arrays import Floats
from hicdelta.contacts.matrix import band, coarsen
from hicdelta.contacts.overview import NEAR_DIAGONALS
from hicdelta.errors import InputError
from hicdelta.io.maps.base import ContactMap

FEWEST_PIXELS = 30  # with contacts, to compare two maps by
MOST_BINS = 200  # of a chromosome are compared, around its best covered one
# Two libraries differ by at least their counting noise. A map and 80% of its reads differ by a ninth of it.
SAME_READS_BELOW = 0.1


def require_distinct(maps: Sequence[ContactMap], conditions: Sequence[str] | None = None) -> None:
    """Refuses a library that is given twice. Without their `conditions`, the maps are all replicates."""
    labelled = zip(conditions or [""] * len(maps), maps, strict=True)
    finder = CopyFinder()
    for (first_condition, first), (condition, second) in itertools.combinations(labelled, 2):
        if finder.is_copy(first, second, as_replicate=first_condition == condition):
            same = "is given twice" if first.path == second.path else f"is the same map as {first.path}"
            raise InputError(f"{second.path} {same}", "Give each library once: a copy is no replicate")


class CopyFinder:
    """Compares maps in pairs, and remembers the pixels that it read from each."""

    def __init__(self) -> None:
        self._bands: dict[tuple[ContactMap, str, int], Floats] = {}

    def is_copy(self, one: ContactMap, other: ContactMap, *, as_replicate: bool) -> bool:
        """Replicates must be independent. Across conditions only equal maps count as copies.

        So a change may be planted in a copy of a map, and the two compared.
        """
        if one.holds_counts != other.holds_counts:
            return False
        if as_replicate and one.holds_counts:
            for _, first, second in self._pixels(one, other):
                if min(np.count_nonzero(first), np.count_nonzero(second)) >= FEWEST_PIXELS:
                    return share_of_counting_noise(*_around_best_bin(first, second)) < SAME_READS_BELOW
        has_contacts = False
        for chrom, first, second in self._pixels(one, other):
            sums = one.contacts_within(chrom), other.contacts_within(chrom)
            if not math.isclose(*sums, rel_tol=1e-9 if one.holds_counts else 1e-4):
                return False
            if not np.allclose(first, second, rtol=0 if one.holds_counts else 1e-3, atol=0):
                return False
            has_contacts |= bool(first.any())
        return has_contacts

    def _pixels(self, one: ContactMap, other: ContactMap) -> Iterator[tuple[str, Floats, Floats]]:
        """Both maps' bands near the diagonal, for each shared chromosome from the shortest up."""
        size = math.lcm(one.overview_resolution, other.overview_resolution)
        width = NEAR_DIAGONALS // (size // min(one.overview_resolution, other.overview_resolution))
        for chrom in reversed(one.main_chromosomes):
            if width and other.has(chrom) and other.own_name(chrom) in other.main_chromosomes:
                first, second = (self._band(each, chrom, size) for each in (one, other))
                bins = min(len(first), len(second))
                yield chrom, first[:bins, :width], second[:bins, :width]

    def _band(self, contact_map: ContactMap, chrom: str, size: int) -> Floats:
        key = (contact_map, chrom, size)
        if key not in self._bands:
            near = coarsen(contact_map.overview(chrom).near, size // contact_map.overview_resolution)
            self._bands[key] = band(near, NEAR_DIAGONALS)
        return self._bands[key]


def _around_best_bin(first: Floats, second: Floats) -> tuple[Floats, Floats]:
    start = max(int(first[:, 0].argmax()) - MOST_BINS // 2, 0)
    if np.count_nonzero(first[start : start + MOST_BINS]) < FEWEST_PIXELS:
        return first, second
    return first[start : start + MOST_BINS], second[start : start + MOST_BINS]


def share_of_counting_noise(first: Floats, second: Floats) -> float:
    """Pearson's χ² per pixel with contacts: 1 or more for independent counts, and 0 for equal ones."""
    both = first + second
    share = first.sum() / both.sum()
    if not 0 < share < 1:
        return math.inf
    seen = both > 0
    return float(np.mean((first - share * both)[seen] ** 2 / (both[seen] * share * (1 - share))))
