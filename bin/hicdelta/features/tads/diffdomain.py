"""The test of Hua et al., DiffDomain, as its reference implementation computes it."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.linalg import lapack

from hicdelta.arrays import Bools, Floats, Ints
from hicdelta.contacts.matrix import Contacts, band, band_window, partners, run_of_rows, upper_window
from hicdelta.differential.calls import Criteria, with_calls
from hicdelta.differential.spans import MAX_BINS, PAST_THE_END, TOO_LONG
from hicdelta.errors import NotComputable
from hicdelta.features.tads.regions import change_in, region_names
from hicdelta.stats.tracy_widom import upper_tail

MIN_BINS = 10
MAX_MISSING = 0.5
ROUNDING = 1e-12  # the spread of the log ratios of proportional maps
ROWS_AT_ONCE = 2000
BY_RANK = 2  # how LAPACK's dstebz is told which eigenvalues to find
COLUMNS = ["bins", "statistic", "log2_medians", "reference_sum", "target_sum", "reason"]


def _span(contacts: Contacts, start: int, end: int) -> tuple[int, int]:
    """The bin that holds `end` is included."""
    first, stop = start // contacts.resolution, min(end // contacts.resolution + 1, contacts.n_bins)
    if start >= contacts.length:
        raise NotComputable(PAST_THE_END)
    if stop - first > MAX_BINS:
        raise NotComputable(TOO_LONG)
    return first, stop


def diagonals_of(tads: pd.DataFrame, resolution: int) -> int:
    """The number of diagonals that the squares of these TADs take."""
    return int((tads["end"] // resolution - tads["start"] // resolution).to_numpy().max(initial=0)) + 1


class _Triangles:
    """Cuts TADs of at most `width` bins from a chromosome, each as a square band with 0 past its end."""

    def __init__(self, contacts: Contacts, width: int) -> None:
        self._counts, self._weights, self._width = contacts.counts, np.nan_to_num(contacts.weights), width
        self._rows = range(0)  # those of the chromosome that are at hand
        self._band: Floats = np.zeros((0, width))

    def balanced(self, first: int, stop: int) -> Floats:
        if first not in self._rows or stop - 1 not in self._rows:
            self._rows = range(first, first + ROWS_AT_ONCE + self._width)
            run = run_of_rows(self._counts, self._rows.start, self._rows.stop)
            shifted = sparse.csr_array((run.data, run.indices - first, run.indptr), run.shape)
            self._band = band(shifted, self._width, run.dtype)
        n, weights = stop - first, self._weights[first:stop]
        return self._band[first - self._rows.start :][:n, :n] * (weights[:, None] * partners(weights, n, 0))


def _as_band(square: Floats) -> Floats:
    """Read in rows that are one longer, a square's row i moves i places to the left."""
    n = len(square)
    padded = np.zeros((n + 1, 2 * n))
    padded[:n, :n] = square
    return padded.ravel()[: n * (2 * n + 1)].reshape(n, -1)[:, :n]


def _normalised(first: Floats, second: Floats) -> tuple[Ints, Floats]:
    """Of a TAD's two bands: the kept bins, and the band of log(first / second) on them, standardised."""
    n = len(first)
    missing = n - np.minimum(*(band_window(each > 0, 0, n).sum(axis=0) for each in (first, second)))
    kept = np.flatnonzero(missing < MAX_MISSING * n)
    if len(kept) < MIN_BINS:
        raise NotComputable(f"under {MIN_BINS} bins with contacts")
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios: Floats = first / second
    if len(kept) < n:
        ratios = _as_band(upper_window(ratios, 0, n).take(kept, axis=0).take(kept, axis=1))
    is_known = (ratios > 0) & (ratios < np.inf)
    return kept, _standardised(np.log(np.where(is_known, ratios, 1)), is_known)


