"""Searches one block for corners, and samples what folding makes of corners there."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from hicdelta.arrays import Bools, Floats, Ints
from hicdelta.contacts.copy_number import SD_PER_MAD
from hicdelta.contacts.coverage import coverage_products
from hicdelta.contacts.resolution import LONGEST_TAD_BP
from hicdelta.rearrangements.blocks import Block
from hicdelta.rearrangements.edges import (
    COMPARTMENT_SPREAD,
    REACH,
    TAD_SPREAD,
    WINDOWS,
    edges_of,
    window_sums,
)
from hicdelta.rearrangements.shape import LEAST_BINS, LEAST_SHARE, shape_checks
from hicdelta.rearrangements.visibility import Visibility

WAYS = np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)])  # that a quadrant can run from its corner
NEAREST = 4  # bins from the main diagonal
FARTHEST_CLASS = 7  # distances are classed by their doublings, up to 2⁷ bins
BETWEEN = 0  # the class of corners between two chromosomes
LEAST_Z = 3  # of a candidate, and of a second sign
STRIPE_Z = 9
GAIN_Z, FAR_GAIN_Z = 2, 1  # of a short duplication's coverage, and of its far contacts, which are fewer
COPY_WINDOWS = (4, 8, 16)  # bins on each side of a break
LEAST_COVERAGE_SD = np.log(4 / 3) / LEAST_Z  # of a step, so that less than one copy in four is no sign
# A pixel is looked at as a corner only if it exceeds what its distance gives by these, and by LEAST_SHARE.
LEAST_FOLD = 1.5
LEAST_ERRORS = 2.5
LEAST_BIAS = 1 / 3  # at a corner; bins with less coverage are mostly repeats
CORNERS_AT_ONCE = 1024


@dataclass(frozen=True)
class BlockSurvey:
    """What one block at one bin size adds to a library's search."""

    resolution: int
    candidates: (
        pd.DataFrame | None
    )  # chrom, bin and way of both ends; distance_class, stratum, least_spread, copy_z
    sums: Floats  # (observed, expected) × candidates × quadrants × WINDOWS; 0 for a window that does not fit
    random_strata: Ints
    random_sums: Floats  # as `sums`
    pixels: Floats  # searched in each class of distance


def survey(block: Block, random_corners: int, rng: np.random.Generator) -> BlockSurvey:
    """Finds the candidates of a block, and samples about `random_corners` in each class of distance."""
    corners = _bright(block)
    for sieve, at_once in (
        (_stepping, 16 * CORNERS_AT_ONCE),
        (_clear, CORNERS_AT_ONCE),
        (_shaped, CORNERS_AT_ONCE),
    ):
        if len(corners):
            corners = np.concatenate([sieve(block, each) for each in _pieces(corners, at_once)])
    table = None
    if len(corners):
        table = pd.DataFrame(corners, columns=["bin1", "bin2", "way1", "way2"]).assign(
            chrom1=block.first.chrom,
            chrom2=block.second.chrom,
            resolution=block.resolution,
            distance_class=_classes(block, corners),
            stratum=_strata(block, corners),
            least_spread=least_spreads(block, corners),
            copy_z=_copy_z(block.first, block.first.sums.total, corners) if block.is_within else 0.0,
        )
    random = _random(block, random_corners, rng)
    sampled = np.concatenate([_sums(block, each) for each in _pieces(random)], axis=1)
    sums = _sums(block, corners)
    return BlockSurvey(
        block.resolution, table, sums, _strata(block, random), sampled.astype(np.float32), _pixels(block)
    )


def clear_sides(block: Block, corners: Ints) -> Ints:
    """For each corner, the side of the largest square that stays clear of the main diagonal, in bins."""
    return (
        (corners[:, 1] - corners[:, 0]) // 2
        if block.is_within
        else np.full(len(corners), np.iinfo(np.int32).max)
    )


