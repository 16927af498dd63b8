"""A tile's score in a library: log2 of its contacts over those expected if it were folded like the pool."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from hicdelta.arrays import Floats, Ints
from hicdelta.differential.scores import Scores

PRIOR = 0.5  # contacts, added to both sides of a ratio
LEAST_CONTACTS = 10  # in a tile of the mean library; fewer could show no change among so many tests
LEAST_CELLS, MOST_CELLS = 200, 50_000  # that overdispersion is read from
PER_LOG2 = 1 / np.log(2) ** 2  # from the variance of a natural logarithm
STORED = np.float16  # three digits are far finer than counting noise
SQUARE, ROW, COLUMN, BETWEEN = range(4)  # shapes; the last is a square between chromosomes
BOX = ["start1", "end1", "start2", "end2"]
# Offsets are fitted to counts that are held within this range of them (Huber), so that changes bend none.
USUAL_SDS, USUAL_SHARE = 2, 0.2


def tile_scores(tiles: pd.DataFrame, observed: Iterable[Floats], expected: Iterable[Floats]) -> Scores:
    """log2 of `observed` over `expected` contacts. NaN where none are expected.

    Both give each library's tiles in turn, so that only the small, stored numbers are held for all.
    """
    values, variances = [], []
    for found, due in zip(observed, expected, strict=True):
        known = np.where(due > 0, found + PRIOR, np.nan)
        values.append(np.log2(known / (due + PRIOR)).astype(STORED))
        variances.append(np.maximum(PER_LOG2 / known, np.finfo(STORED).smallest_subnormal).astype(STORED))
    return Scores(tiles, np.transpose(values), np.transpose(variances))


def tile_table(
    chrom1: object, chrom2: object, size: Ints | int, shape: Ints | int, box: Ints
) -> pd.DataFrame:
    """The features: each tile's chromosomes, the side of its squares, its shape and its `BOX`, in bp."""
    table = pd.DataFrame({"chrom1": chrom1, "chrom2": chrom2, **dict(zip(BOX, box, strict=True))})
    return table.assign(size=size, shape=shape).astype({"size": np.int32, "shape": np.int8})


def testing_variances(values: Floats, variances: Floats) -> Floats:
    """The counting variances with which a test of log ratios follows the Poisson likelihood ratio.

    With 1 / count, the fewer contacts a library keeps the less sure its loss would seem. To third order, the
    deviance of a count c from a mean m is c^(2/3) · m^(1/3) · log²(c / m).

    Args:
        values: Tiles × the compared libraries, as `tile_scores` gives them.
        variances: The same.
    """
    counts, ratios = PER_LOG2 / variances, np.exp2(values)
    with np.errstate(invalid="ignore"):
        common = np.nansum(counts, axis=1) / np.nansum(counts / ratios, axis=1)
    return variances * np.cbrt(ratios / common[:, None])


def usual(observed: Floats, expected: Floats) -> Floats:
    """The counts, held within what counting and replicates would give around `expected`."""
    slack = USUAL_SDS * (np.sqrt(expected) + 1) + USUAL_SHARE * expected
    return np.clip(observed, expected - slack, expected + slack)


def overdispersion(observed: Floats, expected: Floats) -> float:
    """How many times Poisson's variance the counts have, as where duplicates were kept. It is at least 1.

    This is Pearson's statistic in cells with few contacts, where counting outweighs all else. What a cell's
    residual shares with the next one's is a change of folding, and is taken off. So it needs no replicates.

    Args:
        observed: Libraries × cells, with neighbours side by side.
        expected: The same.
    """
    pool = observed.sum(axis=0)
    few = np.flatnonzero((pool >= LEAST_CONTACTS) & (pool <= 4 * LEAST_CONTACTS * len(observed)))
    if len(few) < LEAST_CELLS or len(observed) < 2:
        return 1.0
    few, degrees = few[:MOST_CELLS], len(observed) - 1
    residuals = (observed[:, few] - expected[:, few]) / np.sqrt(expected[:, few].clip(min=1))
    return max(float(np.mean((np.diff(residuals) ** 2).sum(axis=0))) / 2 / degrees, 1.0)
