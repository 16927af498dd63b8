"""The part of a chromosome's map that TADs can lie in, cut out once for all that is measured on it."""

from dataclasses import dataclass

import numpy as np

from hicdelta.arrays import Floats
from hicdelta.contacts.matrix import Contacts, band, partners, row_blocks
from hicdelta.contacts.resolution import longest_tad

BOUNDARY_DIAGONALS = 40  # those that have a say in where boundaries are


@dataclass(frozen=True)
class Near:
    contacts: Contacts
    balanced: Floats  # a band, with 0 on the main diagonal and for masked bins
    weights: Floats  # 0 for a masked bin
    longest_tad: int  # in bins


def with_flanks(bins: int) -> int:
    """The diagonals that a TAD of so many bins and its flanks reach."""
    return bins * 4 // 3


def near_diagonal(contacts: Contacts, least_width: int = 0) -> Near:
    """A chromosome's balanced band, wide enough for the longest TAD and at least `least_width` bins."""
    longest = longest_tad(contacts.resolution)
    width = max(with_flanks(longest), BOUNDARY_DIAGONALS, least_width)
    weights = np.nan_to_num(contacts.weights).astype(np.float32)
    balanced = band(contacts.counts, width, np.float32)
    balanced[:, 0] = 0
    beside = partners(weights, width, 0)
    for rows in row_blocks(balanced):
        balanced[rows] *= weights[rows, None]
        balanced[rows] *= beside[rows]
    return Near(contacts, balanced, weights, longest)
