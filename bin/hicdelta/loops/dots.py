"""Dots at one bin size: places that exceed every one of their local backgrounds.

The backgrounds follow HiCCUPS (Rao et al. 2014). Here each is a count with noise of its own, so a dot is
tested against it by the test of two Poisson rates, and its p-value is the largest of those tests (an
intersection-union test; Berger 1982).
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

from hicdelta.arrays import Bools, Floats, Ints
from hicdelta.loops.background import at
from hicdelta.loops.screening import NearMap, candidates
from hicdelta.loops.windows import AWAY, BELL, DOT_RADIUS, NEAREST, RADIUS, STEPS, batches

MAX_REACH = 500  # diagonals; longer loops are left to coarser bins
FINE_BIN, FINE_REACH = 1_000, 100  # finer bins are there for short loops, and their bands must fit in memory
KEPT_Z = 3.1  # a p-value of 0.001, which still helps to place a loop that coarser bins show
MISFIT = 0.05  # biases and decay are not exact, so no background is known better than to this share
BAIT_MISFIT = 0.15  # along a bait's line: each bias there rests on a few baits, and carries their TADs
LEAST_OVER_PRODUCT = 1 + 2 * MISFIT
CLEAR_LEVEL = 0.05  # a peak with a larger `edge_pvalue` may well be a corner or the end of a stripe
NO_DATA = 1e-9

_BEFORE, _AFTER = STEPS < -DOT_RADIUS, STEPS > DOT_RADIUS
# Left, below, right and above: the first two point at the diagonal. Quarter k lies between arms k and k + 1.
ARMS = np.array([np.rot90(np.outer(BELL[RADIUS], _BEFORE), turns) for turns in range(4)])
QUARTERS = np.array([np.rot90(np.outer(_AFTER, _BEFORE), turns) for turns in range(4)], float)
AROUND = np.array([AWAY > DOT_RADIUS, ARMS[0] + ARMS[2], ARMS[1] + ARMS[3]], float)  # ring, row and column
AROUND_LINES, ARM_LINES = [2, 0, 1], [0, 1, 0, 1]  # which of row, column and ring each lies in


@dataclass(frozen=True)
class Dots:
    peaks: pd.DataFrame  # row, column, observed, expected, z, pvalue, edge_pvalue
    tests: Ints  # the number made on each diagonal, of which the peaks are the best


def reach_of(max_distance: int, resolution: int) -> int:
    """The number of diagonals to search for loops of up to `max_distance` bp, in bins of `resolution` bp."""
    return min(max_distance // resolution, FINE_REACH if resolution < FINE_BIN else MAX_REACH) + 1


def find_dots(near: NearMap, reach: int) -> Dots:
    """The peaks on the first `reach` diagonals, with their tests, and how many pixels each diagonal has."""
    places = candidates(near, reach)
    peaks = _peaks(near, places)
    # Loops share anchors, so a dot's row or column often holds another, which must not pass for a stripe.
    if len(clear := peaks.loc[peaks["edge_pvalue"] <= CLEAR_LEVEL, ["row", "column"]].to_numpy()):
        is_beside = _are_beside(places, clear)
        again = _peaks(near.without_dots(clear), places[is_beside]).rename(np.flatnonzero(is_beside).item)
        peaks = pd.concat([peaks[~is_beside[peaks.index]], again]).sort_index()
    tests = near.background.pixels()[:reach] * (np.arange(reach) >= NEAREST)
    return Dots(peaks.reset_index(drop=True), tests)


def _are_beside(places: Ints, dots: Ints) -> Bools:
    """Whether another dot reaches into the window. One that overlaps the place may be part of it."""
    first, second = scipy.spatial.KDTree(dots).query(places, 2, p=np.inf)[0].T
    nearest = np.where(first > 0, first, second)
    return (nearest > 2 * DOT_RADIUS) & (nearest <= RADIUS + DOT_RADIUS)


def _peaks(near: NearMap, places: Ints) -> pd.DataFrame:
    """Those of the places that are worth keeping, indexed by their number."""
    is_kept = np.concatenate([_poisson_z(near, places[batch]) >= KEPT_Z for batch in batches(len(places))])
    peaks = measure_dots(near, places[is_kept]).set_axis(np.flatnonzero(is_kept))
    return peaks[peaks["z"] >= KEPT_Z]


def measure_dots(near: NearMap, places: Ints) -> pd.DataFrame:
    """The columns of `Dots.peaks` for each of `places`, which is places × (row, column) in bins."""
    parts = [_measured(near, places[batch]) for batch in batches(len(places))]
    return pd.DataFrame({name: np.concatenate([part[name] for part in parts]) for name in parts[0]})


def _poisson_z(near: NearMap, places: Ints) -> Floats:
    """A quick bound on z, which most candidates fail."""
    sums = _counted(*near.windows(places), np.vstack([BELL[None], AROUND]))
    return _least(_z_scores(sums[..., :1], sums[..., 1:]), _are_uncaught(near, places)[:, AROUND_LINES])


def _are_uncaught(near: NearMap, places: Ints) -> Bools:
    """For a dot's row, its column and its ring (places × 3), whether it lacks the bait that the dot has."""
    on_baits = near.on_baits(places) & near.lines_suffice
    return np.column_stack([~on_baits & on_baits[:, ::-1], np.zeros(len(places), bool)])


