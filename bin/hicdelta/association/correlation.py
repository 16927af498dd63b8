"""Whether two measures along the genome go together, when neighbours resemble each other in both.

This is the modified t-test of Clifford, Richardson and Hémon, "Assessing the significance of the correlation
between two spatial processes". Sliding one measure along the other keeps the runs in both and breaks
their link. The variance v of the correlation over all such shifts gives the number of independent
features, 1 + 1 / v, which takes the place of their count in Student's test.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

from hicdelta.arrays import Floats
from hicdelta.errors import NotComputable

MIN_FEATURES = 10  # fewer have too few shifts to give a variance
ROUNDING = 1e-9


@dataclass(frozen=True)
class Correlation:
    correlation: float
    independent: float  # the number of features that would vary as much if none resembled its neighbours
    pvalue: float  # two-sided


def along_genome(first: Floats, second: Floats, allowing_for: Floats | None = None) -> Correlation:
    """Correlates two values of each feature, with the features in the genome's order.

    With `allowing_for`, such as the features' lengths, both lose a cubic in its rank first.
    """
    count = len(first)
    if count < MIN_FEATURES:
        raise NotComputable(f"under {MIN_FEATURES} features to compare")
    ranks = pd.Series(np.zeros(count) if allowing_for is None else allowing_for).rank(pct=True)
    basis = np.vander(ranks.to_numpy(), 4)
    both = np.column_stack([first, second]).astype(float)
    coefficients, _, removed, _ = np.linalg.lstsq(basis, both, rcond=ROUNDING)
    residuals = both - basis @ coefficients
    norms = np.linalg.norm(residuals, axis=0)
    if (norms <= ROUNDING * np.linalg.norm(both, axis=0)).any():
        raise NotComputable("all features have the same value")

    spectra = np.fft.rfft(residuals / norms, axis=0)
    by_shift = np.fft.irfft(spectra[:, 0] * spectra[:, 1].conj(), count)
    correlation = float(np.clip(by_shift[0], -1, 1))
    independent = min(1 + 1 / max(float(np.mean(by_shift**2)), ROUNDING), count)
    df = independent - removed - 1
    if df < 1:
        raise NotComputable("the features run in too few blocks")
    statistic = abs(correlation) * np.sqrt(df / max(1 - correlation**2, ROUNDING))
    return Correlation(correlation, float(independent), max(2 * scipy.special.stdtr(df, -statistic), 1e-300))


def normal_scores(values: pd.Series) -> pd.Series:
    """Van der Waerden's: each value's rank as a normal quantile, so that no outlier decides a test."""
    return scipy.special.ndtri(values.rank() / (values.count() + 1))
