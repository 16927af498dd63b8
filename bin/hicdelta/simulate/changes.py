"""Sites along a chromosome, and the change that is planted at each."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from hicdelta.arrays import Floats, Ints

WHOLE = (0.0, 1.0)
# The reference's and the target's TADs, as fractions of the site.
ARRANGEMENTS = {
    "none": ([WHOLE], [WHOLE]),
    "strength-up": ([WHOLE], [WHOLE]),
    "strength-down": ([WHOLE], [WHOLE]),
    "loss": ([WHOLE], []),
    "gain": ([], [WHOLE]),
    "split": ([WHOLE], [(0.0, 0.5), (0.5, 1.0)]),
    "merge": ([(0.0, 0.5), (0.5, 1.0)], [WHOLE]),
    "zoom": ([WHOLE], [(0.0, 0.65)]),
    "complex": ([(0.0, 0.33), (0.33, 1.0)], [(0.0, 0.67), (0.67, 1.0)]),
}
MIN_CHANGED_BINS = 10


@dataclass(frozen=True)
class Site:
    """The bins from `first` up to `stop`. The contacts that a change touches move by `size`, in log2."""

    first: int
    stop: int
    kind: str = "none"
    size: float = 0.0

    def inside(self, target: bool) -> Floats:
        """1 for each pixel of the site's square that lies in one of that condition's TADs."""
        n = self.stop - self.first
        square = np.zeros((n, n))
        for start, end in ARRANGEMENTS[self.kind][target]:
            tad = slice(round(start * n), round(end * n))
            square[tad, tad] = 1
        return square

    def log2_ratio(self) -> Floats:
        """Target over reference, for each pixel of the site's square."""
        uniform = {"strength-up": 1, "strength-down": -1}.get(self.kind, 0)
        return self.size * (self.inside(True) - self.inside(False) + uniform)


def random_edges(first: int, stop: int, shortest: int, longest: int, rng: np.random.Generator) -> Ints:
    """Edges of back-to-back sites between two bins."""
    edges = first + np.cumsum([0, *rng.integers(shortest, longest + 1, (stop - first) // shortest)])
    return edges[edges <= stop]


def plant(
    spans: Sequence[tuple[int, int]],
    kinds: Sequence[str],
    share: float,
    size: float,
    rng: np.random.Generator,
) -> list[Site]:
    """Changes about `share` of the spans, taking the kinds in turn. No two changed spans touch."""
    changed: dict[int, str] = {}
    turn = int(rng.integers(len(kinds)))
    for index in rng.permutation(len(spans)).tolist():
        first, stop = spans[index]
        apart = all(stop < spans[other][0] or spans[other][1] < first for other in changed)
        if len(changed) < round(share * len(spans)) and stop - first >= MIN_CHANGED_BINS and apart:
            changed[index] = kinds[(turn + len(changed)) % len(kinds)]
    return [
        Site(first, stop, changed[index], size) if index in changed else Site(first, stop)
        for index, (first, stop) in enumerate(spans)
    ]


def add_square(band: Floats, site: Site, square: Floats) -> None:
    """Adds a site's square to a band, in place."""
    rows, columns = np.triu_indices(len(square))
    band[site.first + rows, columns - rows] += square[rows, columns]


def truth_table(chrom: str, sites: Sequence[Site], resolution: int) -> pd.DataFrame:
    """A row for each site: its place in bp, the change that was planted there, and its size in log2."""
    rows = [(chrom, s.first * resolution, s.stop * resolution, s.kind, s.size) for s in sites]
    return pd.DataFrame(rows, columns=["chrom", "start", "end", "change", "size"])