def _least(z: Floats, is_uncaught: Bools, enough: Floats | float = 0) -> Floats:
    """Of each place's tests. A background that no bait catches has too few contacts to confirm a dot.

    It counts only if its z is not `enough`.
    """
    return np.where(is_uncaught & (z > enough), np.inf, z).min(axis=1)


def _line_z(centre: Floats, arms: Floats, is_uncaught: Bools) -> Floats:
    """Against the half-stripes that a bait catches.

    A stripe that crosses the bait's line looks like a dot on it. So the other half-stripes must be about as
    low as the caught ones: within 2 of the z that they would then give.
    """
    level = np.nan_to_num(_levels(arms) * ~is_uncaught).max(axis=1, keepdims=True)
    if_as_low = _z_scores(centre, np.array([arms[1] * level, arms[1]]))
    return _least(_z_scores(centre, arms), is_uncaught, np.maximum(if_as_low - 2, 0))


def _measured(near: NearMap, places: Ints) -> dict[str, np.ndarray]:
    observed, expected = near.windows(places)
    dispersion = _dispersion(observed, expected)

    def counted(regions: Floats, means: Floats = expected) -> Floats:
        return _counted(observed, means, regions) / dispersion[:, None]

    centre, around, arms = counted(BELL[None]), counted(AROUND), counted(ARMS)
    is_uncaught = _are_uncaught(near, places)
    z = np.where(
        around[1, :, 0] > NO_DATA, _least(_z_scores(centre, around), is_uncaught[:, AROUND_LINES]), 0
    )

    # Bins at the end of a TAD have fewer contacts, which lowers their biases and lifts the TAD's corner.
    # Biases from only the contacts that point into the TAD do not.
    rows, columns = at(near.downstream, places[:, :1] + STEPS), at(near.upstream, places[:, 1:] + STEPS)
    one_sided = expected * rows[:, :, None].astype(np.float32) * columns[:, None, :].astype(np.float32)
    inward = _z_scores(counted(BELL[None], one_sided), _inexact(counted(ARMS[:2], one_sided), MISFIT))
    edge_z = np.hstack([_z_scores(centre, _inexact(arms, MISFIT)), inward]).min(axis=1)
    is_corner = _is_corner(centre, arms, counted(QUARTERS))
    # On a bait, the bait's own lines may confirm a dot instead. Between two, only they can.
    joins_baits = near.on_baits(places).all(axis=1)
    line_z = _line_z(centre, _inexact(arms, BAIT_MISFIT), is_uncaught[:, ARM_LINES])
    edge_z = np.maximum(
        np.where(is_corner | joins_baits, -np.inf, edge_z),
        np.where(is_uncaught.any(axis=1) | joins_baits, line_z, -np.inf),
    )
    # Where gaps hide a half-stripe, or half of the dot, nothing tells a dot from a corner.
    is_hidden = (arms[1] <= NO_DATA).any(axis=1) | (np.tensordot(expected > 0, BELL) < BELL.sum() / 2)
    return {
        "row": places[:, 0],
        "column": places[:, 1],
        "observed": centre[0, :, 0] * dispersion,
        "expected": centre[1, :, 0] * dispersion * np.fmax.reduce(_levels(around), axis=1),
        "z": z,
        "pvalue": scipy.special.ndtr(-z),
        "edge_pvalue": np.where(is_hidden, 1, scipy.special.ndtr(-edge_z)),
    }


