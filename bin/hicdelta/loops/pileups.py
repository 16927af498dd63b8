"""Pile-ups: the sum of the windows around many places, which shows loops too faint to be seen alone."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from hicdelta.arrays import Bools, Floats, Ints
from hicdelta.errors import InputError
from hicdelta.loops.background import Band
from hicdelta.loops.dots import NEAREST, RADIUS

STEPS = np.arange(-RADIUS, RADIUS + 1)
WINDOWS_AT_ONCE = 2000
MAX_PAIRS = 1_000_000  # on one chromosome


@dataclass(frozen=True)
class Pileup:
    """Sums over windows, so that chromosomes and libraries add up."""

    observed: Floats  # 21 × 21
    expected: Floats  # from biases and distance
    # The windows with data; the contacts in their centres; those that their surroundings predict; and the
    # counting variance of that prediction.
    totals: Floats

    def __add__(self, other: "Pileup") -> "Pileup":
        return Pileup(
            self.observed + other.observed, self.expected + other.expected, self.totals + other.totals
        )


def empty_pileup() -> Pileup:
    return Pileup(np.zeros((len(STEPS), len(STEPS))), np.zeros((len(STEPS), len(STEPS))), np.zeros(4))


def anchor_bins(loops: pd.DataFrame, resolution: int) -> Ints:
    """The bins (loops × 2) that hold the middle of each anchor."""
    middles = [(loops[f"start{side}"] + loops[f"end{side}"]) // 2 for side in "12"]
    return np.column_stack(middles).astype(int) // resolution


def site_pairs(bins: Ints, nearest: int, furthest: int) -> Ints:
    """All pairs (n × 2) of these distinct, sorted bins that lie from `nearest` to `furthest` apart."""
    firsts, stops = np.searchsorted(bins, bins + nearest), np.searchsorted(bins, bins + furthest, "right")
    partners = np.maximum(stops - firsts, 0)
    if partners.sum() > MAX_PAIRS:
        raise InputError(
            f"The sites make more than {MAX_PAIRS:,} pairs on one chromosome",
            "Keep only the strongest sites, or give a shorter --max-distance",
        )
    rank = np.arange(partners.sum()) - np.repeat(np.cumsum(partners) - partners, partners)
    return np.column_stack([np.repeat(bins, partners), bins[np.repeat(firsts, partners) + rank]])


def off_the_diagonal(places: Ints) -> Ints:
    """Those far enough from it to have surroundings on every side."""
    return places[abs(places[:, 1] - places[:, 0]) >= NEAREST]


def pile_up(band: Band, places: Ints, on_diagonal: bool) -> Pileup:
    """Sums the windows around these pixels (n × 2).

    Each centre is held against its own window's surroundings, so a TAD that holds many loops is no loop.
    On the diagonal, the contacts on either side of a site are held against those that cross it.
    """
    centre, around = _insulation_masks() if on_diagonal else _dot_masks()
    total, last = empty_pileup(), len(band.bias) - 1
    for first in range(0, len(places), WINDOWS_AT_ONCE):
        own = places[first : first + WINDOWS_AT_ONCE]
        rows, columns = np.broadcast_arrays(own[:, :1, None] + STEPS[:, None], own[:, 1:, None] + STEPS)
        if on_diagonal:
            rows, columns = np.minimum(rows, columns), np.maximum(rows, columns)
        expected = band.expected(rows, columns)
        counts = band.counts[rows.clip(0, last).ravel(), columns.clip(0, last).ravel()]
        observed = counts.reshape(expected.shape) * (expected > 0)

        inside, outside = expected[:, centre].sum(axis=1), expected[:, around].sum(axis=1)
        has_data = (inside > 0) & (outside > 0)
        observed, scale = observed[has_data], inside[has_data] / outside[has_data]
        nearby = observed[:, around].sum(axis=1)
        totals = np.array([has_data.sum(), observed[:, centre].sum(), nearby @ scale, nearby @ scale**2])
        total += Pileup(observed.sum(axis=0), expected[has_data].sum(axis=0), totals)
    return total


def _dot_masks() -> tuple[Bools, Bools]:
    steps_away = np.maximum(abs(STEPS[:, None]), abs(STEPS))
    return steps_away <= 1, steps_away > 2


def _insulation_masks() -> tuple[Bools, Bools]:
    rows, columns = STEPS[:, None], STEPS
    is_near = (rows < columns) & (columns - rows < RADIUS)  # both kinds of pixel exist at these distances
    return is_near & (rows * columns > 0), is_near & (rows * columns < 0)


def pileup_table(by_condition: dict[str, Pileup], resolution: int) -> pd.DataFrame:
    """A row for each pixel of each condition. The first condition is the reference."""
    offset1, offset2 = (steps.ravel() * resolution for steps in np.meshgrid(STEPS, STEPS, indexing="ij"))
    tables: list[pd.DataFrame] = []
    for condition, each in by_condition.items():
        table = pd.DataFrame({"condition": condition, "offset1": offset1, "offset2": offset2})
        table = table.assign(observed=each.observed.ravel(), expected=each.expected.ravel())
        table["ratio"] = table["observed"] / table["expected"].where(table["expected"] > 0)
        change = table["ratio"] / (tables[0] if tables else table)["ratio"]
        tables.append(table.assign(log2_change=np.log2(change.where(change.between(0, np.inf, "neither")))))
    return pd.concat(tables, ignore_index=True)


def strength_table(pileups: list[Pileup], holds_counts: list[bool]) -> pd.DataFrame:
    """A row for each library. The error is that of counting, as if no two windows shared a pixel."""
    table = pd.DataFrame(
        [each.totals for each in pileups], columns=["features", "observed", "expected", "noise"]
    )
    observed, expected = (table[name].where(table[name] > 0) for name in ("observed", "expected"))
    error = np.sqrt(1 / observed + table.pop("noise") / expected**2) / np.log(2)
    table = table.assign(
        features=table["features"].astype(int),
        enrichment=table["observed"] / expected,
        score=np.log2(observed / expected),
        standard_error=error.where(holds_counts),
    )
    reasons = {
        "no window has data": table["features"] == 0,
        "too few contacts": table["score"].isna(),
        "normalised values have no counting error": table["standard_error"].isna(),
    }
    return table.assign(reason=np.select(list(reasons.values()), list(reasons), None))
