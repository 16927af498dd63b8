"""One known junction in one block: where exactly its breaks lie, and how strong it is."""

from dataclasses import dataclass

import numpy as np
import scipy

from hicdelta.arrays import Floats, Ints
from hicdelta.rearrangements.blocks import Block
from hicdelta.rearrangements.edges import HALF_A_CONTACT, edges_of
from hicdelta.rearrangements.survey import clear_sides, least_spreads

SLACK = 1.5  # how far a break may move from where it was found, in the bins that it was found in
SUPPORT = 3.84  # of deviance: the 95% interval of a break
LEAST_WINDOW = 2  # bins


@dataclass(frozen=True)
class Quadrant:
    """A junction's square of contacts."""

    contacts: float
    strength: float  # its excess over what a junction on every copy would add
    log2_ratio: float  # of observed over expected, against both neighbours
    variance: float  # of that, from counting
    fold: float  # against the brighter neighbour
    z: float


def corner_of(positions: Ints, ways: Ints, resolution: int) -> Ints:
    """Two breaks in bp as one corner: [[bin1, bin2, way1, way2]]. Each goes to the nearest end of a bin."""
    edges = (np.asarray(positions) + resolution // 2) // resolution
    return np.array([[*(edges - (ways < 0)), *ways]])


def quadrant(block: Block, positions: Ints, ways: Ints, window: int) -> Quadrant | None:
    """Measures a square of `window` bp at two breaks. None if it, or both its neighbours, cannot be seen."""
    corner = corner_of(positions, ways, block.resolution)
    side = min(max(window // block.resolution, LEAST_WINDOW), max(int(clear_sides(block, corner)[0]), 1))
    for bin_, way, own in zip(corner[0, :2], ways, (block.first, block.second), strict=True):
        if not own.bias[(bin_ + way * np.arange(side)).clip(0, len(own.bias) - 1)].any():
            return None  # stepping over the masked bins would measure another place
    sums = block.patches(corner, side).reshape(3, 2, side, 2, side).sum(axis=(2, 4), dtype=float)
    observed, expected, joined = sums[:, [1, 0, 1], [1, 1, 0]]
    if not (expected[0] > 0 and expected[1:].sum() > 0 and joined[0] > 0):
        return None
    inside, beside = observed[0] + HALF_A_CONTACT, observed[1:].sum() + HALF_A_CONTACT
    background = expected[0] * observed[1:].sum() / expected[1:].sum()
    # The same pseudo-count stands above and below, so a library without contacts there scores 0.
    usual = background + HALF_A_CONTACT
    edges = edges_of(observed[None, :, None], expected[None, :, None])
    return Quadrant(
        contacts=observed[0],
        strength=max(observed[0] - background, 0) / joined[0],
        log2_ratio=np.log2(inside / usual),
        variance=(1 / inside + min(1 / beside * (background / usual) ** 2, 1 / usual)) / np.log(2) ** 2,
        fold=np.exp(edges.log_ratio.min()),
        z=edges.z(least_spreads(block, corner)[:, None]).item(),
    )


def placed(block: Block, positions: Ints, ways: Ints, found_at: int, window: int) -> Ints:
    """Moves each break to the likeliest step in its quadrant's edge.

    Args:
        positions: The two breaks, in bp.
        found_at: The bin size in which they were found, in bp.
        window: The side of the quadrant that was tested, in bp.

    Returns:
        2 breaks × (likeliest, lowest, highest), in bp. The last two bound a 95% likelihood interval.
    """
    size, corner = block.resolution, corner_of(positions, ways, block.resolution)
    slack, depth = int(SLACK * found_at / size), max(min(window, 2 * found_at) // size, 1)
    length = min(max(window // size, LEAST_WINDOW), max(int(clear_sides(block, corner)[0]), 1))
    reach = max(slack + depth, length)
    patches, found = block.patches(corner, reach, layers=2)[:, 0].astype(float), []
    for axis, side in enumerate((block.first, block.second)):
        lines = np.moveaxis(patches, 1 + axis, 1)[:, :, reach : reach + length].sum(axis=2)
        shifts = np.arange(-slack, slack + 1)
        evidence = _step_deviance(lines, reach + shifts, depth)
        ranks = (block.places(corner)[0, axis] + ways[axis] * shifts).clip(0, len(side.bins) - 1)
        breaks = (side.bins[ranks] + (ways[axis] < 0)) * size
        best = np.lexsort((abs(shifts), -evidence))[0]
        likely = breaks[evidence >= evidence[best] - SUPPORT]
        found.append([breaks[best], likely.min(), likely.max()])
    return np.array(found)


def _step_deviance(lines: Floats, places: Ints, depth: int) -> Floats:
    """The Poisson deviance of a rise at each of `places`, in the observed and expected `lines`."""
    running = np.pad(lines.cumsum(axis=1), [(0, 0), (1, 0)])
    before = running[:, places] - running[:, [places[0] - depth]]
    after = running[:, [places[-1] + depth]] - running[:, places]
    with np.errstate(divide="ignore", invalid="ignore"):
        likelihood = sum(
            scipy.special.xlogy(observed, observed / expected) for observed, expected in (before, after)
        )
    return np.where(after[0] * before[1] > before[0] * after[1], 2 * np.nan_to_num(likelihood), -np.inf)
