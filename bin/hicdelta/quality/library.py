"""Depth and distance decay of one library, summed over its chromosomes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from hicdelta.arrays import Floats
from hicdelta.contacts.expected import balanced_sums, pixels_by_distance
from hicdelta.contacts.matrix import Contacts, rows_of

LONG_RANGE = 1_000_000
STEPS_PER_DECADE = 8
NEARLY_ALL = 0.9  # scaffolds and a chrY are usually left out


@dataclass(frozen=True)
class Diagonals:
    """One chromosome's sums, by distance in bins."""

    counts: np.ndarray
    balanced: np.ndarray
    pairs: Floats  # pixels between two unmasked bins


def diagonals(contacts: Contacts) -> Diagonals:
    """Sums one chromosome's counts, balanced values and pixels along each diagonal."""
    counts = contacts.counts
    raw = np.bincount(counts.indices - rows_of(counts), counts.data, contacts.n_bins)
    return Diagonals(raw, balanced_sums(contacts), pixels_by_distance(contacts.valid))


def genome_diagonals(chromosomes: Sequence[Diagonals]) -> Diagonals:
    """Adds the chromosomes' sums, distance by distance, to give the genome's."""
    sums = np.zeros((3, max(len(each.pairs) for each in chromosomes)))
    for each in chromosomes:
        sums[:, : len(each.pairs)] += each.counts, each.balanced, each.pairs
    return Diagonals(*sums)


def depth(
    genome: Diagonals, resolution: int, total: float, holds_counts: bool, analysed: float
) -> dict[str, object]:
    """A library's row of quality.tsv: its contacts, the shares that are cis and long-range, and its coverage.

    `total` is all contacts of the library. `analysed` is the share of its genome's length that `genome` sums.
    """
    cis, covered = genome.counts.sum(), int(genome.pairs[0]) * resolution
    far = genome.counts[-(-LONG_RANGE // resolution) :].sum()
    obstacles = {
        "the map holds normalised values, not counts": not holds_counts,
        "the map is empty": not cis,
        "only some chromosomes were analysed": analysed < NEARLY_ALL,
        "the map has no contacts between chromosomes": cis >= total,
    }
    reason = next((text for text, applies in obstacles.items() if applies), None)
    return {
        "contacts": round(total) if holds_counts else None,
        "cis_contacts": round(cis) if holds_counts else None,
        "cis_share": None if reason else cis / total,
        "long_range_share": far / cis if cis else None,
        "covered_bp": covered,
        "contacts_per_mb": cis / covered * 1e6 if holds_counts and covered else None,
        "reason": reason,
    }


def decay(genome: Diagonals, resolution: int) -> pd.DataFrame:
    """A pixel's mean share of the contacts off the main diagonal, in logarithmic steps of distance."""
    distances = np.arange(1, len(genome.pairs))
    steps = (np.log10(distances) * STEPS_PER_DECADE).astype(int)
    balanced, pairs = genome.balanced[1:], genome.pairs[1:]
    sums = pd.DataFrame({"balanced": balanced, "pairs": pairs, "moment": pairs * distances})
    sums = sums.groupby(steps).sum().query("balanced > 0")
    return pd.DataFrame(
        {
            "distance": (sums["moment"] / sums["pairs"] * resolution).round().astype(int),
            "frequency": sums["balanced"] / sums["pairs"] / balanced.sum(),
        }
    )