def _inexact(backgrounds: Floats, misfit: float) -> Floats:
    """With as few counts as leave the same level an error of counting plus `misfit`."""
    return backgrounds / (1 + misfit**2 * backgrounds[0])


def _is_corner(centre: Floats, arms: Floats, quarters: Floats) -> Bools:
    """Whether the centre is clearly not above what the highest quarter and its two arms predict for it.

    That prediction holds whatever the biases are. Their errors matter only in deep maps, so in shallow ones
    the noise of four counts must not rule a dot out.
    """
    highest, each = np.nan_to_num(_levels(quarters)).argmax(axis=1), np.arange(centre.shape[1])
    sums = [
        centre[..., 0],
        quarters[:, each, highest],
        arms[:, each, highest],
        arms[:, each, (highest + 1) % 4],
    ]
    own, quarter, first, second = map(_levels, sums)
    error = np.sqrt(sum(1 / (observed + 0.5) for observed, _ in sums))
    return own * np.maximum(quarter, NO_DATA) * np.exp(2 * error) < LEAST_OVER_PRODUCT * first * second


def _counted(observed: Floats, expected: Floats, regions: Floats) -> Floats:
    """Observed and expected (2 × places × regions), scaled so that the variance equals the mean.

    A weighted sum then behaves as a Poisson count (Fay and Feuer 1997).
    """
    observed, expected, weights = (each.reshape(-1, AWAY.size) for each in (observed, expected, regions))
    weights = weights.T.astype(np.float32)
    sums = np.array([observed @ weights, expected @ weights], float)
    return sums * sums[1] / np.maximum(expected @ weights**2, NO_DATA)


def _levels(sums: Floats) -> Floats:
    return sums[0] / np.where(sums[1] > NO_DATA, sums[1], np.nan)


def _dispersion(observed: Floats, expected: Floats) -> Floats:
    """How many times more a window's pixels vary than Poisson counts do, and at least 1.

    It is Pearson's statistic of neighbouring pixels outside the dot, along the rows or along the columns,
    whichever is less: the edge of a stripe or a TAD disturbs only one of them.
    """
    found = []
    for counts, means in ((observed, expected), (observed.swapaxes(1, 2), expected.swapaxes(1, 2))):
        (x, y), (a, b) = ((each[:, :-1], each[:, 1:]) for each in (counts, means))
        variance = (x + y) * a * b * (np.minimum(AWAY[:-1], AWAY[1:]) > DOT_RADIUS)
        is_used = variance > 0
        squares = np.divide((x * b - y * a) ** 2, variance, out=np.zeros_like(variance), where=is_used)
        found.append(squares.sum(axis=(1, 2)) / np.maximum(is_used.sum(axis=(1, 2)), 1))
    return np.minimum(*found).clip(min=1).astype(float)


def _z_scores(centre: Floats, backgrounds: Floats) -> Floats:
    """By the likelihood ratio of two Poisson rates. A masked background says nothing against a dot."""
    own, others = centre[0], backgrounds[0]
    share = np.maximum(centre[1], NO_DATA) / (
        np.maximum(centre[1], NO_DATA) + np.maximum(backgrounds[1], NO_DATA)
    )
    mean = (own + others) * share
    deviance = 2 * (
        scipy.special.rel_entr(own, mean) + scipy.special.rel_entr(others, (own + others) * (1 - share))
    )
    z = np.sign(own - mean) * np.sqrt(np.maximum(deviance, 0))
    return np.where(backgrounds[1] > NO_DATA, z, np.inf)
