"""Tells what a map's values are: counts, counts times a factor, or normalised values."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hicdelta.arrays import Floats
from hicdelta.errors import InputError

MAX_COUNT = 2**31 - 1
PRECISION = 1e-5  # relative: of float32, and of text with six significant digits
MOST_DECIMALS = 6
ROUNDING = 0.65  # of the last decimal place: a half, and room for the error in the factor
LOWEST_VALUES = 25  # these many distinct values give the first guess of the factor
BY_CHANCE = 1e-6  # at most this likely, that unrelated values all lie so near multiples of one number
LEAST_ODD_SHARE = 0.35  # about half of all counts are odd; rare halves are shared reads, not a unit
LEAST_SINGLES = 0.05  # pixels with one contact, as a share of those with the commonest count
FEWEST_PIXELS = 1000  # to judge the frequencies of counts by


@dataclass(frozen=True)
class Scale:
    """Stored values are counts times `factor`, give or take `rounding`."""

    factor: float = 1.0
    rounding: float = 0.0

    def tolerance(self, values: np.ndarray) -> Floats:
        return self.rounding + PRECISION * values

    def fits(self, values: np.ndarray) -> bool:
        if self == RAW and values.dtype.kind != "f":
            return True
        nearest = np.rint(values / self.factor) * self.factor
        return bool((abs(values - nearest) <= self.tolerance(values)).all())


RAW = Scale()


def usable_values(values: np.ndarray, path: Path) -> np.ndarray:
    """Refuses negative values. NaN and infinity, which mark masked bins, become 0."""
    if values.dtype.kind == "f":
        values = np.where(np.isfinite(values), values, 0).astype(np.float64, copy=False)
    if len(values) and values.min() < 0:
        raise InputError(
            f"{path} holds negative values, such as {values.min():g}",
            "Give raw counts, not a difference, logarithm or correlation",
        )
    return values


def typed_values(values: np.ndarray, scale: Scale | None, path: Path) -> np.ndarray:
    """Counts as int32, however they are stored. With no `scale`, the normalised values as float64."""
    values = usable_values(values, path)
    if scale is None:
        return values.astype(np.float64, copy=False)
    if not scale.fits(values):
        raise InputError(f"{path} mixes counts with normalised values", "Give raw counts throughout")
    if scale != RAW or values.dtype.kind == "f":
        values = np.rint(values / scale.factor)
    if values.dtype != np.int32 and values.max(initial=0) > MAX_COUNT:
        raise InputError(f"{path} has a pixel of more than {MAX_COUNT:,} contacts", "Give raw counts")
    return values.astype(np.int32, copy=False)


def find_scale(sample: np.ndarray) -> Scale | None:
    """How a sample of a map's values turns into counts, or None if they are normalised.

    Counts that were scaled to another library's depth are still whole multiples of one number.
    """
    values = sample[sample > 0]
    is_whole = RAW.fits(values)
    if is_whole and (not len(values) or ((values == 1).any() and (values == 2).any())):
        return RAW
    if not is_whole and values.max() <= 1:  # scaling to the range 0 to 1 subtracts the least count too
        return None
    values = values.astype(float)
    distinct = np.unique(values)
    distinct = distinct[np.diff(distinct, prepend=0) > PRECISION * distinct]
    place = _last_decimal_place(distinct)
    for factor in _likely_factors(distinct):
        for scale in (Scale(factor), Scale(factor, ROUNDING * place)):
            if _is_convincing(scale, values, distinct, place):
                return scale
    if is_whole:
        return RAW
    # Any rounded values are multiples of their last place. Only counts have many pixels of just one.
    return Scale(place) if place and _has_many_singles(np.rint(values / place)) else None


def _last_decimal_place(values: Floats) -> float:
    """0.01 for values that were written with two decimals, and 0 for values that were not rounded."""
    for decimals in range(MOST_DECIMALS + 1):
        shifted = values * 10**decimals
        if np.allclose(shifted, np.rint(shifted), rtol=2e-7, atol=0):
            return 10.0**-decimals
    return 0.0


def _likely_factors(distinct: Floats) -> list[float]:
    """From the least and the mean step between the lowest values, each refined on ever higher ones."""
    lowest = distinct[:LOWEST_VALUES]
    if len(lowest) < 2:
        return []
    factors = []
    for factor in (np.diff(lowest, prepend=0).min(), np.diff(lowest).mean()):
        reach = lowest[-1]
        while reach < 2 * distinct[-1]:
            part = distinct[distinct <= reach]
            counts = np.maximum(np.rint(part / factor), 1)
            factor, reach = counts @ part / (counts @ counts), 2 * reach
        factors.append(float(factor))
    return factors


def _is_convincing(scale: Scale, values: Floats, distinct: Floats, place: float) -> bool:
    if not scale.fits(distinct):
        return False
    # One value is spent on choosing the factor.
    chances = np.minimum((2 * scale.tolerance(distinct[1:]) + place) / scale.factor, 1)
    odd_share = (np.rint(values / scale.factor) % 2).mean()
    return bool(chances.prod() < BY_CHANCE and odd_share >= LEAST_ODD_SHARE)


def _has_many_singles(counts: Floats) -> bool:
    _, frequencies = np.unique(counts, return_counts=True)
    return len(counts) >= FEWEST_PIXELS and (counts == 1).sum() >= LEAST_SINGLES * frequencies.max()


def undoing_weights(
    weights: Floats, rows: np.ndarray, columns: np.ndarray, values: np.ndarray
) -> Floats | None:
    """A number for each bin whose products turn these balanced pixels back into counts, or None.

    `weights` are stored with the map. Programs differ in whether they multiplied or divided by them.
    """
    if find_scale(values):
        return None
    with np.errstate(divide="ignore", invalid="ignore"):
        for undoing in (weights, 1 / weights):
            counts = values * undoing[rows] * undoing[columns]
            known = counts[np.isfinite(counts) & (counts > 0)]
            if 2 * len(known) > np.count_nonzero(values) and find_scale(known):
                return undoing
    return None
