"""A quick look at every pixel near the diagonal, for the few that are worth a test."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from hicdelta.arrays import Bools, Floats, Ints
from hicdelta.contacts.matrix import bin_count
from hicdelta.contacts.offsets import is_covered
from hicdelta.contacts.pooling import among
from hicdelta.loops.background import Background, at, captured_background, fit_background
from hicdelta.loops.windows import ACROSS, AWAY, BELL, BLOCK, DOT_RADIUS, DOWN, NEAREST, RADIUS

ROWS_AT_ONCE = 32 * BLOCK
LEAST_Z = 3  # no weaker place could be called among the tests of even a small map
LEAST_ENRICHMENT = 1.2  # a very deep map shows faint ripples beyond doubt, and they are no loops
# The square root of a weighted sum of counts has an SD of ½ √(Σw² / Σw).
LEAST_HEIGHT = float(LEAST_Z / 2 * np.sqrt((BELL[AWAY <= 1] ** 2).sum() / BELL[AWAY <= 1].sum()))


@dataclass(frozen=True)
class NearMap:
    """A chromosome's contacts near the diagonal."""

    band: Floats  # as `matrix.band`
    background: Background
    # Each bin's observed over expected contacts with later bins, and with earlier ones.
    downstream: Floats
    upstream: Floats
    baits: Bools | None = None  # for each bin, if the map is captured
    lines_suffice: bool = False  # whether one bait's line alone can confirm a dot
    dots: Bools | None = None  # a band of the pixels that are no background for any other dot

    def windows(self, places: Ints) -> tuple[Floats, Floats]:
        """The observed and the expected counts (places × 21 × 21) around each row and column."""
        expected, pixels = self.background.windows(places), self._pixels(places)
        if self.dots is not None:
            expected *= ~self.dots.take(pixels, mode="clip") | (AWAY <= DOT_RADIUS)
        return self.band.take(pixels, mode="clip") * (expected > 0), expected

    def on_baits(self, places: Ints) -> Bools:
        """Whether a bait lies in or beside the row, and the column (places × 2)."""
        if self.baits is None:
            return np.zeros(places.shape, bool)
        return at(1.0 * self.baits, places[..., None] + np.arange(-1, 2)).sum(axis=2) > 0

    def without_dots(self, places: Ints) -> "NearMap":
        """The same map, whose windows leave out these dots, except in their own middle."""
        dots = np.zeros(self.band.shape, bool)
        dots.put(self._pixels(places)[:, AWAY <= DOT_RADIUS], True, mode="clip")
        return replace(self, dots=dots)

    def _pixels(self, places: Ints) -> Ints:
        """Where the windows lie in the flattened band."""
        step = self.band.shape[1] - 1
        return (places[:, 0] * step + places[:, 1])[:, None, None] + (DOWN * step + ACROSS)


def width_for_reach(reach: int) -> int:
    """Enough for the windows around the pixels of the first `reach` diagonals."""
    return bin_count(reach + 2 * RADIUS, BLOCK) * BLOCK


def empty_band(n_bins: int, reach: int) -> Floats:
    """A band of zeros, of that width."""
    return np.zeros((n_bins, width_for_reach(reach)), np.float32)


def add_counts(band: Floats, counts: sparse.csr_array, factor: int) -> None:
    """Adds an upper triangle of raw counts, whose bins are `factor` times as fine as the band's."""
    from hicdelta.loops.kernels import add_to_band

    counts = counts if counts.has_sorted_indices else counts.sorted_indices()
    add_to_band(
        *(np.require(each, np.int32, ["C", "W"]) for each in (counts.indptr, counts.indices, counts.data)),
        factor,
        band,
    )


def near_map(band: Floats, baits: Bools | None = None, lines_suffice: bool = False) -> NearMap:
    """Masks the poor bins of a band of counts, (bins, diagonals), and fits its background."""
    from hicdelta.loops.kernels import masked_sums

    n_bins, width = band.shape
    valid = is_covered(masked_sums(band, np.ones(n_bins, np.float32))[:2, :n_bins].sum(axis=0))
    sums = masked_sums(band, valid.astype(np.float32))
    down, up = sums[:2, :n_bins]
    if baits is None:
        background = fit_background(down + up, sums[2, :width])
    else:
        pixels = sparse.coo_array(band)
        counts = sparse.csr_array((pixels.data, (pixels.row, pixels.row + pixels.col)), (n_bins, n_bins))
        background = captured_background(among(counts, valid), baits, width)
    later, earlier = background.one_sided_sums()
    return NearMap(band, background, (down + 1) / (later + 1), (up + 1) / (earlier + 1), baits, lines_suffice)


def candidates(near: NearMap, reach: int) -> Ints:
    """The peaks on the first `reach` diagonals that stand above their surroundings: peaks × (row, column)."""
    from hicdelta.loops.kernels import heights

    bias, decay = near.background.bias.astype(np.float32), near.background.decay.astype(np.float32)
    catch = np.full(len(bias), 0.5, np.float32)
    if near.background.catch is not None:
        catch[:] = near.background.catch
    found = [np.zeros((0, 2), int)]
    for first in np.unique(np.flatnonzero(bias) // ROWS_AT_ONCE) * ROWS_AT_ONCE - BLOCK:
        row, distance = _peaks(
            heights(near.band, bias, catch, decay, first, ROWS_AT_ONCE + 2 * BLOCK, LEAST_ENRICHMENT), reach
        )
        found.append(np.column_stack([row, row + distance]) + first)
    return np.vstack(found)


def _peaks(heights: Floats, reach: int) -> tuple[Ints, Ints]:
    """The row and diagonal of each high pixel that is the highest within its dot. Margins are left out."""
    width, flat = heights.shape[1], heights.ravel()
    places = np.flatnonzero(flat[BLOCK * width : -BLOCK * width] >= LEAST_HEIGHT) + BLOCK * width
    places = places[(places % width >= NEAREST) & (places % width < reach)]
    steps = (DOWN * (width - 1) + ACROSS)[AWAY <= DOT_RADIUS]
    return np.divmod(places[flat[places[:, None] + steps].argmax(axis=1) == len(steps) // 2], width)
