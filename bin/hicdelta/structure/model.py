"""A finished model, and its rows in coordinates.tsv."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from hicdelta.arrays import Floats, Ints
from hicdelta.results.structure import COORDINATES


@dataclass(frozen=True)
class Model:
    """Lengths are in steps: the median distance between neighbouring bins is 1."""

    bins: Ints  # counted from the chromosome's start; those that could not be placed are absent
    points: Floats  # bins × 3
    uncertainty: Floats  # NaN where unknown

    def table(self, condition: str, chrom: str, length: int, resolution: int) -> pd.DataFrame:
        """The model's rows of coordinates.tsv, for a chromosome of `length` bp in bins of `resolution` bp."""
        starts = self.bins.astype(np.int64) * resolution
        ends = np.minimum(starts + resolution, length)
        columns = (condition, chrom, starts, ends, *self.points.T, self.uncertainty)
        return pd.DataFrame(dict(zip(COORDINATES.names, columns, strict=True)))
