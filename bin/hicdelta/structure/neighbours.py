"""Segal and Fletez-Brant's test of StatDn: bins that a walk visits often should have near neighbours."""

import itertools

import numpy as np
import pandas as pd
from scipy import sparse
from statsmodels.nonparametric.smoothers_lowess import lowess

from hicdelta.arrays import Floats, Ints
from hicdelta.structure.geometry import neighbour_distance
from hicdelta.structure.stationary import stationary_distributions

NEIGHBOURS = (5, 15, 25)


def neighbour_table(points: Floats, bins: Ints, counts: sparse.csr_array) -> pd.DataFrame:
    """For each point, normalisation and k: StatDn, the k-th neighbour's distance, and its lowess curve."""
    tables = []
    for (name, values), k in itertools.product(stationary_distributions(counts).items(), NEIGHBOURS):
        statdn, distances = values[bins], neighbour_distance(points, k)
        known, smooth = np.isfinite(statdn + distances), np.full(len(bins), np.nan)
        if known.any() and (spread := np.ptp(statdn[known])):
            with np.errstate(invalid="ignore", divide="ignore"):  # ties leave some windows empty
                smooth[known] = lowess(
                    distances[known], statdn[known], delta=spread / 100, return_sorted=False
                )
        columns = {"normalisation": name, "k": k, "statdn": statdn, "distance": distances, "smooth": smooth}
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables)
