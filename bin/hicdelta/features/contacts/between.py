"""Scores the tiles between chromosomes: squares of 1, 2, 4 and 8 coarse bins.

    expected[i, j] = bias[i] · bias[j] · (contrast · pool[i, j] + (1 − contrast) · flat[i, j])

`flat` is what the pool's coverage alone would give. Random ligation makes many of these contacts, and a
library with more of it has a lower `contrast`. Each library's biases and contrast are fitted here, as copy
number and a chromosome's territory change the contacts between chromosomes otherwise than those within.
"""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd
import scipy
from scipy import sparse

from hicdelta.arrays import Bools, Floats
from hicdelta.contacts.between import first_bins, total_bins
from hicdelta.contacts.genome import Chromsizes
from hicdelta.contacts.matrix import bin_count
from hicdelta.contacts.offsets import LEAST_COVERAGE
from hicdelta.differential.scores import Scores
from hicdelta.features.contacts.tiles import (
    BETWEEN,
    LEAST_CONTACTS,
    overdispersion,
    tile_scores,
    tile_table,
    usual,
)

LEVELS = 4
ROUNDS, BALANCING_ROUNDS = 6, 24
CONTRASTS = (0.2, 5)
CONTRAST_SDS = 3  # a pool's pattern must stand so far above counting noise to move a contrast from 1

Pairs = Iterable[tuple[str, str, sparse.csr_array]]


def genome_matrix(pairs: Pairs, chromsizes: Chromsizes, resolution: int) -> Floats:
    """One library's contacts between chromosomes, as a symmetric square of the genome's bins."""
    spans = {
        name: slice(first, first + bin_count(chromsizes[name], resolution))
        for name, first in first_bins(chromsizes, resolution).items()
    }
    matrix = np.zeros((total_bins(chromsizes, resolution),) * 2, np.float32)
    for first, second, block in pairs:
        matrix[spans[first], spans[second]] = block.toarray()
    return matrix + matrix.T


def score_between(libraries: Floats, chromsizes: Mapping[str, int], resolution: int) -> Scores:
    """Scores each square that has contacts enough.

    Args:
        libraries: Libraries × bins × bins, each from `genome_matrix`.
        chromsizes: The lengths in bp.
        resolution: The bin size in bp.

    Returns:
        Tiles × libraries, with the features of `tile_table`.
    """
    lengths = np.array(list(chromsizes.values()))
    chrom = np.repeat(np.arange(len(lengths)), -(-lengths // resolution))
    place = np.arange(len(chrom)) - np.searchsorted(chrom, chrom)
    pool = libraries.sum(axis=0)
    flat = _matched(pool, (chrom[:, None] != chrom).astype(np.float32))
    sides = _rich_or_poor(pool, flat)
    expected = np.array([_expected(each, pool, flat, sides) for each in libraries])
    observed = libraries * (expected > 0)
    copies = overdispersion(*(each.reshape(len(each), -1) for each in (observed, expected)))
    observed, expected = observed / copies, expected / copies

    tiles, sums = [], []
    for level in range(LEVELS):
        firsts = np.flatnonzero(place % (1 << level) == 0)
        found, due = (
            np.add.reduceat(np.add.reduceat(each, firsts, 1), firsts, 2) for each in (observed, expected)
        )
        rows, columns = np.nonzero(np.triu(found.mean(axis=0) >= LEAST_CONTACTS))
        starts = place[firsts] * resolution
        ends = np.minimum(starts + (resolution << level), lengths[chrom[firsts]])
        names = pd.Categorical.from_codes(chrom[firsts], pd.Index(list(chromsizes)))
        box = np.array([starts[rows], ends[rows], starts[columns], ends[columns]])
        tiles.append(tile_table(names[rows], names[columns], resolution << level, BETWEEN, box))
        sums.append([found[:, rows, columns], due[:, rows, columns]])
    return tile_scores(pd.concat(tiles, ignore_index=True), *np.concatenate(sums, axis=2))


def _matched(counts: Floats, pattern: Floats) -> Floats:
    """bias[i] · bias[j] · pattern[i, j], with the row sums of `counts`."""
    totals, bias = counts.sum(axis=1), np.ones(len(counts), np.float32)
    for _ in range(BALANCING_ROUNDS):
        bias = np.sqrt(bias * totals / (pattern @ bias).clip(min=1e-30))
    return pattern * bias[:, None] * bias


def _around(values: Floats) -> Floats:
    """The sum over each square and its eight neighbours."""
    return 9 * scipy.ndimage.uniform_filter(values, 3, mode="constant")


def _rich_or_poor(pool: Floats, flat: Floats) -> Floats:
    """1 where a square's neighbours are richer than `flat`, and −1 elsewhere. Its own noise has no say."""
    return np.sign(_around(pool - flat) - (pool - flat))


def _expected(counts: Floats, pool: Floats, flat: Floats, sides: Floats) -> Floats:
    """One library's. The contrast is stepped until it has its due of contacts on both `sides`."""
    totals = counts.sum(axis=1)
    is_present: Bools = totals > LEAST_COVERAGE * pool.sum(axis=1) * totals.sum() / max(pool.sum(), 1)
    counts, pool, flat = (each * np.outer(is_present, is_present) for each in (counts, pool, flat))
    expected, contrast = _matched(counts, pool), 1.0
    slope = float(np.sum(sides * (pool - flat)) * counts.sum() / max(pool.sum(), 1))
    doubt = CONTRAST_SDS**2 * float(counts.sum()) + 1
    nearby = _around(counts).clip(min=0.5)  # one square has too few contacts to show that it changed
    for _ in range(ROUNDS):
        held = counts * usual(nearby, _around(expected).clip(min=0)) / nearby
        surplus = float(np.sum(sides * (held - expected)))
        contrast += (surplus * slope - (contrast - 1) * doubt) / (slope**2 + doubt)
        contrast = float(np.clip(contrast, *CONTRASTS))
        expected = _matched(held, np.maximum(contrast * pool + (1 - contrast) * flat, pool / CONTRASTS[1]))
    return expected
