"""Per-bin tracks that are high in the A compartment."""

import numpy as np
import pandas as pd

from hicdelta.arrays import Floats, Ints


def gene_density(intervals: pd.DataFrame, edges: Ints) -> Floats:
    """The number of genes whose middle is in each bin. Their length would not do: the longest lie in B."""
    middles = (intervals["start"] + intervals["end"]).to_numpy(float) / 2
    return np.histogram(middles, edges)[0].astype(float)


def mean_signal(intervals: pd.DataFrame, edges: Ints) -> Floats:
    """The mean of `value` over the part of each bin that the intervals cover."""
    positions = np.concatenate([intervals["start"], intervals["end"], edges])
    order = np.argsort(positions, kind="stable")
    widths = np.diff(positions[order])
    bins = np.searchsorted(edges, positions[order][:-1], "right")

    def integral(heights: Floats) -> Floats:
        steps = np.concatenate([heights, -heights, np.zeros(len(edges))])[order]
        return np.bincount(bins, np.cumsum(steps)[:-1] * widths, len(edges) + 1)[1:-1].astype(float)

    covered = integral(np.ones(len(intervals)))
    return integral(intervals["value"].to_numpy(float)) / np.where(covered > 0, covered, np.nan)
