"""Scores of the distance decay: its slope in each library, as a whole and in each range of distance."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from hicdelta.arrays import Floats
from hicdelta.contacts.coverage import Coverage, coverage_products, excess_floors
from hicdelta.contacts.decay import exposure
from hicdelta.contacts.offsets import covered_bins
from hicdelta.contacts.resolution import longest_tad
from hicdelta.differential.scores import Scores

EDGES = [0, *(step * 10**power for power in range(3, 11) for step in (1, 3))]  # in bp: half decades
NEAREST = 2  # bins; nearer pixels hold unligated fragments
CLASSES_PER_DOUBLING = 2
LEAST_CLASSES = 3


def decay_scores(coverages: Sequence[Coverage], chrom: str, resolution: int) -> dict[str, Scores]:
    """The change in log2 contacts over a tenfold distance, in each library on one chromosome.

    Returns:
        Under `decay`, one row for the distances within TADs. Under `decay_ranges`, a row for each half
        decade up to half of the chromosome. `from_bp` and `to_bp` give a row's distances.
    """
    covered = covered_bins(coverages)
    half = int(covered.sum()) // 2
    edges = np.unique(np.clip(-(-np.array(EDGES) // resolution), NEAREST, max(half, NEAREST)))
    spans = [(NEAREST, max(min(longest_tad(resolution), half), NEAREST)), *pairwise(edges)]
    slopes = np.array(
        [_slopes(*library, spans) for library in zip(coverages, excess_floors(coverages), strict=True)]
    )
    first, stop = np.transpose(spans) * resolution
    rows = pd.DataFrame(
        {"chrom": chrom, **covered_span(covered, resolution), "from_bp": first, "to_bp": stop}
    )
    scores = Scores(rows, *slopes.T)
    return {"decay": scores.rows(rows.index == 0), "decay_ranges": scores.rows(rows.index > 0)}


def covered_span(covered: np.ndarray, resolution: int) -> dict[str, int]:
    """The start and the end, in bp, of the stretch from the first to the last `covered` bin."""
    places = np.flatnonzero(covered)
    first, stop = (places[0], places[-1] + 1) if len(places) else (0, 0)
    return {"start": first * resolution, "end": stop * resolution}


def _slopes(library: Coverage, floor: float, spans: Sequence[tuple[int, int]]) -> list[tuple[float, float]]:
    signal = library.by_distance - (floor * coverage_products(library.total) if np.nan_to_num(floor) else 0)
    sums = np.array([library.by_distance, signal, exposure(library)])
    return [_slope(sums[:, first:stop], np.arange(first, stop)) for first, stop in spans]


def _slope(sums: Floats, distances: np.ndarray) -> tuple[float, float]:
    """A straight line through classes of distance that count alike; and the variance of its slope."""
    if not len(distances):
        return np.nan, np.nan
    classes = (np.log2(distances / distances[0]) * CLASSES_PER_DOUBLING).astype(int)
    contacts, signal, pairs = (np.bincount(classes, each) for each in sums)
    known = (signal > 0) & (pairs > 0)
    if known.sum() < LEAST_CLASSES:
        return np.nan, np.nan
    places = np.bincount(classes, np.log10(distances))[known] / np.bincount(classes)[known]
    weights = (places - places.mean()) / ((places - places.mean()) ** 2).sum()
    noise = contacts[known] / (signal[known] * np.log(2)) ** 2
    return weights @ np.log2(signal[known] / pairs[known]), weights**2 @ noise
