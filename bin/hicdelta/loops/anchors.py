"""What lies at the anchors of loops: promoters, peaks and oriented CTCF sites."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import scipy

from hicdelta.association.genes import promoters
from hicdelta.association.groups import on_chromosomes_of, overlaps
from hicdelta.loops import ANCHORS

ORIENTATIONS = ("convergent", "tandem", "divergent", "one site", "none")
REVERSED = (
    "More loops are divergent than convergent, so the CTCF motif was probably read from its other strand. "
    "Swap + and - in the file of sites."
)


def anchor_table(
    loops: pd.DataFrame,
    genes: pd.DataFrame | None,
    peaks: Mapping[str, pd.DataFrame],
    ctcf: pd.DataFrame | None,
) -> pd.DataFrame:
    """The columns of anchors.tsv. `genes` and `ctcf` have a `strand` beside chrom, start and end."""
    table = loops[ANCHORS].reset_index(drop=True)
    sides = {side: _reach(table, side) for side in "12"}

    def joined(side: str, places: pd.DataFrame, labels: pd.Series, separator: str) -> pd.Series:
        pairs = overlaps(sides[side], places)
        found = pd.Series(labels.to_numpy()[pairs["feature"]], pairs["place"], "str").dropna()
        return found.groupby(level=0).agg(lambda own: separator.join(sorted(set(own)))).astype("str")

    if genes is not None:
        for side in sides:
            table[f"genes{side}"] = joined(side, promoters(genes), genes["name"], ",")
    if ctcf is not None:
        for side in sides:
            table[f"ctcf{side}"] = joined(side, ctcf, ctcf["strand"], "")
        found = pd.Series(orientations(table["ctcf1"], table["ctcf2"]), dtype="str")
        table["orientation"] = found.where(
            on_chromosomes_of(sides["1"], ctcf) & on_chromosomes_of(sides["2"], ctcf)
        )
    for name, places in peaks.items():
        for side, reach in sides.items():
            counts = np.bincount(overlaps(reach, places)["place"], minlength=len(table))
            table[f"{name}.{side}"] = pd.Series(counts, dtype="Int64").where(on_chromosomes_of(reach, places))
    return table


def orientations(first: pd.Series, second: pd.Series) -> np.ndarray:
    """Each loop's name in ORIENTATIONS, from the CTCF strands at its anchors: +, -, +- or NA.

    An anchor with sites on both strands can face its partner, so it counts as doing so.
    """
    facing = first.isin(["+", "+-"]).astype(int) + second.isin(["-", "+-"])
    sites = first.notna().astype(int) + second.notna()
    return np.take(ORIENTATIONS, np.where(sites == 2, 2 - facing, 4 - sites))


def looks_reversed(orientation: pd.Series) -> bool:
    """Whether divergent loops outnumber convergent ones (sign test, 5%), as with swapped strands."""
    convergent, divergent = ((orientation == name).sum() for name in ("convergent", "divergent"))
    return bool(scipy.special.bdtr(convergent, convergent + divergent, 0.5) < 0.05)


def _reach(loops: pd.DataFrame, side: str) -> pd.DataFrame:
    """An anchor is placed to within its width, so it reaches that much further on each side."""
    start, end = loops["start" + side], loops["end" + side]
    return pd.DataFrame(
        {"chrom": loops["chrom" + side], "start": (2 * start - end).clip(0), "end": 2 * end - start}
    )
