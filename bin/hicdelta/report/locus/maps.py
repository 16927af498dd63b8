"""Contact maps made comparable, pooled into pixels, and ready to be drawn. scripts/tiles.js does the same."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import scipy
from scipy import sparse

from hicdelta.arrays import Bools, Floats, Ints
from hicdelta.contacts import offsets
from hicdelta.contacts.coverage import coverage_products
from hicdelta.contacts.expected import mean_by_distance
from hicdelta.contacts.matrix import (
    Contacts,
    band,
    coarsen,
    partners,
    pixel_runs,
    with_values,
    within_distances,
)
from hicdelta.features.contacts.normalised import SINGLES
from hicdelta.io.maps import ContactMap
from hicdelta.report.locus import levels

PRIOR_CONTACTS = 8  # added to each side of a ratio, which calms one of few contacts
CHANCE = 2  # standard errors of counting
SCALING_DIAGONALS = 50  # maps are brought to equal depth over these
RATIO_LIMIT = 1.0  # log2
DEPTH_SHARE = 0.37  # of a view's length: a TAD that fills its middle third just fits
RING = (1.5, 5)  # a dot's surroundings, in widths of its anchor
MATCHED = {"crossing": "across its ends", "sides": "on its two sides", "ring": "around its dot"}

Mask = Callable[[Ints, Ints], Bools]  # of the pixels with these two rows


@dataclass(frozen=True)
class Pixels:
    """One chromosome's balanced map, on the scale of its counts, in pixels of `step` bp."""

    step: int
    sums: sparse.csr_array  # upper triangle
    unmasked: Floats  # the share of each pixel's bins
    usual: Floats  # an unchanged pixel on each diagonal; that of two maps differs by their depth and decay
    coverage: float  # an average bin's near contacts, which stand for the map's depth

    def pooled(self, factor: int) -> "Pixels":
        unmasked = np.add.reduceat(self.unmasked, np.arange(0, len(self.unmasked), factor)) / factor
        usual = pooled_decay(self.usual, factor)
        return Pixels(self.step * factor, coarsen(self.sums, factor), unmasked, usual, self.coverage)

    def near(self, depth: int) -> "Pixels":
        """With only the first `depth` diagonals."""
        return (
            self if depth >= len(self.unmasked) else replace(self, sums=within_distances(self.sums, 0, depth))
        )

    def expected(self, depth: int) -> Floats:
        """The usual pixel on each of the first `depth` diagonals."""
        return np.pad(self.usual[:depth], (0, max(depth - len(self.usual), 0)))

    def band(self, first: int, stop: int, depth: int) -> Floats:
        """[row, d] is pixel (first + row, first + row + d). NaN where masked or past the chromosome's end."""
        sums = band(self.sums[first:stop, first : stop + depth], depth)
        unmasked = self.unmasked[first : stop + depth]
        areas = (unmasked[:, None] * partners(unmasked, depth, 0))[: len(sums)]
        return np.divide(sums, areas, out=np.full(sums.shape, np.nan), where=areas > 0)


def pooled_decay(usual: Floats, factor: int) -> Floats:
    """The usual pixel on each diagonal, once `factor` bins are summed into one."""
    pairs = factor - abs(np.arange(1 - factor, factor))  # of bins in a pixel, by distance from its middle
    return np.convolve(usual, pairs)[factor - 1 : factor - 1 + len(usual) : factor]


def diagonal_means(sums: sparse.csr_array, unmasked: Floats) -> Floats:
    """The mean pixel on each diagonal of an upper triangle, over the whole chromosome."""
    totals = np.zeros(len(unmasked))
    for run, rows in pixel_runs(sums):
        totals += np.bincount(sums.indices[run] - rows, sums.data[run], len(unmasked))
    return mean_by_distance(totals, coverage_products(unmasked))


