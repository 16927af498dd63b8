"""One set of loops for all conditions, which cannot bias the tests between them.

A loop that the sum of all maps shows was chosen without a look at the conditions. One that only a condition
shows was chosen for differing, so it carries the chance of that choice, and tests allow for it.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import scipy
from scipy import sparse

from hicdelta.arrays import Bools, Floats
from hicdelta.contacts.baits import coarser_baits
from hicdelta.contacts.genome import Chromsizes
from hicdelta.contacts.matrix import bin_count
from hicdelta.loops.dots import Dots, find_dots, measure_dots, reach_of
from hicdelta.loops.merging import centres, ranked_loops
from hicdelta.loops.screening import NearMap, add_counts, empty_band, near_map, width_for_reach
from hicdelta.loops.sizes import COARSEST_LINE_BIN
from hicdelta.loops.windows import DOT_RADIUS
from hicdelta.stats.adjust import step_up

POOL = "all"
CONDITIONS_SHARE = 0.25  # of the false-discovery rate; the sum of all maps finds most loops, and has the rest
SMALLEST_PVALUE = 1e-300


@dataclass(frozen=True)
class DotLevel:
    """The dots of one chromosome at one bin size."""

    pool: Dots
    conditions: dict[str, Dots]  # their peaks also have `pool_z` and `share`. Empty if there is only one


def searched_diagonals(sizes: Sequence[int], max_distance: int) -> int:
    """Those of each map that `dots_of_conditions` uses, in bins of the first size."""
    return max(width_for_reach(reach_of(max_distance, size)) * (size // sizes[0]) for size in sizes)


def dots_of_conditions(
    conditions: Mapping[str, Iterable[sparse.csr_array]],
    length: int,
    sizes: Sequence[int],
    max_distance: int,
    baits: Bools | None = None,
) -> dict[int, DotLevel]:
    """The dots at each of `sizes`, on a chromosome of `length` base pairs.

    Each condition gives its maps in turn, at the first size, of which the others are multiples. Beside the
    sum of all, only one map and one condition's band are held at a time. `baits` marks the bins of the first
    size, if the maps are captured.
    """

    def fitted(band: Floats, size: int) -> NearMap:
        return near_map(band, coarser_baits(baits, size // sizes[0]), size <= COARSEST_LINE_BIN)

    reach = {size: reach_of(max_distance, size) for size in sizes}
    pool = {size: empty_band(bin_count(length, size), reach[size]) for size in sizes}
    own, depths, several = {}, {}, len(conditions) > 1
    for name, maps in conditions.items():
        bands = {size: np.zeros_like(band) for size, band in pool.items()} if several else pool
        for counts in maps:
            for size, band in bands.items():
                add_counts(band, counts, size // sizes[0])
            del counts
        if several:
            own[name] = {size: find_dots(fitted(band, size), reach[size]) for size, band in bands.items()}
            depths[name] = float(bands[sizes[-1]].sum()) + 1
            for size in sizes:
                pool[size] += bands.pop(size)

    def level(size: int) -> DotLevel:
        near, found = fitted(pool[size], size), {}
        for name, each in own.items():
            peaks = each[size].peaks
            pool_z = measure_dots(near, peaks[["row", "column"]].to_numpy())["z"]
            share = depths[name] / sum(depths.values())
            found[name] = replace(each[size], peaks=peaks.assign(pool_z=pool_z, share=share))
        return DotLevel(find_dots(near, reach[size]), found)

    return {size: level(size) for size in sizes}


def loop_set(levels: Mapping[tuple[str, int], DotLevel], chromsizes: Chromsizes, fdr: float) -> pd.DataFrame:
    """The columns of loops.bedpe, in the genome's order. The keys are chromosome and bin size."""
    names = list(next(iter(levels.values())).conditions)
    pool_share = 1 - CONDITIONS_SHARE if names else 1
    pooled = _weighted(ranked_loops({key: each.pool for key, each in levels.items()}), pool_share)
    loops = pooled[pooled["padj"] <= fdr].assign(found_in=POOL, selection=1.0)
    if names:
        own = (ranked_loops({key: each.conditions[name] for key, each in levels.items()}) for name in names)
        peaks = pd.concat(each.assign(found_in=name) for name, each in zip(names, own, strict=True))
        loops = _with_those_of_one_condition(loops, _weighted(peaks, CONDITIONS_SHARE / len(names)), fdr)
    return _as_bedpe(loops, chromsizes)


