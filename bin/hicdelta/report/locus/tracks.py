"""Values along a chromosome, brought to the pixels of a figure."""

import numpy as np
import pandas as pd

from hicdelta.arrays import Floats


def in_pixels(track: pd.DataFrame, edges: Floats, keep_peaks: bool = False) -> Floats:
    """For each stretch between two `edges`, the mean of the rows that touch it, or NaN.

    `track` has start, end and value, for one chromosome. With `keep_peaks`, a stretch gets the value that is
    furthest from 0, so that no peak is lost for being narrow.
    """
    track = track[track["value"].notna() & (track["end"] >= edges[0]) & (track["start"] < edges[-1])]
    count = len(edges) - 1
    first = (np.searchsorted(edges, track["start"], "right") - 1).clip(0, count - 1)
    stop = np.clip(np.searchsorted(edges, track["end"], "left"), first + 1, count)
    spans = stop - first
    pixels = np.arange(spans.sum()) + np.repeat(first - (spans.cumsum() - spans), spans)
    values = pd.Series(np.repeat(track["value"].to_numpy(float), spans)).groupby(pixels)
    if keep_peaks:
        highest, lowest = values.max(), values.min()
        found = highest.where(highest >= -lowest, lowest)
    else:
        found = values.mean()
    return found.reindex(range(count)).to_numpy(float)
