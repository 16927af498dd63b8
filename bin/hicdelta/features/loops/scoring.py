"""Each loop's score in each library: log2 of its dot over its own surroundings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add

import numpy as np
import pandas as pd
import scipy
from scipy import sparse

from hicdelta.arrays import Bools, Floats, Ints
from hicdelta.contacts.baits import coarser_baits
from hicdelta.contacts.coverage import Coverage, coverage_products, excess_floors
from hicdelta.contacts.libraries import Libraries
from hicdelta.contacts.matrix import coarsen
from hicdelta.contacts.offsets import BandStore, covered_bins, relative_biases
from hicdelta.differential.scores import Scored, stacked, with_fillers
from hicdelta.differential.slices import HALF_A_CONTACT, LEAST_EXPECTED
from hicdelta.differential.spans import LEAST_FEATURES, TOO_FEW
from hicdelta.loops import pileups
from hicdelta.loops.background import Background, captured_background, coarser, whole_background
from hicdelta.loops.windows import (
    ACROSS,
    AWAY,
    BELL,
    DOT_RADIUS,
    DOWN,
    NEAREST,
    RADIUS,
    anchor_bins,
    batches,
    windows,
)

SCORE_RADIUS = 7  # the surroundings then have about five times the dot's contacts on each side
_RING = (AWAY > DOT_RADIUS) & (AWAY <= SCORE_RADIUS)
# By the part's name. Whatever TAD holds a dot also holds its inner quarter, which lies towards the
# diagonal; and a TAD that holds any of its outer quarter holds the dot.
SURROUNDINGS = {
    "loops": _RING,
    "loops_inner": _RING & (DOWN >= 0) & (ACROSS <= 0),
    "loops_outer": _RING & (DOWN <= 0) & (ACROSS >= 0),
}
WEIGHTS = np.array([BELL, *SURROUNDINGS.values()]).reshape(-1, AWAY.size).T
PILEUP_SUMS = "loop_pileup"
LEAST_POOLED = 5  # weighted contacts in a dot, for any library to have a score
TOO_SHORT = f"the anchors are under {NEAREST} bins apart"


@dataclass(frozen=True)
class _Places:
    """Windows whose pixels are `factor` bins wide."""

    factor: int
    pixels: Ints  # each one's row and column, in such pixels
    rows: Ints  # of the table of loops


class LoopScorer:
    """Keeps the windows of one chromosome's loops as each library passes, and then scores them.

    A loop's pixels are as wide as its anchors, as far as whole bins and its length allow.
    """

    def __init__(
        self, loops: pd.DataFrame, resolution: int, pileup_size: int, store: BandStore, libraries: Libraries
    ) -> None:
        self._loops, self._resolution, self._store = loops.reset_index(drop=True), resolution, store
        self._pileup_factor = pileup_size // resolution
        self._groups: list[_Places] = []
        self._libraries = libraries

    def take(self, counts: sparse.csr_array) -> sparse.csr_array:
        """Hands the library's upper triangle on, so that other scores need not read it again."""
        self._groups = self._groups or self._grouped(counts)
        for group in self._groups:
            found = windows(counts, group.pixels, group.factor)
            self._store.append(found.astype(np.min_scalar_type(found.max(initial=0))))
        return counts

    def scores(self, coverages: Sequence[Coverage]) -> Scored:
        """A part for each of SURROUNDINGS, and the pile-up. `coverages` are the libraries', in turn."""
        *scored, piled = self._groups
        count = max((group.rows.max() + 1 for group in scored), default=0)
        features = self._loops.assign(reason=TOO_SHORT)
        values, variances = np.full((2, len(SURROUNDINGS), max(count, len(features)), len(coverages)), np.nan)
        places, bins = self._libraries.spikes, len(coverages[0].own)
        spikes = sparse.csr_array((np.ones(len(places), int), tuple(places.T)), (bins, bins))
        for number, group in enumerate(scored):
            sums = [coarser(each, group.factor) for each in coverages]
            unfolded = self._background(coverages, range(len(coverages)), group.factor)
            is_spike = (
                scipy.ndimage.maximum_filter(windows(spikes, group.pixels, group.factor), (1, 3, 3)) > 0
            )
            values[:, group.rows], variances[:, group.rows] = _scored(
                group.pixels, self._windows(number), sums, unfolded, is_spike
            )
            features.loc[features.index.intersection(group.rows), "reason"] = TOO_FEW
        piles = [
            pileups.pile_up(
                self._windows(len(scored))[index],
                self._background(coverages, [index], piled.factor).windows(piled.pixels),
            )
            for index in range(len(coverages))
        ]
        parts = [
            with_fillers(features.assign(part=name), values[k], variances[k])
            for k, name in enumerate(SURROUNDINGS)
        ]
        sums = pileups.as_table(piles, self._loops["chrom1"].iloc[0])
        return Scored({"loops": stacked(parts)}, tables={PILEUP_SUMS: sums})

    def _background(self, coverages: Sequence[Coverage], chosen: Iterable[int], factor: int) -> Background:
        """That of the chosen libraries' sum. The coverage of captured ones does not give it."""
        if (baits := coarser_baits(self._libraries.baits, factor)) is None:
            return whole_background([coarser(coverages[index], factor) for index in chosen])
        return captured_background(reduce(add, (coarsen(self._libraries[k], factor) for k in chosen)), baits)

    def _windows(self, group: int) -> "_Stored":
        return _Stored(self._store, group, len(self._groups))

    def _grouped(self, counts: sparse.csr_array) -> list[_Places]:
        """The loops and their fillers by the size of their pixels, and last the places of the pile-up."""
        loops, size = self._loops, self._resolution
        widths = (loops["end1"] - loops["start1"] + loops["end2"] - loops["start2"]).to_numpy() / 2
        lengths = np.diff(anchor_bins(loops, size))[:, 0]
        factors = np.minimum(np.rint(widths / size), lengths // NEAREST).astype(int).clip(min=1)
        covered, groups, next_row = np.diff(counts.indptr) > 0, [], len(loops)
        for factor in np.unique(factors[lengths >= NEAREST]):
            rows = np.flatnonzero((factors == factor) & (lengths >= NEAREST))
            pixels = anchor_bins(loops.iloc[rows], size * factor)
            wanted = (LEAST_FEATURES - len(loops)) * len(rows) // len(loops)
            fillers = _fillers(pixels, wanted, covered[::factor])
            rows = np.append(rows, next_row + np.arange(len(fillers)))
            groups.append(_Places(int(factor), np.vstack([pixels, fillers]), rows))
            next_row += len(fillers)
        piled = pileups.off_the_diagonal(anchor_bins(loops, size * self._pileup_factor))
        return [*groups, _Places(self._pileup_factor, piled, np.zeros(0, int))]


@dataclass(frozen=True)
class _Stored:
    """One group's windows in each library."""

    store: BandStore
    group: int
    groups: int

    def __getitem__(self, library: int) -> np.ndarray:
        return self.store[library * self.groups + self.group]


def _fillers(pixels: Ints, wanted: int, covered: Bools) -> Ints:
    """Evenly spread places at the loops' distances, which help to measure how much the libraries differ."""
    bins = np.flatnonzero(covered)
    if wanted < 1 or not len(bins):
        return np.zeros((0, 2), int)
    lengths = np.resize(np.diff(pixels)[:, 0], wanted)
    room = np.searchsorted(bins, bins[-1] - lengths, "right")
    rows = bins[((np.arange(wanted) + 0.5) / wanted * room).astype(int)]
    places = np.unique(np.column_stack([rows, rows + lengths]), axis=0)
    return places[abs(places[:, None] - pixels).max(axis=2).min(axis=1) > 2 * DOT_RADIUS]


def _scored(
    pixels: Ints, libraries: _Stored, coverages: Sequence[Coverage], unfolded: Background, is_spike: Bools
) -> tuple[Floats, Floats]:
    """Scores and counting variances, as surroundings × loops × libraries.

    As for TADs, a score is the pool's plus the library's departure from the pool, and the offsets are the
    library's biases, distance decay and random ligation. Pixels at or beside a spike of any library are
    left out of all (`is_spike`): a fainter spike in another library would pass for a change.
    """
    valid = covered_bins(coverages)
    biases, floors = relative_biases(coverages, valid), excess_floors(coverages)
    by_distance = np.sum([each.by_distance for each in coverages], axis=0)
    plain = unfolded.windows(pixels)
    # Pixels nearer the diagonal have more contacts, and must not outweigh those at the dot's own distance.
    decay = Background(np.ones(len(valid)), unfolded.decay).windows(pixels)
    own_decay = decay[:, RADIUS, RADIUS, None, None]
    weights = np.where(decay > own_decay, own_decay / np.maximum(decay, 1e-30), 1) * (plain > 0) * ~is_spike
    pool = np.zeros_like(plain)
    for index in range(len(coverages)):
        pool += libraries[index]
    pooled, _ = _log_ratios(pool, pool, plain, weights)
    pooled[:, (pool * weights * BELL).sum(axis=(1, 2)) < LEAST_POOLED] = np.nan

    found = []
    for index, each in enumerate(coverages):
        counts: Floats = libraries[index].astype(np.float32)
        signal, folded = counts, each.by_distance
        if floors[index]:
            signal = counts - Background(each.total, np.full(len(valid), floors[index])).windows(pixels)
            folded = (folded - floors[index] * coverage_products(each.total)).clip(min=0)
        share = Background(biases[index], folded / np.maximum(by_distance, 1e-300)).windows(pixels)
        found.append(_log_ratios(counts, signal, pool * share, weights * (share > 0)))
    scores, variances = np.transpose(found, (1, 2, 3, 0))
    scores += pooled[..., None]
    return scores, np.where(np.isfinite(scores), variances, np.nan)


def _log_ratios(counts: Floats, signal: Floats, expected: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """log2 of observed over expected in the dot, less that in each of its surroundings; and the variance."""

    def summed(values: Floats, power: int = 1) -> Floats:
        flat = (values * weights**power).reshape(len(values), -1)
        return np.vstack([flat[batch] @ WEIGHTS**power for batch in batches(len(flat))]).T

    mean = summed(expected)
    contact = summed(expected, 2) / np.where(mean > 0, mean, np.nan)  # the usual weight of one
    contact[~(mean > LEAST_EXPECTED * contact)] = np.nan
    observed = summed(signal).clip(min=0) + HALF_A_CONTACT * contact
    levels = np.log2(observed / (mean + HALF_A_CONTACT * contact))
    variances = (summed(counts, 2) + HALF_A_CONTACT * contact**2) / (observed * np.log(2)) ** 2
    return levels[0] - levels[1:], variances[0] + variances[1:]
