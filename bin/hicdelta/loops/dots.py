"""Dots at one bin size: places that exceed every one of their local backgrounds.

The backgrounds follow HiCCUPS (Rao et al. 2014). Here each is a count with noise of its own, so a dot is
tested against it by the binomial test of two Poisson rates, and its p-value is the largest of those tests
(an intersection-union test; Berger 1982).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import spatial, special

from hicdelta.arrays import Bools, Floats, Ints
from hicdelta.loops.background import Band
from hicdelta.loops.tiles import MARGIN, ROWS, Box, Tile, square

# The weight of a dot's middle pixel, and of each square of pixels around it: a bell, and one half as wide.
BELLS = ((1, 0.75, 0.3), (1, 0.3))
NEAREST = 4  # diagonals; nearer, no pixel is left between a dot and the diagonal
MAX_REACH = 500  # diagonals; longer loops are left to coarser bins
RADIUS = 10  # of the surroundings
DOT_RADIUS = 2  # pixels this near belong to one dot
LEAST_ENRICHMENT = 1.2  # a very deep map shows faint ripples beyond doubt, and they are no loops
KEPT_Z = 2.3  # a p-value of 0.01; no weaker place could be called
NO_DATA = 1e-6  # the rounding error of a box's expected count is below this


@dataclass(frozen=True)
class Dots:
    peaks: pd.DataFrame  # row, column, bell, observed, expected, height, pvalue, edge_pvalue
    tests: Ints  # the number made on each diagonal, of which the peaks are the best
    probed: Floats  # the z-score of each of the `probes`


def reach_of(max_distance: int, resolution: int) -> int:
    """The number of diagonals to search."""
    return min(max_distance // resolution + 1, MAX_REACH + 1)


def band_width(reach: int) -> int:
    """The diagonals that the backgrounds of those pixels touch."""
    return reach + 2 * RADIUS + 1


def find_dots(band: Band, reach: int, is_finest: bool, probes: pd.DataFrame | None = None) -> Dots:
    """Tests every pixel. The narrow bell stands in for finer bins, so only the finest size needs it.

    `probes` are the peaks of other maps, to be measured in this one too.
    """
    bells = range(len(BELLS) if is_finest else 1)
    places = np.zeros((0, 3), int) if probes is None else probes[["row", "column", "bell"]].to_numpy()
    probed, tests, found = np.zeros(len(places)), np.zeros(reach, int), []
    covered = np.flatnonzero(band.bias)
    for first in np.unique(covered // ROWS * ROWS) if len(covered) else [0]:
        tile = Tile(band, first, reach)
        squares = [tile.everywhere(square(radius)) for radius in range(DOT_RADIUS + 1)]
        usable = (squares[0][1] > NO_DATA) & (np.arange(reach) >= NEAREST)
        tests += len(bells) * usable.sum(axis=0)
        ring = tile.everywhere(square(RADIUS)) - squares[-1]
        level = ring[0] / np.maximum(ring[1], NO_DATA)
        for bell in bells:
            # A quick look, which lets through all that the tests could keep.
            observed, expected = _under_bell(squares, BELLS[bell])
            rows, distances = np.nonzero(usable & (observed > _screen(expected * level)))
            found.append(_tested(tile, first + rows, first + rows + distances, bell))
            here = (places[:, 0] // ROWS * ROWS == first) & (places[:, 2] == bell)
            if here.any():
                probed[here] = _z_scores(*_counts(tile, *places[here, :2].T, BELLS[bell])[:2]).min(axis=0)
    pixels = pd.DataFrame({name: np.concatenate([each[name] for each in found]) for name in found[0]})
    peaks = pixels[_are_peaks(pixels)]
    peaks = peaks[peaks["observed"] >= LEAST_ENRICHMENT * peaks["expected"]]
    return Dots(peaks.reset_index(drop=True), tests, probed)


def _screen(mean: Floats) -> Floats:
    return np.maximum(LEAST_ENRICHMENT * mean, mean + KEPT_Z * np.sqrt(np.maximum(mean, 1)))


def _tested(tile: Tile, rows: Ints, columns: Ints, bell: int) -> dict[str, np.ndarray]:
    """The columns of `Dots.peaks`, for those of the pixels that are worth keeping."""
    centre, around, sides = _counts(tile, rows, columns, BELLS[bell])
    z = _z_scores(centre, around)
    kept = (z.min(axis=0) >= KEPT_Z) & np.isfinite(z[0])
    centre, around, sides = centre[..., kept], around[..., kept], sides[..., kept]
    return {
        "row": rows[kept],
        "column": columns[kept],
        "bell": np.full(kept.sum(), bell),
        "observed": centre[0],
        "expected": centre[1] * (around[0] / np.maximum(around[1], NO_DATA)).max(axis=0),
        "height": z[0, kept],  # above the ring, which has the least noise and so places a dot best
        "pvalue": _binomial_pvalues(centre, around).max(axis=0),
        "edge_pvalue": _binomial_pvalues(centre, sides).max(axis=0),
    }


def _counts(tile: Tile, rows: Ints, columns: Ints, bell: Sequence[float]) -> tuple[Floats, Floats, Floats]:
    """Observed and expected in the centre (2 × n), around it (2 × 3 × n), and to its sides (2 × 5 × n).

    Around it lie the ring, and the stripes along its row and its column. Its sides are each half of those
    stripes, and the quarter towards the diagonal, which is inside a TAD whose corner this is.
    """
    edge = len(bell) - 1

    def nested(box: Callable[[int], Box]) -> Floats:
        return np.array([tile.around(rows, columns, box(radius)) for radius in range(len(bell))])

    centre = nested(square)
    left, right = nested(lambda r: (-r, r, -MARGIN, -edge - 1)), nested(lambda r: (-r, r, edge + 1, MARGIN))
    above, below = nested(lambda r: (-MARGIN, -edge - 1, -r, r)), nested(lambda r: (edge + 1, MARGIN, -r, r))
    ring = tile.around(rows, columns, square(RADIUS)) - tile.around(rows, columns, square(DOT_RADIUS))
    inward = tile.around(rows, columns, (0, RADIUS, -RADIUS, 0)) - tile.around(
        rows, columns, (0, edge, -edge, 0)
    )
    around = [ring, _under_bell(left + right, bell), _under_bell(above + below, bell)]
    sides = [inward, *(_under_bell(half, bell) for half in (left, right, above, below))]
    return _under_bell(centre, bell), np.stack(around, axis=1), np.stack(sides, axis=1)


def _under_bell(boxes: Sequence[Floats] | Floats, bell: Sequence[float]) -> Floats:
    """The weighted observed and expected of nested boxes, scaled so that the variance equals the mean.

    The sum then behaves as a Poisson count (Fay and Feuer 1997).
    """
    weights = np.array([*bell, 0])
    total = sum(step * box for step, box in zip(-np.diff(weights), boxes, strict=False))
    variance = sum(step * box[1] for step, box in zip(-np.diff(weights**2), boxes, strict=False))
    return total * (total[1] / np.maximum(variance, NO_DATA))


def _share(centre: Floats, backgrounds: Floats) -> Floats:
    """The centre's share of the contacts in both, if it is no dot."""
    own = np.maximum(centre[1], NO_DATA)
    return own / (own + np.maximum(backgrounds[1], NO_DATA))


