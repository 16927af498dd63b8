"""Measuring and comparing models. Points are bins × 3, in their order along the chromosome."""

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist

from hicdelta.arrays import Floats, Ints


def step_length(points: Floats) -> float:
    """The median distance between neighbours on the chain."""
    steps = np.linalg.norm(np.diff(points, axis=0), axis=1)
    return float(np.median(steps[steps > 0]))


def radius_of_gyration(points: Floats) -> float:
    """The root-mean-square distance of the points from their centre."""
    return float(np.sqrt(points.var(axis=0).sum()))


def resampled(points: Floats, places: Floats | Ints, n: int) -> Floats:
    """The chain's points at places 0 to n − 1, interpolated from its points at `places`."""
    return np.column_stack([np.interp(np.arange(n), places, axis) for axis in points.T])


def principal_axes(points: Floats) -> Floats:
    """The points, centred and turned so that x is the longest axis and z the shortest.

    Each axis is signed so that the chain runs towards its positive side, which makes the view repeatable.
    """
    left, lengths, _ = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
    return left * lengths * np.where(np.arange(len(points)) @ left < 0, -1, 1)


def superposed(moving: Floats, fixed: Floats, *, resize: bool = True) -> Floats:
    """`moving`, shifted, turned and, if that fits better, mirrored onto `fixed`: contacts have no handedness.

    Resizing gives both one radius of gyration. Least squares would shrink a poor match towards a point.
    """
    centred, centre = moving - moving.mean(axis=0), fixed.mean(axis=0)
    left, _, right = np.linalg.svd(centred.T @ (fixed - centre))
    scale = radius_of_gyration(fixed) / radius_of_gyration(moving) if resize else 1
    return scale * centred @ left @ right + centre


def relative_rmsd(moving: Floats, fixed: Floats) -> float:
    """The RMS deviation after superposition, in radii of gyration: 0 if alike, √2 if unrelated."""
    squares = ((superposed(moving, fixed) - fixed) ** 2).sum(axis=1)
    return float(np.sqrt(squares.mean())) / radius_of_gyration(fixed)


def distance_correlation(first: Floats, second: Floats) -> float:
    """Pearson's correlation between the two models' distances, over all pairs."""
    one, other = pdist(first), pdist(second)
    one -= one.mean()
    other -= other.mean()
    return float(one @ other / np.sqrt((one @ one) * (other @ other)))


def neighbour_distance(points: Floats, k: int) -> Floats:
    """From each point to its k-th nearest neighbour; NaN if there are too few."""
    distances = KDTree(points).query(points, [k + 1])[0][:, 0]
    return np.where(np.isfinite(distances), distances, np.nan)