def comparable(
    maps: Sequence[ContactMap], chrom: str, resolution: int, is_alone: bool = False
) -> Iterator[Pixels]:
    """Each map in turn, with the weights of `aligned`."""
    return on_one_decay(*aligned(maps, chrom, resolution, is_alone))


def aligned(
    maps: Sequence[ContactMap], chrom: str, resolution: int, is_alone: bool = False
) -> tuple[list[Contacts], Bools]:
    """The maps with weights that give contacts, and that they share, so that a change shows whole.

    A bin that another map lacks, as in a deletion, keeps this map's own. With `is_alone`, all bins do.

    Returns:
        The maps; and for each bin, whether all have it, and in their usual copy number.
    """
    read, found = [each.read(chrom, resolution) for each in maps], []
    together, is_usual = offsets.comparable_with_copies(read)
    for source, own, shared in zip(maps, read, read if is_alone else together, strict=True):
        scale = np.median((shared.weights / own.weights)[shared.valid]) if shared.valid.any() else 1
        weights = np.where(shared.valid, shared.weights, own.weights * scale)
        found.append(replace(own, weights=weights / (1 if source.holds_counts else _one_contact(own) ** 0.5)))
    return found, is_usual & together[0].valid


def _one_contact(normalised: Contacts) -> float:
    """The value of a single contact. It is overrated where a map is so deep that few pixels hold one."""
    values = normalised.counts.data
    return float(np.quantile(values[values > 0], SINGLES)) if values.any() else 1.0


def on_one_decay(maps: Sequence[Contacts], shared: Bools) -> Iterator[Pixels]:
    """Each map in turn. Its `usual` is the fullest map's, times their usual ratio among `shared` bins."""
    fullest = max(maps, key=lambda each: each.counts.nnz)
    yardstick = weighted(fullest)
    standard = levels.stretch_sums(yardstick.sums, shared)
    for contacts in maps:
        if contacts is fullest:
            yield yardstick
            continue
        sums = _balanced(contacts)
        ratios = levels.by_distance(standard, levels.stretch_sums(sums, shared), contacts.n_bins)
        yield _pixels(contacts, sums, yardstick.usual * ratios if np.isfinite(ratios).all() else None)


def weighted(contacts: Contacts) -> Pixels:
    """One map alone, whose `usual` is the mean of each diagonal."""
    return _pixels(contacts, _balanced(contacts), None)


def _balanced(contacts: Contacts) -> sparse.csr_array:
    counts, weights = contacts.counts, np.nan_to_num(contacts.weights).astype(np.float32)
    values = counts.data.astype(np.float32)
    for run, rows in pixel_runs(counts):
        values[run] *= weights[rows]
        values[run] *= weights[counts.indices[run]]
    return with_values(counts, values)


def _pixels(contacts: Contacts, sums: sparse.csr_array, usual: Floats | None) -> Pixels:
    unmasked = contacts.valid.astype(float)
    usual = diagonal_means(sums, unmasked) if usual is None else usual
    return Pixels(contacts.resolution, sums, unmasked, usual, float(usual[1:SCALING_DIAGONALS].sum()))


@dataclass(frozen=True)
class Cut:
    """The part of a map that a figure shows."""

    values: Floats  # as `Pixels.band` gives them, or a rectangle
    expected: Floats  # of each of its columns, or of each pixel
    coverage: float


def at_equal_depth(cuts: Sequence[Cut]) -> list[Cut]:
    """Each map at the depth of the shallowest."""
    least = min((each.coverage for each in cuts if each.coverage), default=1)
    scales = [least / (each.coverage or 1) for each in cuts]
    return [
        Cut(each.values * scale, each.expected * scale, least)
        for each, scale in zip(cuts, scales, strict=True)
    ]