def _pieces(corners: Ints, at_once: int = CORNERS_AT_ONCE) -> list[Ints]:
    return np.array_split(corners, len(corners) // at_once + 1)


def _sums(block: Block, corners: Ints, patches: Floats | None = None) -> Floats:
    """Give the corners' `patches` where they have been cut already."""
    patches = block.patches(corners, REACH, layers=2) if patches is None else patches[:2]
    return window_sums(patches) * (clear_sides(block, corners)[:, None, None] >= WINDOWS)


def _best_z(block: Block, corners: Ints, patches: Floats | None = None) -> Floats:
    """The most that each corner's z can be: at the least σ."""
    edges = edges_of(*_sums(block, corners, patches))
    return edges.z(least_spreads(block, corners)[:, None]).max(axis=1)


def _bright(block: Block) -> Ints:
    """Each pixel that is bright enough, as a corner in each of the four ways."""
    from hicdelta.rearrangements.corner_kernels import bright_pixels

    least = np.maximum(LEAST_FOLD * block.usual, block.usual + LEAST_SHARE * block.joined[1])
    if block.is_within:
        least[:NEAREST] = np.inf
    rows, columns = bright_pixels(*block.arrays, block.usual, least, LEAST_ERRORS, block.is_within)
    is_seen = np.minimum(block.first.bias[rows], block.second.bias[columns]) >= LEAST_BIAS
    pixels = np.column_stack([rows, columns])[is_seen]
    return np.column_stack([pixels.repeat(len(WAYS), axis=0), np.tile(WAYS, (len(pixels), 1))])


def _stepping(block: Block, corners: Ints) -> Ints:
    """Those that could pass. A look at two bins on each side settles most, at a tenth of the cost."""
    observed, expected = window_sums(block.patches(corners, 2, layers=2))[..., -1]
    return corners[
        (observed[:, :1] * expected[:, 1:3] > LEAST_FOLD * observed[:, 1:3] * expected[:, :1]).all(axis=1)
    ]


def _clear(block: Block, corners: Ints) -> Ints:
    return corners[_best_z(block, corners) >= LEAST_Z]


def least_spreads(block: Block, corners: Ints) -> Floats:
    """For each corner, the least σ of folding at its distance."""
    return np.where(_is_near(block, corners), TAD_SPREAD, COMPARTMENT_SPREAD)


def _is_near(block: Block, corners: Ints) -> Bools:
    return block.is_within & ((corners[:, 1] - corners[:, 0]) * block.resolution <= LONGEST_TAD_BP)


def _shaped(block: Block, corners: Ints) -> Ints:
    squares, fits = clear_sides(block, corners).clip(LEAST_BINS, REACH), np.zeros(len(corners), bool)
    for side in np.unique(squares).tolist():
        own = corners[squares == side]
        patches = block.patches(own, REACH)
        square = shape_checks(patches, side, side)
        square["is_broad"] |= _is_near(block, own)  # there TADs make the background too uneven to tell
        is_square = np.all(list(square.values()), axis=0)
        # A short piece that was moved far makes a stripe. So do small compartments, but faintly.
        is_stripe = _best_z(block, own, patches) >= STRIPE_Z if side == REACH else np.zeros(len(own), bool)
        if is_stripe.any():
            checks = [shape_checks(patches, *sides) for sides in ((side, LEAST_BINS), (LEAST_BINS, side))]
            is_stripe &= np.any([np.all(list(each.values()), axis=0) for each in checks], axis=0)
        fits[squares == side] = is_square | is_stripe
    corners = corners[fits]
    # A TAD with a loop at its corner looks like a duplication, but for the copies.
    is_doubtful = _is_near(block, corners) & (corners[:, 2] > corners[:, 3])
    if is_doubtful.any():
        total, far = (
            _copy_z(block.first, each, corners) for each in (block.first.sums.total, block.first.sums.far)
        )
        is_doubtful &= (total < GAIN_Z) | (far < FAR_GAIN_Z)
    return corners[~is_doubtful]


def _random(block: Block, count: int, rng: np.random.Generator) -> Ints:
    first, second = block.first.bins, block.second.bins
    if block.is_within:
        edges = np.append(2 ** np.arange(int(np.log2(NEAREST)), FARTHEST_CLASS + 1), np.inf)
        edges = np.unique(edges.clip(max=first[-1] - first[0] + 1)).astype(int)
        distances = rng.integers(edges[:-1], edges[1:], (count, len(edges) - 1)).ravel()
        rows = rng.choice(first, len(distances)) - distances * rng.integers(2, size=len(distances))
        pixels = np.column_stack([rows, rows + distances])
        pixels = pixels[np.isin(pixels, first).all(axis=1)]
    else:
        pixels = np.column_stack([rng.choice(first, count), rng.choice(second, count)])
    return np.column_stack([pixels, WAYS[rng.integers(len(WAYS), size=len(pixels))]])


def _distance_classes(distances: Ints) -> Ints:
    return np.log2(distances).astype(int).clip(max=FARTHEST_CLASS)


def _classes(block: Block, corners: Ints) -> Ints:
    return (
        _distance_classes(corners[:, 1] - corners[:, 0])
        if block.is_within
        else np.full(len(corners), BETWEEN)
    )


def _strata(block: Block, corners: Ints) -> Ints:
    """Corners share a σ by bin size, distance, and whether they face the diagonal as those of TADs do."""
    facing = (corners[:, 2] - corners[:, 3]) // 2 + 1 if block.is_within else 0
    return (np.int64(block.resolution) * (FARTHEST_CLASS + 1) + _classes(block, corners)) * 3 + facing


def _pixels(block: Block) -> np.ndarray:
    if not block.is_within:
        return np.bincount(
            [BETWEEN], [float(len(block.first.bins) * len(block.second.bins))], FARTHEST_CLASS + 1
        )
    pairs = coverage_products((block.first.bias > 0) * 1.0)[NEAREST:].round()
    return np.bincount(_distance_classes(np.arange(len(pairs)) + NEAREST), pairs, FARTHEST_CLASS + 1)


def _copy_z(seen: Visibility, coverage: Floats, corners: Ints) -> Floats:
    """How clearly the coverage falls between the two breaks of a deletion, or rises between a duplication's.

    Each break has the z of its step among all steps of the chromosome. Both must show it, so the smaller
    counts, twice.
    """
    logs, found = np.log1p(coverage[seen.bins]), np.zeros(len(corners))
    running = np.concatenate([[0], np.cumsum(logs)])
    first, stop = np.searchsorted(seen.bins, corners[:, :2] + (corners[:, 2:] < 0)).T
    for window in COPY_WINDOWS:
        if len(logs) > 4 * window:
            steps = running[2 * window :] - 2 * running[window:-window] + running[: -2 * window]
            steps = np.pad(
                steps / max(SD_PER_MAD * np.median(abs(steps)), window * LEAST_COVERAGE_SD), window
            )
            z = np.sqrt(2) * np.minimum(steps[first] * corners[:, 2], steps[stop] * corners[:, 3])
            found = np.where(stop - first >= window, np.maximum(z, found), found)
    return found * (corners[:, 2] != corners[:, 3])
