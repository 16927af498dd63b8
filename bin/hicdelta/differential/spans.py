"""TADs as runs of bins."""

import numpy as np

from hicdelta.arrays import Ints

MAX_BINS = 1000
PAST_THE_END = "past the chromosome's end"
TOO_LONG = f"over {MAX_BINS} bins: use a coarser resolution"


def snap(intervals: Ints, resolution: int, n_bins: int) -> Ints:
    """Rows of (first, stop): each end moves to the nearest edge of a bin."""
    return np.clip((intervals + (resolution - 1) // 2) // resolution, 0, n_bins)


def children(spans: Ints, parent: Ints) -> Ints:
    """The positions of the spans that lie within `parent` and are shorter."""
    within = (spans[:, 0] >= parent[0]) & (spans[:, 1] <= parent[1])
    return np.flatnonzero(within & (spans[:, 1] - spans[:, 0] < parent[1] - parent[0]))
