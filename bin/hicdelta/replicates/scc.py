"""The stratum-adjusted correlation of Yang et al., HiCRep, for all pairs of maps at once."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd
import scipy

from hicdelta.arrays import Floats
from hicdelta.contacts.expected import band_expected
from hicdelta.contacts.matrix import partners

# HiCRep's advice on the smoothing's half-width, by bin size
ADVISED_SMOOTHING = {10_000: 20, 25_000: 10, 40_000: 5, 100_000: 3, 500_000: 1, 1_000_000: 0}


def advised_smoothing(resolution: int) -> int:
    """The smoothing window's half-width in bins, interpolated from HiCRep's advice for each bin size."""
    sizes, widths = zip(*ADVISED_SMOOTHING.items(), strict=True)
    return round(float(np.interp(np.log(resolution), np.log(sizes), widths)))


def gaps_filled(band: Floats) -> Floats:
    """A balanced band (bins × diagonals) with the mean of its diagonal in each masked pixel.

    A stripe of zeros that only one library has would outweigh all that two libraries share.
    """
    inside = partners(np.ones(len(band)), band.shape[1], 0)
    return np.where(np.isnan(band), np.nan_to_num(band_expected(band)) * inside, band)


def smooth(band: Floats, h: int) -> Floats:
    """The mean of the (2h + 1)² pixels around each, with the main diagonal and all outside the band as 0."""
    n, width = band.shape
    padded = np.pad(band, h)
    padded[:, h] = 0
    along_row = scipy.ndimage.correlate1d(padded, np.ones(2 * h + 1), axis=1, mode="constant")
    # One row further down, the same column lies one diagonal nearer.
    sums = sum(along_row[k : k + n, 2 * h - k : 2 * h - k + width] for k in range(2 * h + 1))
    bins = np.arange(n)
    reach = 1.0 + np.minimum(bins, h) + np.minimum(bins[::-1], h)
    return sums / (reach[:, None] * partners(reach, width, np.inf))


def chromosome_scc(smoothed: Sequence[Floats]) -> tuple[Floats, Floats]:
    """The SCC of one chromosome between each two maps, from their bands (bins × diagonals) after `smooth`.

    A stratum is a diagonal less the pixels that are 0 in both maps. With n pixels its weight is n + 1, which
    is n times the variance of ranks, up to a constant.

    Returns:
        The SCC, or NaN where there is none, and the total weight of its strata. Both are maps × maps.
    """
    weighted, weights = np.zeros((2, len(smoothed), len(smoothed)))
    defined = np.zeros(weights.shape, bool)
    for distance in range(1, smoothed[0].shape[1]):
        values = np.array([band[:, distance] for band in smoothed])
        empty = (values == 0).astype(np.float32)
        n = values.shape[1] - (empty @ empty.T).astype(float)
        sums, products = values.sum(axis=1), values @ values.T
        with np.errstate(divide="ignore", invalid="ignore"):
            spread = np.diag(products)[:, None] - sums[:, None] ** 2 / n
            correlation = (products - np.outer(sums, sums) / n) / np.sqrt(spread * spread.T)
        known = np.isfinite(correlation) & (n >= 2)
        weights += np.where(n >= 2, n + 1, 0)
        weighted += np.where(known, correlation, 0) * (n + 1)
        defined |= known
    return np.divide(weighted, weights, out=np.full_like(weights, np.nan), where=defined), weights * defined


def overall_scc(by_chromosome: Sequence[tuple[Floats, Floats]]) -> Floats:
    """The genome's SCC (maps × maps), from each `chromosome_scc`: the weighted mean over all their strata."""
    scc, weights = np.array(by_chromosome).swapaxes(0, 1)
    with np.errstate(invalid="ignore"):
        return np.nansum(scc * weights, axis=0) / weights.sum(axis=0)


def pair_table(names: Sequence[str], **measures: Floats) -> pd.DataFrame:
    """A row for each pair of names, and a column for each of `measures`, which are squares."""
    pairs = np.triu_indices(len(names), 1)
    table = pd.DataFrame(list(combinations(names, 2)), columns=["sample1", "sample2"])
    table = table.assign(**{name: square[pairs] for name, square in measures.items()})
    return table.assign(reason=pd.Series("too few contacts", table.index).where(table.isna().any(axis=1)))
