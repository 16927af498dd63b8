"""From the dots of every chromosome and bin size to one list of loops, with a false-discovery rate."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import scipy

from hicdelta.arrays import Floats
from hicdelta.loops.dots import CLEAR_LEVEL, Dots
from hicdelta.loops.windows import DOT_RADIUS
from hicdelta.stats.adjust import step_up

PLACING_LEVEL = 0.05  # the chance that noise in finer bins moves a loop, within its coarser dot
DOT_PIXELS = (2 * DOT_RADIUS + 1) ** 2  # a peak is the best of so many


def ranked_loops(dots: Mapping[tuple[str, int], Dots]) -> pd.DataFrame:
    """All peaks of one map, merged across sizes, with `padj`. The keys are chromosome and bin size.

    `by_chance` is the number of pixels in the genome that chance would make as good. It is a weighted
    Bonferroni bound, in which each bin size, and each doubling of the distance, has an equal share. Over the
    number of loops that are as good, it bounds the false-discovery rate of loops, not that of pixels.
    """
    shares = {key: (each.tests[1:] / np.arange(1, len(each.tests))).sum() for key, each in dots.items()}
    tested = pd.Series(shares).groupby(level=1).sum()
    by_chromosome: dict[str, list[pd.DataFrame]] = {}
    for (chrom, size), each in dots.items():
        peaks = each.peaks.assign(
            chrom=chrom, resolution=size, is_clear=each.peaks["edge_pvalue"] <= CLEAR_LEVEL
        )
        peaks["tests"] = len(tested) * tested[size] * (peaks["column"] - peaks["row"])
        peaks["by_chance"] = peaks["pvalue"] * peaks["tests"]
        by_chromosome.setdefault(chrom, []).append(peaks)
    loops = pd.concat([_merged(levels) for levels in by_chromosome.values()], ignore_index=True)

    by_chance = _with_edges(loops["by_chance"].to_numpy(float), loops["edge_pvalue"].to_numpy(float))
    tests = max(sum(each.tests.sum() for each in dots.values()), 1)
    return loops.assign(by_chance=by_chance, pvalue=by_chance / tests, padj=step_up(by_chance))


def _with_edges(by_chance: Floats, edge_pvalues: Floats) -> Floats:
    """For each peak, the least number of false loops at which it passes both stages.

    The end of a stripe and the corner of a block exceed the mean of their two sides, but not each side. Only
    the k peaks that pass the first stage at that number can be such places, so only they count as tests.
    """
    ordered, edges = np.sort(by_chance), edge_pvalues * DOT_PIXELS
    # With k suspects, the number of false loops lies below the next peak's.
    most = np.append(ordered[1:], np.inf) / np.arange(1, len(ordered) + 1)
    enough = np.searchsorted(np.maximum.accumulate(most), edges) + 1
    return np.maximum(by_chance, edges * np.maximum(enough, np.searchsorted(ordered, by_chance, "right")))


def centres(loops: pd.DataFrame) -> Floats:
    """The middle of both anchors (loops × 2), in base pairs."""
    return (loops[["row", "column"]].to_numpy(float) + 0.5) * loops[["resolution"]].to_numpy(float)


def _merged(levels: list[pd.DataFrame]) -> pd.DataFrame:
    """A dot that also shows in finer bins takes its place from those, and keeps the better evidence.

    A small block looks like a dot in coarse bins. So the evidence that a dot is no corner counts only if the
    next finer bins that show it agree.
    """
    merged, *coarser = sorted(levels, key=lambda level: level["resolution"].min() if len(level) else 0)
    for level in coarser:
        if level.empty or merged.empty:
            merged = level if merged.empty else merged
            continue
        size = level["resolution"].iloc[0]
        near = scipy.spatial.KDTree(centres(level)).sparse_distance_matrix(
            scipy.spatial.KDTree(centres(merged)), DOT_RADIUS * size, np.inf, output_type="ndarray"
        )
        finer = merged.iloc[near["j"]].assign(coarse=near["i"], fine=near["j"])
        places = (2 * DOT_RADIUS * size / finer["resolution"]) ** 2
        finer = finer[finer["pvalue"] * places <= PLACING_LEVEL]
        best = finer.sort_values(["by_chance", "fine"]).drop_duplicates("coarse")
        lent = level.iloc[best["coarse"]].set_axis(best["fine"])
        lent["edge_pvalue"] = lent["edge_pvalue"].where(best["is_clear"].to_numpy(), 1)
        lent = lent.groupby(level=0).agg({"by_chance": "min", "edge_pvalue": "min", "is_clear": "any"})
        for evidence in ("by_chance", "edge_pvalue"):
            merged[evidence] = np.fmin(merged[evidence], lent[evidence].reindex(merged.index))
        merged.loc[lent.index, "is_clear"] = lent["is_clear"]
        merged = pd.concat([merged, level.drop(index=best["coarse"])], ignore_index=True)
    return merged
