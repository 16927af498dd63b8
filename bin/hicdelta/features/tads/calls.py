"""Which TADs changed, in strength or in pattern."""

from dataclasses import replace

import numpy as np
import pandas as pd
import scipy

from hicdelta.differential.calls import Criteria, directions, fit_scores, largest_of, pick, with_calls
from hicdelta.differential.scores import Scores
from hicdelta.features.tads.regions import change_in, region_names
from hicdelta.features.tads.scoring import CUTS
from hicdelta.stats.design import Design
from hicdelta.stats.model import Estimates, simes

TESTS = 2  # strength and pattern


def compare_tads(scores: Scores, design: Design, criteria: Criteria) -> pd.DataFrame:
    """Tests each TAD for a change of strength or of pattern, from the rows of `score_tads`.

    Returns:
        A row for each TAD, with the columns of tads.tsv but its subtype. Sizes are in log2. With several
        contrasts, no change has a sign.
    """
    least, contrasts = criteria.min_effect, len(design.contrasts)
    strength, left, right, own, cuts = (
        fit_scores(scores.part(part), design, criteria)
        for part in ("strength", "left", "right", "own", "cut")
    )
    shown = _on_both_sides(strength, left, right)
    strength_p, strength_any = simes(np.array([shown.pvalues(least, strength.drift(least)), shown.pvalues()]))
    largest = largest_of(abs(strength.effect))
    change, error, df = (pick(values, largest) for values in (strength.effect, strength.error, strength.df))

    cut_p, cut_any = cuts.tests(least).reshape(2, -1, CUTS * contrasts)
    pattern = pick(abs(cuts.effect).reshape(cut_p.shape), largest_of(-cut_p))
    table = strengths(scores).features.assign(
        effect=np.fmax(abs(change), pattern),
        strength=change if contrasts == 1 else np.nan,
        pattern=pattern,
        standard_error=error,
        df=df,
        strength_p=strength_p,
        own_p=simes(own.pvalues(least)),
        pvalue=simes(np.column_stack([strength_p, simes(cut_p)])),
        pvalue_any=simes(np.column_stack([strength_any, simes(cut_any)])),
        variation_assumed=strength.is_assumed | cuts.is_assumed.reshape(-1, CUTS).any(axis=1),
        method="counts",
        signed=False,
    )
    without_strength = ("no strength: " + table["reason"].astype(str)).where(np.isnan(change))
    table = with_calls(table.assign(without_strength=without_strength), criteria)

    called = table["called"].fillna(False).astype(bool)
    cutoff = table["pvalue"][called].max() if called.any() else 0
    cutoff = max(cutoff, criteria.fdr / max(table["pvalue"].count(), 1))
    return table.assign(
        bins=table["bins"].astype("Int64").where(table["effect"].notna()),
        reason=table["reason"].mask(table["reason"].isna(), table["without_strength"]),
        direction=directions(table["strength"], called & (table["strength_p"] <= cutoff)),
        threshold=least
        - table["standard_error"] * scipy.special.stdtrit(table["df"].to_numpy(float), cutoff / TESTS),
        change_in=change_in(table, table["own_p"] <= cutoff),
        region=region_names(table),
    ).drop(columns=["part", "df", "strength_p", "own_p", "without_strength"])


def strengths(scores: Scores) -> Scores:
    """One row for each TAD: its strength, which stands for it where a feature has one score."""
    return scores.part("strength")


def _on_both_sides(whole: Estimates, left: Estimates, right: Estimates) -> Estimates:
    """A change of strength counts only as far as half of it shows at each boundary.

    One changed boundary, or a neighbour that switches compartment, moves the contacts on one side alone.
    """
    sign = np.sign(whole.effect)
    weaker_side = np.fmin(sign * left.effect, sign * right.effect).clip(min=0)
    return replace(whole, effect=sign * np.fmin(abs(whole.effect), 2 * weaker_side))
