"""The test of a corner: is a quadrant brighter than both its neighbours, by more than folding makes it?

For one neighbour, T is the log of the ratio of observed over expected in the quadrant to that in the
neighbour, and c is the signed root of the Poisson deviance of the two. Folding adds a normal error to T, with
standard deviation σ. So 1 / z² = 1 / c² + σ² / T², which is z = T / √(v + σ²) with the counting variance v.
Both edges must be there, so the corner has the smaller z: an intersection–union test (Berger 1982).
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
import scipy

from hicdelta.arrays import Floats

WINDOWS = np.array([1, 2, 4, 8])  # the sides of the squares that are compared, in bins
REACH = int(WINDOWS[-1])
# σ is never so small that the corners of folding would be three SDs out, however rare they are in a map:
TAD_SPREAD = np.log(2) / 3
COMPARTMENT_SPREAD = np.log(2.5) / 3  # beyond the longest TAD, and between chromosomes
TAIL = 0.01  # σ is set so that this share of random corners passes a test at this level
FEW_CONTACTS = (5, 50)
HALF_A_CONTACT = 0.5


@dataclass(frozen=True)
class Edges:
    """Each array is corners × 2 neighbours × windows, and 0 where the quadrant is not the brighter."""

    log_ratio: Floats  # T
    counting_z: Floats  # c

    def clumped(self, dispersion: Floats) -> "Edges":
        """For contacts that come in clumps: the deviance over the `dispersion`, as in quasi-Poisson."""
        return Edges(self.log_ratio, self.counting_z / np.sqrt(dispersion[:, None, :]))

    def z(self, spread: Floats) -> Floats:
        """Corners × windows, for σ as corners × windows or corners × 1."""
        spread = spread[:, None, :]
        product = self.log_ratio * self.counting_z
        return (product / np.maximum(np.hypot(self.log_ratio, spread * self.counting_z), 1e-30)).min(axis=1)

    def spread_to_pass(self) -> Floats:
        """Corners × windows: the largest σ at which each would pass a test at the level TAIL."""
        squares = self.log_ratio**2 * (
            scipy.special.ndtri(TAIL) ** -2 - np.maximum(self.counting_z, 1e-3) ** -2
        )
        return np.sqrt(squares.clip(min=0)).min(axis=1)


def window_sums(patches: Floats) -> Floats:
    """Sums `Block.patches` over each quadrant, in each of the WINDOWS that fit.

    Returns:
        3 × corners × 4 × windows. The three are the patches' layers. The four are the corner's quadrant, its
        neighbours across the first and the second break, and the opposite one.
    """
    side = patches.shape[-1]
    sums = patches.reshape(-1, side * side) @ _masks(side // 2)
    return sums.reshape(*patches.shape[:2], 4, sums.shape[-1] // 4).astype(float)


def edges_of(observed: Floats, expected: Floats) -> Edges:
    """How far a quadrant exceeds its two neighbours. Both arrays are corners × quadrants × windows."""
    inside, due, beside, due_beside = observed[:, :1], expected[:, :1], observed[:, 1:3], expected[:, 1:3]
    with np.errstate(divide="ignore", invalid="ignore"):
        rate = (inside + beside) / (due + due_beside)
        deviance = scipy.special.xlogy(inside, inside / (rate * due)) + scipy.special.xlogy(
            beside, beside / (rate * due_beside)
        )
        log_ratio = np.log((inside + HALF_A_CONTACT) / due * due_beside / (beside + HALF_A_CONTACT))
    is_edge = (due > 0) & (inside * due_beside > beside * due) & (log_ratio > 0)
    return Edges(np.where(is_edge, log_ratio, 0), np.sqrt(2 * np.where(is_edge, deviance, 0).clip(min=0)))


def dispersions(observed: Floats, expected: Floats) -> Floats:
    """Corners × windows: Pearson's χ² of the quadrant against a neighbour, less what folding adds to it.

    It is 1 on average if contacts come singly. In a pool of few cells they come in clumps. It is NaN where
    there are too few contacts to tell, or so many that folding decides.
    """
    total = observed[:, 0] + observed[:, 1]
    with np.errstate(divide="ignore", invalid="ignore"):
        part = expected[:, 0] / (expected[:, 0] + expected[:, 1])
        variance = total * part * (1 - part)
        excess = (observed[:, 0] - total * part) ** 2 / variance - variance * COMPARTMENT_SPREAD**2
    return np.where((total >= FEW_CONTACTS[0]) & (total <= FEW_CONTACTS[1]) & (variance > 0), excess, np.nan)


@cache
def _masks(reach: int) -> Floats:
    windows = WINDOWS[reach >= WINDOWS]
    masks = np.zeros((2 * reach, 2 * reach, 4, len(windows)), np.float32)
    for index, window in enumerate(windows):
        inside, outside = slice(reach, reach + window), slice(reach - window, reach)
        for quadrant, (rows, columns) in enumerate(
            [(inside, inside), (outside, inside), (inside, outside), (outside, outside)]
        ):
            masks[rows, columns, quadrant, index] = 1
    return masks.reshape(4 * reach * reach, -1)