def _standardised(logs: Floats, is_known: Bools) -> Floats:
    """A square's band, with each diagonal in its own SDs. Its median fills its gaps, which hold 0 now."""
    n, counts = len(logs), is_known.sum(axis=0)
    means = logs.sum(axis=0) / np.maximum(counts, 1)
    centred = (logs - means) * is_known
    spreads = np.sqrt(np.square(centred).sum(axis=0) / np.maximum(counts, 1))
    if len(gappy := np.flatnonzero((counts > 0) & (counts < np.arange(n, 0, -1)))):
        rising, own = np.sort(np.where(is_known.T[gappy], logs.T[gappy], np.inf)), np.arange(len(gappy))
        medians = (rising[own, (counts[gappy] - 1) // 2] + rising[own, counts[gappy] // 2]) / 2
        centred[:, gappy] += ~is_known[:, gappy] * (medians - means[gappy])
    return centred * (1 / np.where(spreads >= ROUNDING, spreads, 1))


def statistic(first: Floats, second: Floats) -> tuple[float, int]:
    """The test statistic for a TAD's balanced squares (bins × bins) in two maps.

    Returns:
        N^⅔ (λ − 2), where λ is the largest absolute eigenvalue of the normalised difference over √N; and N,
        the number of bins that were kept.
    """
    return _statistic(_as_band(first), _as_band(second))


def _statistic(first: Floats, second: Floats) -> tuple[float, int]:
    kept, normalised = _normalised(first, second)
    n = len(kept)
    _, diagonal, beside, _, _ = lapack.dsytrd(upper_window(normalised, 0, n).T, lower=True)
    # Of the similar tridiagonal matrix, only the first and the last eigenvalue are searched for.
    ends = (lapack.dstebz(diagonal, beside, BY_RANK, 0, 0, rank, rank, 0, "E")[1][0] for rank in (1, n))
    return n ** (2 / 3) * (max(map(abs, ends)) / n**0.5 - 2), n


def difference(reference: Contacts, target: Contacts, start: int, end: int) -> tuple[int, Floats]:
    """For a region in bp: its first bin, and the normalised log ratio of target over reference.

    That is bins × bins, in SDs of each diagonal, and NaN for the bins that were dropped.
    """
    first, stop = _span(reference, start, end)
    kept, normalised = _normalised(
        *(_as_band(each.balanced_window(first, stop)) for each in (target, reference))
    )
    values = np.full((stop - first, stop - first), np.nan)
    values[np.ix_(kept, kept)] = band_window(normalised, 0, len(kept))
    return first, values


def _filled(triangle: Floats) -> Floats:
    """The values above 0 of a band's whole square, where each pixel off the diagonal stands twice."""
    apart = triangle[:, 1:][triangle[:, 1:] > 0]
    return np.concatenate([triangle[triangle[:, 0] > 0, 0], apart, apart])


def _median(values: Floats) -> float:
    """Of positive values. Their leading bits rank them roughly, so only those near the middle are sorted."""
    classes = values.view(np.int64) >> 47
    classes -= classes.min()
    up_to, ranks = np.bincount(classes).cumsum(), np.array([len(values) - 1, len(values)]) // 2
    lower, upper = np.searchsorted(up_to, ranks, "right")
    middle = np.sort(values[(classes >= lower) & (classes <= upper)])
    return middle[ranks - (up_to[upper] - len(middle))].sum() / 2


def measure(reference: Contacts, target: Contacts, tads: pd.DataFrame) -> pd.DataFrame:
    """One chromosome's `tads`, with `COLUMNS` added: the statistic, and what `finish` needs for an effect."""
    width = min(diagonals_of(tads, reference.resolution), MAX_BINS)
    maps = [_Triangles(each, width) for each in (reference, target)]

    def row(start: int, end: int) -> dict[str, object]:
        try:
            bands = [each.balanced(*_span(reference, start, end)) for each in maps]
            theta, bins = _statistic(*bands)
        except NotComputable as error:
            return {"reason": str(error)}
        before, after = map(_filled, bands)
        values = bins, theta, np.log2(_median(after) / _median(before)), before.sum(), after.sum()
        return dict(zip(COLUMNS, values, strict=False))

    rows = pd.DataFrame(map(row, tads["start"], tads["end"]), tads.index, COLUMNS)
    return tads.join(rows)


def finish(measures: pd.DataFrame, criteria: Criteria) -> pd.DataFrame:
    """The calls for all chromosomes. The effect is the paper's ratio of medians, scaled by all TADs' sums."""
    measures = measures.reindex(columns=measures.columns.union(COLUMNS)).reset_index(drop=True)
    theta = measures["statistic"].dropna()
    sums = measures[["reference_sum", "target_sum"]]
    if criteria.explaining and (intact := sums[criteria.explaining(measures).isna()]).count().all():
        sums = intact  # or the contacts that a deletion took would make all other TADs look stronger
    depth = np.log2(sums["target_sum"].sum() / sums["reference_sum"].sum()) if len(theta) else 0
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
        signed=True,
    ).drop(columns=["log2_medians", "reference_sum", "target_sum"])
