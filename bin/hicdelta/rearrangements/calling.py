"""From the surveys of one library to its junctions."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import scipy

from hicdelta.arrays import Bools, Floats
from hicdelta.rearrangements.edges import TAIL, WINDOWS, dispersions, edges_of
from hicdelta.rearrangements.survey import BETWEEN, LEAST_Z, WAYS, BlockSurvey

ENDS = ["chrom1", "position1", "way1", "chrom2", "position2", "way2"]
COLUMNS = [*ENDS, "resolution", "window", "contacts", "fold", "pvalue", "padj"]
SAME_WITHIN = 3  # bins: nearer corners that face the same way are one junction
SMALLEST_P = 1e-300


def call_junctions(surveys: Sequence[BlockSurvey], fdr: float) -> pd.DataFrame:
    """The corners that are significant over all places, ways, windows and bin sizes that were searched.

    Each class of distance at each bin size gets an equal part of the error rate (weighted Benjamini–Hochberg,
    Genovese, Roeder and Wasserman 2006). Only a junction's best corner counts as a discovery.

    Returns:
        COLUMNS, best first. Positions are the breaks in bp, and `window` is in bins of `resolution`.
    """
    tables = [each.candidates for each in surveys if each.candidates is not None]
    if not tables:
        return pd.DataFrame(columns=COLUMNS)
    table = pd.concat(tables, ignore_index=True)
    observed, expected = np.concatenate([each.sums for each in surveys], axis=1)
    dispersion, spread = (each.reindex(table["stratum"]).to_numpy() for each in _null(surveys))
    edges = edges_of(observed, expected).clumped(np.fmax(dispersion, 1))
    by_window = edges.z(np.fmax(spread, table[["least_spread"]].to_numpy()))
    rows, best = np.arange(len(table)), by_window.argmax(axis=1)
    table = table.assign(
        position1=(table["bin1"] + (table["way1"] < 0)) * table["resolution"],
        position2=(table["bin2"] + (table["way2"] < 0)) * table["resolution"],
        z=by_window[rows, best],
        window=WINDOWS[best],
        contacts=observed[rows, 0, best],
        fold=np.exp(edges.log_ratio.min(axis=1)[rows, best]),
    )
    table = table[table["z"] >= LEAST_Z].reset_index(drop=True)
    second = np.maximum(table["copy_z"], _opposite_z(table))
    z = np.where(second >= LEAST_Z, np.maximum(table["z"], (table["z"] + second) / np.sqrt(2)), table["z"])
    log_p = scipy.special.log_ndtr(-z) + np.log(2)  # with and without the second sign
    table = table.assign(
        pvalue=np.exp(log_p).clip(SMALLEST_P), log_false=log_p + np.log(_tests(surveys, table))
    )

    table = table[table["log_false"] <= np.log(fdr * max(len(table), 1) + SMALLEST_P)]
    table = table.sort_values("log_false", kind="stable").reset_index(drop=True)
    table = table[same_as(table) == np.arange(len(table))]
    table = table[~_is_edge_of_another(table)]
    false = np.exp(table["log_false"].to_numpy()) / np.arange(1, len(table) + 1)
    table["padj"] = np.minimum.accumulate(false[::-1])[::-1].clip(SMALLEST_P)
    return table.loc[table["padj"] <= fdr, COLUMNS].reset_index(drop=True)


def same_as(junctions: pd.DataFrame) -> np.ndarray:
    """For each row, the first row that is the same junction: itself, unless an earlier one lies close by."""
    firsts = np.arange(len(junctions))
    positions, sizes = junctions[["position1", "position2"]].to_numpy(), junctions["resolution"].to_numpy()
    for rows in junctions.groupby(["chrom1", "chrom2", "way1", "way2"]).indices.values():
        while len(rows):
            apart = abs(positions[rows] - positions[rows[0]]).max(axis=1)
            is_same = apart <= SAME_WITHIN * np.maximum(sizes[rows], sizes[rows[0]])
            firsts[rows[is_same]], rows = rows[0], rows[~is_same]
    return firsts


def _is_edge_of_another(table: pd.DataFrame) -> Bools:
    """Where a junction's bright edge passes a TAD's end or a further break, it makes a fainter corner.

    The rows come best first.
    """
    found = np.zeros(len(table), bool)
    for rows in table.groupby(["chrom1", "chrom2"]).indices.values():
        own = table.iloc[rows]
        positions, ways = own[["position1", "position2"]].to_numpy(), own[["way1", "way2"]].to_numpy()
        sizes, folds = own["resolution"].to_numpy(), own["fold"].to_numpy()
        for index, row in enumerate(rows):
            inward = (positions[index] - positions) * ways
            shares_end = (abs(inward) <= np.maximum(sizes, sizes[index])[:, None]) & (ways == ways[index])
            is_on_edge = (shares_end & (inward[:, ::-1] > 0)).any(axis=1)
            found[row] = (is_on_edge & (folds >= folds[index]))[:index].any()
    return found


def _null(surveys: Sequence[BlockSurvey]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The dispersion of the counts, and σ, from the random corners: each strata × windows."""
    strata = np.concatenate([each.random_strata for each in surveys])
    sums = np.concatenate([each.random_sums for each in surveys], axis=1).astype(float)
    sampled = pd.DataFrame(dispersions(*sums)).groupby(strata)
    # Less its standard error, so that a few corners cannot make a map look clumped.
    dispersion = (sampled.mean() - sampled.sem()).fillna(1).clip(lower=1)
    spreads = edges_of(*sums).clumped(dispersion.loc[strata].to_numpy()).spread_to_pass()
    return dispersion, pd.DataFrame(spreads).groupby(strata).quantile(1 - TAIL)


def _opposite_z(table: pd.DataFrame) -> Floats:
    """The best z of a corner that faces the opposite way: an inversion's or a swap's other junction."""
    own = table[(table["distance_class"] == BETWEEN) | (table["way1"] == table["way2"])]
    keys = ["chrom1", "chrom2", "resolution", "way1", "way2", "position1", "position2"]
    best, found = own.groupby(keys)["z"].max(), np.zeros(len(table))
    for step1, step2 in np.ndindex(3, 3):
        wanted = own.assign(
            way1=-own["way1"],
            way2=-own["way2"],
            position1=own["position1"] + (step1 - 1) * own["resolution"],
            position2=own["position2"] + (step2 - 1) * own["resolution"],
        )
        found[own.index] = np.fmax(found[own.index], best.reindex(pd.MultiIndex.from_frame(wanted[keys])))
    # An inserted piece has its two junctions at one break of the host, and at its own two ends.
    between = table[table["distance_class"] == BETWEEN]
    for host in ("position1", "position2"):
        keys = ["chrom1", "chrom2", "resolution", "way1", "way2", host]
        wanted = between.assign(way1=-between["way1"], way2=-between["way2"])[keys]
        best = between.groupby(keys)["z"].max().reindex(pd.MultiIndex.from_frame(wanted))
        found[between.index] = np.fmax(found[between.index], best)
    return found


def _tests(surveys: Sequence[BlockSurvey], table: pd.DataFrame) -> Floats:
    """For each candidate, the tests in its class, times the number of classes."""
    pixels = (
        pd.DataFrame([each.pixels for each in surveys]).groupby([each.resolution for each in surveys]).sum()
    )
    own = pixels.to_numpy()[pixels.index.get_indexer(table["resolution"]), table["distance_class"]]
    return own * len(WAYS) * len(WINDOWS) * np.count_nonzero(pixels)
