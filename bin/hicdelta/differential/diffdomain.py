"""The test of Hua et al., DiffDomain, as its reference implementation computes it."""

import numpy as np
import pandas as pd

from hicdelta.arrays import Bools, Floats
from hicdelta.contacts.matrix import Contacts, band, band_window
from hicdelta.differential.calls import Criteria, with_calls
from hicdelta.differential.regions import change_in, region_names
from hicdelta.differential.spans import MAX_BINS, PAST_THE_END, TOO_LONG
from hicdelta.differential.tracy_widom import upper_tail
from hicdelta.errors import NotComputable

MIN_BINS = 10
MAX_MISSING = 0.5
COLUMNS = ["bins", "statistic", "log2_medians", "reference_sum", "target_sum", "reason"]


def _span(contacts: Contacts, start: int, end: int) -> tuple[int, int]:
    """The bin that holds `end` is included."""
    first, stop = start // contacts.resolution, min(end // contacts.resolution + 1, contacts.n_bins)
    if start >= contacts.length:
        raise NotComputable(PAST_THE_END)
    if stop - first > MAX_BINS:
        raise NotComputable(TOO_LONG)
    return first, stop


def _kept_bins(first: Floats, second: Floats) -> Bools:
    missing = len(first) - np.minimum((first > 0).sum(axis=0), (second > 0).sum(axis=0))
    kept = missing < MAX_MISSING * len(first)
    if kept.sum() < MIN_BINS:
        raise NotComputable(f"under {MIN_BINS} bins with contacts")
    return kept


def normalised_difference(first: Floats, second: Floats) -> Floats:
    """log(first / second), standardised along each diagonal, with the diagonal's median in its gaps."""
    n = len(first)
    padded = np.full((n + 1, 2 * n), np.nan)
    with np.errstate(divide="ignore", invalid="ignore"):
        padded[:n, :n] = first / second
        # Read in rows that are one longer, each diagonal becomes a column.
        ratios = padded.ravel()[: n * (2 * n + 1)].reshape(n, -1)[:, :n]
        known = (ratios > 0) & (ratios < np.inf)
    logs, sizes = np.log(np.where(known, ratios, 1)), np.maximum(known.sum(axis=0), 1)
    centred = (logs - logs.sum(axis=0) / sizes) * known
    spreads = np.sqrt((centred**2).sum(axis=0) / sizes)
    spreads[spreads < 1e-12] = 1  # proportional maps differ by rounding alone
    ordered, each = np.sort(np.where(known, centred, np.inf), axis=0), np.arange(n)
    medians = (ordered[(sizes - 1) // 2, each] + ordered[sizes // 2, each]) / 2
    medians[medians == np.inf] = 0
    return band_window(np.where(known, centred, medians) / spreads, 0, n)


def statistic(first: Floats, second: Floats) -> tuple[float, int]:
    """N^⅔ (λ − 2), with λ the largest absolute eigenvalue of the normalised difference over √N; and N."""
    kept = _kept_bins(first, second)
    if not kept.all():
        first, second = first[kept][:, kept], second[kept][:, kept]
    n, largest = len(first), abs(np.linalg.eigvalsh(normalised_difference(first, second))).max()
    return n ** (2 / 3) * (largest / np.sqrt(n) - 2), n


def difference(reference: Contacts, target: Contacts, start: int, end: int) -> tuple[int, Floats]:
    """A region's first bin, and its normalised difference of target over reference."""
    span = _span(reference, start, end)
    first, second = (each.balanced_window(*span) for each in (target, reference))
    kept = _kept_bins(first, second)
    square, values = np.ix_(kept, kept), np.full(first.shape, np.nan)
    values[square] = normalised_difference(first[square], second[square])
    return span[0], values


def _median(values: Floats) -> float:
    """np.median partitions at several places, for which it has no vectorised code."""
    middle = len(values) // 2
    parted = np.partition(values, middle)
    return (parted[: len(values) - middle].max() + parted[middle]) / 2


def measure(reference: Contacts, target: Contacts, tads: pd.DataFrame) -> pd.DataFrame:
    """One chromosome's rows, for `finish`."""
    lengths = tads["end"] // reference.resolution - tads["start"] // reference.resolution + 1
    width = min(lengths.to_numpy().max(initial=1), MAX_BINS, reference.n_bins)
    maps = [(band(each.counts, width, each.counts.dtype), each.weights) for each in (reference, target)]

    def row(start: int, end: int) -> dict[str, object]:
        try:
            first, stop = _span(reference, start, end)
            windows = [
                band_window(counts, first, stop) * np.outer(weights[first:stop], weights[first:stop])
                for counts, weights in maps
            ]
            theta, bins = statistic(*windows)
        except NotComputable as error:
            return {"reason": str(error)}
        before, after = (window[window > 0] for window in windows)
        values = bins, theta, np.log2(_median(after) / _median(before)), before.sum(), after.sum()
        return dict(zip(COLUMNS, values, strict=False))

    rows = pd.DataFrame(map(row, tads["start"], tads["end"]), tads.index, COLUMNS)
    return tads.join(rows)


def finish(measures: pd.DataFrame, criteria: Criteria) -> pd.DataFrame:
    """The calls for all chromosomes. The effect is the paper's ratio of medians, scaled by all TADs' sums."""
    measures = measures.reindex(columns=measures.columns.union(COLUMNS)).reset_index(drop=True)
    theta = measures["statistic"].dropna()
    depth = np.log2(measures["target_sum"].sum() / measures["reference_sum"].sum()) if len(theta) else 0
    strength = measures["log2_medians"] - depth
    pvalues = pd.Series(upper_tail(theta.to_numpy(float)), theta.index)
    table = with_calls(measures.assign(effect=strength, strength=strength, pvalue=pvalues), criteria)
    # It does not measure a parent's own pixels, so it cannot tell child from both.
    where = change_in(table, pd.Series(False, table.index))
    return table.assign(
        bins=table["bins"].astype("Int64"),
        change_in=where.where(where == "parent"),
        region=region_names(table),
        method="diffdomain",
    ).drop(columns=["log2_medians", "reference_sum", "target_sum"])
