"""From scores to calls: the part that TADs, boundaries, loops and compartment bins share."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from hicdelta.arrays import Floats
from hicdelta.differential import FDR, MIN_EFFECT
from hicdelta.differential.adjust import adjust_pvalues
from hicdelta.differential.design import Design
from hicdelta.differential.model import fit, simes
from hicdelta.differential.scores import Scores, is_feature

SMALLEST_P = 1e-300
NO_YARDSTICK = "no replicates, and too few features to tell how much the maps differ everywhere"


@dataclass(frozen=True)
class Criteria:
    """What makes a call."""

    adjust: str = "bh"
    fdr: float = FDR
    min_effect: float = MIN_EFFECT


def compare_scores(scores: Scores, design: Design, criteria: Criteria) -> pd.DataFrame:
    """The features, with effect, standard_error, pvalue, padj, called, direction and reason.

    With several contrasts, the effect is the size of the largest, and has no direction.
    """
    found = fit(scores.values, scores.variances, design)
    largest = largest_of(abs(found.effect))
    is_signed = len(design.contrasts) == 1
    effect = pick(found.effect, largest)
    table = scores.features.assign(
        effect=effect if is_signed else abs(effect),
        standard_error=pick(found.error, largest),
        pvalue=simes(found.pvalues(criteria.min_effect, found.drift(criteria.min_effect))),
    )
    table = with_calls(table, criteria)
    return table.assign(direction=directions(table["effect"], table["called"] & is_signed))


def with_calls(table: pd.DataFrame, criteria: Criteria) -> pd.DataFrame:
    """Adjusts `pvalue` once over the rows that have a start, and keeps `reason` only where there is none."""
    table = table[is_feature(table)].reset_index(drop=True)
    pvalue = table["pvalue"].astype(float).clip(lower=SMALLEST_P)
    padj = adjust_pvalues(pvalue.to_numpy(), criteria.adjust)
    called = pd.Series(padj <= criteria.fdr, dtype="boolean").mask(pvalue.isna())
    reason = table["reason"].astype(object).mask(table["effect"].notna(), NO_YARDSTICK).where(pvalue.isna())
    positions = table.columns.intersection(["start", "end", "position"])
    return table.assign(pvalue=pvalue, padj=padj, called=called, reason=reason).astype(
        dict.fromkeys(positions, "int64")
    )


def directions(effect: pd.Series, is_shown: pd.Series) -> pd.Series:
    """up or down where the sign is shown, and NA elsewhere."""
    return (
        np.sign(effect).map({1: "up", -1: "down"}).astype(object).where(is_shown.fillna(False).astype(bool))
    )


def largest_of(values: Floats) -> np.ndarray:
    """The place of the largest along the last axis, NaN aside."""
    return np.where(np.isnan(values), -np.inf, values).argmax(axis=-1)


def pick(values: Floats, places: np.ndarray) -> Floats:
    """One of `values` along the last axis, at the index that `places` gives."""
    return np.take_along_axis(values, places[..., None], -1)[..., 0]
