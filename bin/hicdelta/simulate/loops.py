"""Loops of a simulated chromosome, and the change that is planted in each."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from hicdelta.arrays import Floats
from hicdelta.simulate.changes import Site

HEIGHTS = (1.5, 2.5)  # log2 of a dot's middle over its surroundings
STEP = 1.0  # by which a stronger loop is higher
# The reference's and the target's height, from the loop's own.
CHANGES = {
    "none": lambda height: (height, height),
    "gained": lambda height: (0, height),
    "lost": lambda height: (height, 0),
    "stronger": lambda height: (height, height + STEP),
    "weaker": lambda height: (height + STEP, height),
}
SD_BP, SD_BINS = 10_000, (0.6, 1.5)  # of a dot's bell
RADIUS = 4  # bins, beyond which a bell is cut
SHORTEST_BINS = 8


@dataclass(frozen=True)
class Loop:
    row: int
    column: int
    change: str
    heights: tuple[float, float]  # in the reference and the target


def random_loops(sites: Sequence[Site], count: int, share: float, rng: np.random.Generator) -> list[Loop]:
    """Up to `count` dots that do not touch: one at the corner of half the TADs, and the rest inside TADs."""
    roomy = [site for site in sites if site.stop - site.first > SHORTEST_BINS]
    places = [(site.first, site.stop - 1) for site in roomy if rng.random() < 0.5]
    for index in rng.integers(len(roomy), size=10 * count) if roomy else []:
        length = rng.integers(SHORTEST_BINS, roomy[index].stop - roomy[index].first)
        row = int(rng.integers(roomy[index].first, roomy[index].stop - length))
        places.append((row, row + int(length)))
    taken: dict[tuple[int, int], None] = {}
    near = range(-2 * RADIUS, 2 * RADIUS + 1)
    for row, column in places:
        if len(taken) < count and not any((row + i, column + j) in taken for i in near for j in near):
            taken[row, column] = None
    kinds = rng.choice(list(CHANGES), len(taken), p=[1 - share, *[share / 4] * 4]).tolist()
    return [
        Loop(row, column, kind, CHANGES[kind](rng.uniform(*HEIGHTS)))
        for (row, column), kind in zip(sorted(taken), kinds, strict=True)
    ]


def add_loops(band: Floats, loops: Sequence[Loop], target: bool, resolution: int) -> None:
    """Adds the dots to a band of log2 enrichments, in place."""
    down, across = np.indices((2 * RADIUS + 1, 2 * RADIUS + 1)).reshape(2, -1) - RADIUS
    bell = np.exp(-(down**2 + across**2) / (2 * np.clip(SD_BP / resolution, *SD_BINS) ** 2))
    for loop in loops:
        rows, distances = loop.row + down, loop.column + across - loop.row - down
        inside = (rows >= 0) & (rows < len(band)) & (distances < band.shape[1])
        band[rows[inside], distances[inside]] += np.log2(1 + (2 ** loop.heights[target] - 1) * bell[inside])


def loop_truth(chrom: str, loops: Sequence[Loop], resolution: int) -> pd.DataFrame:
    """The planted loops as BEDPE, with their change and their height in each condition."""
    rows = []
    for loop in loops:
        first, second = ((chrom, at * resolution, (at + 1) * resolution) for at in (loop.row, loop.column))
        rows.append((*first, *second, loop.change, *map(float, loop.heights)))
    anchors = [name + side for side in "12" for name in ("chrom", "start", "end")]
    return pd.DataFrame(rows, columns=[*anchors, "change", "reference", "target"])