def surroundings(feature: Mapping[str, Any], how: str, step: int, first: int) -> Mask:
    """The pixels with which the test compares a feature.

    Args:
        feature: Its start and end; for `sides` also before and after, and for `ring` its anchors. All in bp.
        how: A key of `MATCHED`.
        step: The size of a pixel, in bp.
        first: The pixel that is row 0.
    """
    start, end = feature["start"], feature["end"]

    def holds(low: float, high: float, rows: Ints) -> Bools:
        return (int(low / step + 0.5) - first <= rows) & (rows < int(high / step + 0.5) - first)

    def in_ring(one: Ints, other: Ints) -> Bools:
        a, b = (
            sum(ends) // 2 // step - first for ends in ((start, feature["end1"]), (feature["start2"], end))
        )
        away = np.maximum(abs(one - a), abs(other - b)) / max(1, (feature["end1"] - start) / step)
        return (RING[0] < away) & (away <= RING[1])

    def on_a_side(one: Ints, other: Ints) -> Bools:
        middle = (start + end) / 2
        sides = (middle - feature["before"], middle), (middle, middle + feature["after"])
        return np.any([holds(*side, one) & holds(*side, other) for side in sides], axis=0)

    def crosses(one: Ints, other: Ints) -> Bools:
        return holds(start, end, one) != holds(start, end, other)

    return {"crossing": crosses, "sides": on_a_side, "ring": in_ring}[how]


def matched(reference: Cut, target: Cut, around: Mask | None = None) -> Floats:
    """The target's band with the reference's distance decay.

    With a feature's `surroundings`, those match the reference's too, at each doubling of distance. What then
    differs at the feature is its change, as the test measures that.
    """
    values = target.values * _quotient(reference.expected, target.expected, 1)
    if around is None:
        return values
    rows, distances = np.mgrid[: len(values), : values.shape[1]]
    doublings = np.log2(np.maximum(distances, 1)).astype(int)
    used = around(rows, rows + distances) & (distances > 0) & np.isfinite(values + reference.values)
    before, after = (
        np.bincount(doublings[used], each[used], doublings.max() + 1) for each in (reference.values, values)
    )
    return values * _quotient(before, after, _quotient(before.sum(), after.sum(), 1))[doublings]


def _quotient(above: np.ndarray, below: np.ndarray, otherwise: Floats | float) -> Floats:
    return np.where(above * below > 0, above / np.where(below > 0, below, 1), otherwise)


def log_ratio(reference: Floats, target: Floats) -> Floats:
    """Target over reference in log2, of two bands or two rectangles. NaN where either is masked.

    A pixel of few contacts is drawn towards the ratio of the nine around it, as far as that exceeds chance
    (Breiman's non-negative garrote). So chance looks pale, and a wide change keeps its size.
    """
    is_known = np.isfinite(reference + target)
    excess, total = (
        scipy.ndimage.convolve(np.where(is_known, each, 0), np.ones((3, 3)), mode="constant")
        for each in (target - reference, target + reference)
    )
    beyond_chance = (excess**2 - CHANCE**2 * total).clip(min=0)
    lean = np.divide(beyond_chance, excess * total, out=np.zeros(total.shape), where=beyond_chance > 0)
    return np.log2((target + PRIOR_CONTACTS * (1 + lean)) / (reference + PRIOR_CONTACTS * (1 - lean)))


def colour_range(bands: Sequence[Floats]) -> tuple[float, float]:
    """The contacts at the two ends of the maps' one scale."""
    shown = np.concatenate([values[:, 1:].ravel() for values in bands])
    shown = shown[shown > 0]
    low, high = np.percentile(shown, [2, 99.5]) if len(shown) else (1, 10)
    return float(low), float(max(high, low * 10**0.5))


def as_square(values: Floats) -> Floats:
    """The symmetric square that holds a whole band, with NaN outside it."""
    upper = np.full((sum(values.shape),) * 2, np.nan)
    np.put_along_axis(upper[: len(values)], _columns(values), values, axis=1)
    return np.fmax(upper, upper.T)


def _columns(values: Floats) -> Ints:
    return np.add.outer(*map(np.arange, values.shape))
