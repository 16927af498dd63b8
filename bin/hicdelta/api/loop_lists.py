"""Lists of loops, given as files or as data frames."""

from pathlib import Path

import numpy as np
import pandas as pd

from hicdelta.api.intervals import PLACE, TableSource, as_intervals, as_table, described
from hicdelta.contacts.genome import Chromsizes
from hicdelta.errors import InputError
from hicdelta.io.genes import read_genes
from hicdelta.io.loops import read_loops
from hicdelta.loops import ANCHORS


def as_loops(source: TableSource, chromsizes: Chromsizes | None = None) -> pd.DataFrame:
    """The six columns of BEDPE, the left anchor first, and `selection` (see `results.loops`).

    The order stays, and a repeated loop counts once. With `chromsizes`, chromosomes take its spelling, and a
    list of another genome is refused.
    """
    table = as_table(source, ANCHORS) if isinstance(source, pd.DataFrame) else read_loops(Path(source))
    for side in "12":
        if (is_backward := table[f"start{side}"] > table[f"end{side}"]).any():
            raise InputError(
                f"{described(source)}, row {is_backward.idxmax()}: an anchor ends before it starts",
                "Put each start before its end",
            )
    first, second = (
        as_intervals(table[names].set_axis(PLACE, axis=1), chromsizes)[PLACE]
        for names in (ANCHORS[:3], ANCHORS[3:])
    )
    is_swapped = (first["chrom"] == second["chrom"]) & (first["start"] > second["start"])
    ordered = [first.mask(is_swapped, second, axis=0), second.mask(is_swapped, first, axis=0)]
    loops = pd.concat(ordered, axis=1).set_axis(ANCHORS, axis=1)
    chances = table["selection"].fillna(1).to_numpy(float) if "selection" in table else 1.0
    loops["selection"] = np.clip(chances, np.finfo(float).tiny, 1)
    if chromsizes and len(loops):
        _require_genome(loops, chromsizes, described(source))
    return loops.drop_duplicates(ANCHORS).reset_index(drop=True)


def _require_genome(loops: pd.DataFrame, chromsizes: Chromsizes, source: str) -> None:
    lengths = loops["chrom2"].map(dict(chromsizes))
    if lengths.isna().all():
        raise InputError(
            f"None of the chromosomes of {source}, such as {loops['chrom2'].iloc[0]}, is in the maps",
            "Use maps and files of one assembly",
        )
    if len(beyond := loops[loops["start2"] >= lengths]):
        chrom, start = beyond[["chrom2", "start2"]].iloc[0]
        raise InputError(
            f"{source} has an anchor at {chrom}:{start:,}, but that chromosome has {chromsizes[chrom]:,} bp",
            "Use maps and files of one assembly",
        )


def as_motifs(source: TableSource, chromsizes: Chromsizes | None = None) -> pd.DataFrame:
    """Columns chrom, start, end and strand."""
    if isinstance(source, pd.DataFrame):
        sites = as_intervals(source).assign(strand=source.reindex(columns=["strand"]).to_numpy()[:, 0])
    else:
        sites = read_genes(Path(source))
    is_oriented = sites["strand"].isin(["+", "-"])
    if len(sites) and not is_oriented.any():
        raise InputError(
            f"{described(source)} has no strands, so its sites have no orientation",
            "Give CTCF motifs with a column of + and -, or give this file with --peaks",
        )
    sites = sites[is_oriented].reset_index(drop=True)
    return as_intervals(sites, chromsizes)[PLACE].assign(strand=sites["strand"])


def named(loops: pd.DataFrame) -> pd.DataFrame:
    """With the name that loops.bedpe gives each loop."""
    name = loops["chrom1"] + ":" + loops["start1"].astype("str") + "-" + loops["end2"].astype("str")
    return loops.assign(name=name)
