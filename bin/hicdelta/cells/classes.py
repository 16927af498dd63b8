"""Sorts TADs into those of high, median and low cell-to-population variability."""

import numpy as np
import pandas as pd
import scipy

from hicdelta.arrays import Floats

CLASSES = np.array(["low", "median", "high"])
MIN_TADS = 10
REPRODUCED_P = 0.01
NOISE_SDS = 1.645
MAX_CUTS = 500
MAX_WARD_TADS = 10_000  # their distances take 0.8 GB


def by_scores(measures: pd.DataFrame) -> pd.DataFrame:
    """Adds `relative`, `class` and `reliability` to the rows of `variability.measure`.

    `relative` is the score less the median for TADs of that length. Any numbers can be cut into three, so
    there are classes only if two halves of the cells agree, and a TAD within noise of the median is low.
    """
    rows = measures.assign(relative=np.nan, **{"class": None}, reliability=np.nan)
    known = measures[measures["error"] > 0].drop(columns=["chrom", "reason"]).astype(float)
    if len(known) < MIN_TADS:
        return _unclassed(rows, f"under {MIN_TADS} TADs to compare")
    sizes = np.column_stack([np.ones(len(known)), np.log(known["end"] - known["start"])])
    usual = _median_fit(sizes, known["score"].to_numpy())
    rows["relative"] = relative = known["score"] - usual
    halves = known[["half1", "half2"]].sub(usual, axis=0)
    agreement = np.fmax(halves.corr("spearman").iloc[0, 1], 0)
    rows["reliability"] = 2 * agreement / (1 + agreement)  # Spearman and Brown's, for all the cells
    if scipy.special.ndtr(-agreement * np.sqrt(len(known) - 2)) >= REPRODUCED_P:
        return _unclassed(rows, "two halves of the cells do not agree clearly on which TADs vary")
    # A TAD's own error rises with its score, so the noise is that of others with its length and depth.
    depths = np.column_stack([sizes, np.log(known["contacts"])])
    noise = np.exp(_median_fit(depths, np.log(known["error"].to_numpy())))
    above = relative.where(relative > NOISE_SDS * noise, 0).to_numpy()
    rows.loc[known.index, "class"] = CLASSES[np.searchsorted(_two_cuts(above), above)]
    return rows


def by_pvalues(tads: pd.DataFrame, pvalues: Floats) -> pd.DataFrame:
    """Adds `class`, by Ward's clustering of TADs × cells p-values (Hua et al.). `score` is 1 − their mean."""
    from scipy.cluster.hierarchy import cut_tree, linkage

    table = pd.DataFrame(pvalues, tads.index)
    means = table.mean(axis=1)
    reason = pd.Series("no cell has 10 bins with contacts in it", tads.index).where(means.isna())
    rows = tads.assign(cells=table.count(axis=1), score=1 - means, **{"class": None}, reason=reason)
    known = table.mask(table.isna(), means, axis=0).dropna()
    if not MIN_TADS <= len(known) <= MAX_WARD_TADS:
        return _unclassed(rows, f"clustering takes {MIN_TADS} to {MAX_WARD_TADS:,} TADs")
    clusters = pd.Series(cut_tree(linkage(known, "ward"), len(CLASSES))[:, 0], known.index)
    ranks = rows["score"].groupby(clusters).mean().rank(method="first").astype(int)
    rows.loc[known.index, "class"] = CLASSES[clusters.map(ranks) - 1]
    return rows


def _unclassed(rows: pd.DataFrame, why: str) -> pd.DataFrame:
    return rows.assign(reason=rows["reason"].astype(object).where(rows["reason"].notna(), why))


def _median_fit(predictors: Floats, values: Floats) -> Floats:
    """Least absolute deviations, by reweighted least squares."""
    weights = np.ones(len(values))
    for _ in range(30):
        fitted = predictors @ np.linalg.lstsq(predictors * weights[:, None], values * weights)[0]
        weights = (abs(values - fitted) + 1e-6) ** -0.5
    return fitted


def _two_cuts(values: Floats) -> Floats:
    """The highest values of the lower two of three groups with the least variance within them."""
    ordered, n = np.sort(values), len(values)
    sums = np.cumsum(ordered)
    sizes = np.unique(np.linspace(1, n - 1, MAX_CUTS).astype(int))
    low, high = (sizes[index] for index in np.triu_indices(len(sizes), 1))
    first, second = sums[low - 1], sums[high - 1]
    between = first**2 / low + (second - first) ** 2 / (high - low) + (sums[-1] - second) ** 2 / (n - high)
    return ordered[[low[between.argmax()] - 1, high[between.argmax()] - 1]]
