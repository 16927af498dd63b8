"""The map of a whole genome, in bins large enough to draw."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from hicdelta.contacts.genome import Chromsizes
from hicdelta.rearrangements.blocks import Block


def coarse_picture(block: Block, size: int, chromsizes: Chromsizes) -> dict[str, np.ndarray]:
    """One block in bins of `size` bp, as the columns of BEDPE and `value`.

    That is the contacts over the product of the two coverages. Bins without coverage have no rows. Within a
    chromosome there is only the upper triangle.
    """
    sides = (block.first, block.second)
    groups = [np.arange(len(side.bias)) * block.resolution // size for side in sides]
    seen1, seen2 = (
        np.bincount(group, side.bias * np.sqrt(side.sums.total.sum() / max(side.bias.sum(), 1)))
        for group, side in zip(groups, sides, strict=True)
    )
    pixels = block.counts.tocoo()
    is_seen = (block.first.bias[pixels.row] > 0) & (block.second.bias[pixels.col] > 0)
    places = groups[0][pixels.row] * len(seen2) + groups[1][pixels.col]
    contacts = np.bincount(places, pixels.data * is_seen, len(seen1) * len(seen2)).reshape(len(seen1), -1)
    exposure = np.outer(seen1, seen2)
    if block.is_within:
        exposure = np.triu(exposure) - np.diag(exposure.diagonal() / 2)
    rows, columns = np.nonzero(exposure)
    table: dict[str, np.ndarray] = {}
    for number, side, bins in zip("12", sides, (rows, columns), strict=True):
        ends = np.minimum((bins + 1) * size, chromsizes[side.chrom])
        names = np.full(len(bins), side.chrom, object)
        table |= {f"chrom{number}": names, f"start{number}": bins * size, f"end{number}": ends}
    genome_bins = sum(chromsizes.values()) / block.resolution
    return table | {"value": contacts[rows, columns] / exposure[rows, columns] * genome_bins}


def joined_picture(parts: Sequence[Mapping[str, np.ndarray]]) -> pd.DataFrame:
    """One table from `coarse_picture` of several blocks."""
    return pd.DataFrame({name: np.concatenate([part[name] for part in parts]) for name in parts[0]})