def _weighted(loops: pd.DataFrame, share: float) -> pd.DataFrame:
    """For tests that may spend only this share of the false-discovery rate."""
    return loops.assign(**{name: loops[name] / share for name in ("tests", "by_chance", "pvalue", "padj")})


def _with_those_of_one_condition(pooled: pd.DataFrame, peaks: pd.DataFrame, fdr: float) -> pd.DataFrame:
    could_pass = peaks["by_chance"] <= fdr * (len(pooled) + len(peaks))
    loops = pd.concat([pooled, peaks[could_pass].sort_values("by_chance", kind="stable")], ignore_index=True)
    is_pooled = loops.index < len(pooled)
    loops = loops[is_pooled | ~_are_repeats(loops)]
    padj = step_up(loops["by_chance"].to_numpy())
    own = loops.assign(padj=padj)[(loops.index >= len(pooled)) & (padj <= fdr)]

    # Given the z of the sum, that of a share s of its contacts has mean z·√s, variance 1 − s.
    needed = -scipy.special.ndtri(np.minimum(fdr * (len(pooled) + len(own)) / own["tests"], 1))
    spread = np.sqrt(np.maximum(1 - own["share"], np.finfo(float).eps))
    chance = scipy.special.ndtr((own["pool_z"] * np.sqrt(own["share"]) - needed) / spread)
    return pd.concat([pooled, own.assign(selection=np.maximum(chance, SMALLEST_PVALUE))], ignore_index=True)


def _are_repeats(loops: pd.DataFrame) -> Bools:
    """True for a loop that lies within the dot of an earlier row, or holds it."""
    is_repeat = np.zeros(len(loops), bool)
    places, radii = centres(loops), DOT_RADIUS * loops["resolution"].to_numpy()
    for rows in loops.groupby("chrom").indices.values():
        pairs = rows[
            scipy.spatial.KDTree(places[rows]).query_pairs(radii.max(), np.inf, output_type="ndarray")
        ]
        apart = abs(places[pairs[:, 0]] - places[pairs[:, 1]]).max(axis=1)
        is_repeat[pairs[apart <= radii[pairs].max(axis=1), 1]] = True
    return is_repeat


def _as_bedpe(loops: pd.DataFrame, chromsizes: Chromsizes) -> pd.DataFrame:
    chrom, size = loops["chrom"].astype("str"), loops["resolution"].astype(int)
    start1, start2 = loops["row"].astype(int) * size, loops["column"].astype(int) * size
    end2 = np.minimum(start2 + size, chrom.map(chromsizes).astype(int))
    pvalue = loops["pvalue"].clip(SMALLEST_PVALUE, 1)
    table = pd.DataFrame(
        {
            **{"chrom1": chrom, "start1": start1, "end1": start1 + size},
            **{"chrom2": chrom, "start2": start2, "end2": end2},
            "score": -np.log10(pvalue),
            **{"strand1": ".", "strand2": ".", "resolution": size},
            "observed": loops["observed"],
            "expected": loops["expected"],
            "enrichment": loops["observed"] / loops["expected"].where(loops["expected"] > 0),
            "pvalue": pvalue,
            "padj": loops["padj"].clip(lower=SMALLEST_PVALUE),
            "found_in": loops["found_in"],
            "selection": loops["selection"],
        }
    )
    rank = chrom.map({name: position for position, name in enumerate(chromsizes)})
    return table.iloc[np.lexsort([start2, start1, rank])].reset_index(drop=True)