def _z_scores(centre: Floats, backgrounds: Floats) -> Floats:
    """By the likelihood ratio, which is quick, and still ranks dots whose p-values round to 0."""
    own, others = np.maximum(centre[0], 0), np.maximum(backgrounds[0], 0)
    mean = (own + others) * _share(centre, backgrounds)
    deviance = 2 * (special.rel_entr(own, mean) + special.rel_entr(others, own + others - mean))
    z = np.sign(own - mean) * np.sqrt(np.maximum(deviance, 0))
    return np.where(backgrounds[1] > NO_DATA, z, np.inf)  # a masked background says nothing against a dot


def _binomial_pvalues(centre: Floats, backgrounds: Floats) -> Floats:
    """Jeffreys' form of the one-sided test, which is close to the mid-p value. 0 for a masked background."""
    pvalues = special.betainc(centre[0] + 0.5, backgrounds[0] + 0.5, _share(centre, backgrounds))
    return np.where(backgrounds[1] > NO_DATA, pvalues, 0)


def _are_peaks(pixels: pd.DataFrame) -> Bools:
    """True where no higher pixel lies within the same dot."""
    pairs = spatial.KDTree(pixels[["row", "column"]]).query_pairs(DOT_RADIUS, np.inf, output_type="ndarray")
    height = pixels["height"].to_numpy()
    is_peak = np.ones(len(pixels), bool)
    is_peak[np.where(height[pairs[:, 0]] < height[pairs[:, 1]], pairs[:, 0], pairs[:, 1])] = False
    return is_peak
