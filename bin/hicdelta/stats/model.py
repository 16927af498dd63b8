"""One moderated linear model for every kind of feature and every design. It knows nothing of Hi-C.

The score of feature g in library s is x_s · β_g plus an error of variance σ²_g (φ v_gs + τ²), where v is the
counting variance. φ and τ² are fitted over all features, and σ²_g is moderated as in Smyth, *Linear models
and empirical Bayes methods for assessing differential expression in microarray experiments*.

Without replicates σ² is 1, and φ and τ² are fitted to the differences between the conditions themselves.
Those hold the changes too, so the variance beyond counting, (φ − 1) v + τ², is capped at what replicates
usually show.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import scipy

from hicdelta.arrays import Bools, Floats, Ints
from hicdelta.stats import ASSUMED_VARIATION
from hicdelta.stats.design import Design
from hicdelta.stats.inverses import pseudo_inverses

LEAST_VARIANCE = 1e-8  # keeps weights finite
MOST_FEATURES = 5000  # that φ and τ² are fitted to
LEAST_FEATURES = 10  # with fewer, a pair of libraries cannot tell how much it differs everywhere
ROUNDS = 5
MEDIAN_EFFICIENCY = 0.37  # of a variance that is read from a median
FEATURES_AT_ONCE = 2000


@dataclass(frozen=True)
class Estimates:
    """Arrays of features × contrasts. NaN marks what a feature's libraries cannot give."""

    effect: Floats
    error: Floats  # the effect's standard error
    df: Floats  # of the error
    is_assumed: Bools = field(default_factory=lambda: np.zeros(0, bool))  # by feature: see `variation`
    all_effects: Floats | None = None  # with the rows that `first` left out

    def first(self, count: int) -> "Estimates":
        """The estimates of the first `count` features. `drift` still uses all."""
        rows = slice(count)
        return Estimates(
            self.effect[rows], self.error[rows], self.df[rows], self.is_assumed[rows], self.effect
        )

    def pvalues(self, least_effect: float = 0.0, drift: Floats | float = 0.0) -> Floats:
        """Features × contrasts: the p of an |effect| beyond `least_effect` (TREAT, McCarthy and Smyth).

        The null holds all effects within `least_effect` of the span from 0 to each contrast's `drift`.
        """
        size, bound = abs(self.effect - drift / 2), least_effect + np.abs(drift) / 2
        nearer, further = (
            scipy.special.stdtr(self.df, (edge - size) / self.error) for edge in (bound, -bound)
        )
        return np.minimum(nearer + further, 1)

    def tests(self, least_effect: float) -> Floats:
        """2 × features × contrasts: the p-values of a change beyond `least_effect`, and of any change."""
        return np.array([self.pvalues(least_effect, self.drift(least_effect)), self.pvalues()])

    def drift(self, least_effect: float) -> Floats:
        """Each contrast's median effect if that is within `least_effect`, and otherwise 0.

        Batches shift all features a little. A shift too small to count must not carry features over the line.
        """
        effects = self.effect if self.all_effects is None else self.all_effects
        known = [column[np.isfinite(column)] for column in effects.T]
        medians = np.array([np.median(column) if len(column) >= LEAST_FEATURES else 0 for column in known])
        return np.where(abs(medians) <= least_effect, medians, 0)


@dataclass(frozen=True)
class _Fit:
    effect: Floats  # features × contrasts
    unscaled: Floats  # its variance, if σ² were 1
    squares: Floats  # each feature's weighted sum of squared residuals
    df: Ints
    counting: Floats  # each feature's weighted mean counting variance


def fit(
    scores: Floats,
    variances: Floats,
    design: Design,
    variation: float = ASSUMED_VARIATION,
    moderate: bool = True,
) -> Estimates:
    """Estimates each contrast for each feature.

    Args:
        scores: Features × libraries, NaN where unknown.
        variances: Their counting variances, or 0 where there are no counts.
        design: With a row for each library, in the same order.
        variation: Without replicates, the most that two libraries are taken to differ beyond counting: the SD
            of the difference between their scores. It cannot bound scores whose counting noise is unknown.
        moderate: If false, each feature's error comes from its own residuals alone.

    Returns:
        Effects and errors in the unit of the scores.
    """
    known = np.isfinite(scores + variances)
    scores, variances = np.where(known, scores, 0), np.where(known, variances, np.inf)
    scaled = _with_unit_columns(design)
    sample = np.flatnonzero(known.sum(axis=1) > 1)
    sample = sample[np.linspace(0, len(sample) - 1, min(len(sample), MOST_FEATURES)).astype(int)]
    trial = _least_squares(scores[sample], variances[sample], scaled, 1, 1)
    is_testable = np.isfinite(trial.effect).any(axis=1)
    is_replicated = 2 * np.count_nonzero(trial.df[is_testable]) > is_testable.sum()

    residual_design = scaled if is_replicated else _without_contrasts(scaled)
    inflation, between, count = _library_variation(scores[sample], variances[sample], residual_design)
    found = _least_squares(scores, variances, scaled, inflation, between)
    if not is_replicated:
        usual = _least_squares(scores, variances, scaled, 1, variation**2 / 2)
        return _without_replicates(found, count, usual, has_counts=variances.min(axis=1) > 0)
    if moderate:
        scale, df = _moderated(found.squares, found.df)
        # Replicates that agree better than counting allows were lucky.
        scale = np.maximum(scale, found.counting / (inflation * found.counting + between))
    else:
        df = np.where(found.df > 0, found.df, np.nan)
        scale = found.squares / df
    error = np.sqrt(found.unscaled * np.maximum(scale, LEAST_VARIANCE)[:, None])
    return Estimates(
        found.effect, error, np.broadcast_to(df[:, None], error.shape), np.zeros(len(error), bool)
    )


def simes(pvalues: Floats) -> Floats:
    """Joins the tests along the last axis into one, by Simes's rule. NaN does not count as a test."""
    ordered = np.sort(pvalues, axis=-1)
    tests = np.isfinite(ordered).sum(axis=-1, keepdims=True)
    return np.fmin.reduce(ordered * tests / np.arange(1, ordered.shape[-1] + 1), axis=-1)


def _without_replicates(own: _Fit, count: int, usual: _Fit, has_counts: Bools) -> Estimates:
    """Each feature's errors by the pair's `own` variation over `count` features, or the `usual` if less."""
    variance = own.unscaled if count >= LEAST_FEATURES else np.full_like(own.unscaled, np.nan)
    is_assumed = has_counts & (np.isfinite(usual.unscaled) & ~(variance <= usual.unscaled)).any(axis=1)
    chosen = np.broadcast_to(is_assumed[:, None], variance.shape)
    return Estimates(
        np.where(chosen, usual.effect, own.effect),
        np.sqrt(np.where(chosen, usual.unscaled, variance)),
        np.where(chosen, np.inf, MEDIAN_EFFICIENCY * count),
        is_assumed,
    )


def _with_unit_columns(design: Design) -> Design:
    """So that a time in seconds beside an intercept does not look like a loss of rank."""
    lengths = np.linalg.norm(design.matrix, axis=0)
    lengths[lengths == 0] = 1
    return Design(design.matrix / lengths, design.contrasts / lengths)


def _without_contrasts(design: Design) -> Design:
    """The model in which every contrast is 0."""
    free = np.eye(design.matrix.shape[1]) - np.linalg.pinv(design.contrasts) @ design.contrasts
    return Design(design.matrix @ free, design.contrasts[:0])


def _least_squares(
    scores: Floats, variances: Floats, design: Design, inflation: float, between: float
) -> _Fit:
    """Weighted least squares for each feature. An infinite variance leaves a library out."""
    pieces = []
    for first in range(0, max(len(scores), 1), FEATURES_AT_ONCE):
        values, counting = (
            scores[first : first + FEATURES_AT_ONCE],
            variances[first : first + FEATURES_AT_ONCE],
        )
        weights = 1 / (inflation * counting + max(between, LEAST_VARIANCE))
        weighted = weights[:, :, None] * design.matrix
        normal = design.matrix.T @ weighted
        inverse = pseudo_inverses(normal)
        coefficients = (inverse @ (values[:, None] @ weighted).swapaxes(1, 2))[:, :, 0]
        projection = inverse @ normal
        lost = abs(design.contrasts @ projection - design.contrasts).max(axis=2)
        is_estimable = lost < 1e-4 * abs(design.contrasts).max(axis=1)
        rank = np.rint(np.trace(projection, axis1=1, axis2=2)).astype(int)
        pieces.append(
            (
                np.where(is_estimable, coefficients @ design.contrasts.T, np.nan),
                np.where(is_estimable, (design.contrasts @ inverse * design.contrasts).sum(axis=2), np.nan),
                (weights * (values - coefficients @ design.matrix.T) ** 2).sum(axis=1),
                np.count_nonzero(weights, axis=1) - rank,
                (weights * np.where(weights > 0, counting, 0)).sum(axis=1) / (weights.sum(axis=1) + 1e-300),
            )
        )
    return _Fit(*map(np.concatenate, zip(*pieces, strict=True)))


def _library_variation(scores: Floats, variances: Floats, design: Design) -> tuple[float, float, int]:
    """φ ≥ 1 and τ² ≥ 0, and the number of features that they rest on.

    They make the median residual variance as expected, in the half of the features with the most counts and
    in the other half. Medians keep the features that changed, or that one library spoils, from deciding.
    """
    inflation, between = 1.0, LEAST_VARIANCE
    for _ in range(ROUNDS):
        found = _least_squares(scores, variances, design, inflation, between)
        informative = found.df > 0
        if not informative.any():
            break
        counting = found.counting[informative]
        excess = found.squares[informative] / _by_df(
            lambda df: scipy.special.chdtri(df, 0.5), found.df[informative]
        )
        halves = (counting <= np.median(counting), counting >= np.median(counting))
        low, high = (float(np.median(counting[half])) for half in halves)
        at_low, at_high = (
            np.median(excess[half]) * (inflation * place + between)
            for half, place in zip(halves, (low, high), strict=True)
        )
        middle = float(np.median(counting))
        at_middle = np.median(excess) * (inflation * middle + between)
        slope = (at_high - at_low) / (high - low) if high > low else 1
        inflation = max(min(slope, at_middle / max(middle, 1e-300)), 1)
        between = max(at_middle - inflation * middle, LEAST_VARIANCE)
    return inflation, between, int(informative.sum())


def _moderated(squares: Floats, df: Ints) -> tuple[Floats, Floats]:
    """Each feature's σ², drawn towards a prior that all features share, and its degrees of freedom."""
    own_df = df[df > 0]
    own = squares[df > 0] / own_df
    own = np.maximum(own, max(1e-5 * np.median(own), LEAST_VARIANCE))
    logs = np.log(own) - _by_df(lambda df: scipy.special.digamma(df / 2), own_df) + np.log(own_df / 2)
    by_chance = _by_df(lambda df: scipy.special.polygamma(1, df / 2), own_df)
    spread = logs.var(ddof=1) - by_chance.mean() if len(own) > 1 else 0
    # The prior cannot be better known than all residuals together make it.
    prior_df = min(2 * _inverse_trigamma(spread) if spread > 0 else np.inf, own_df.sum())
    prior = np.exp(logs.mean() + scipy.special.digamma(prior_df / 2) - np.log(prior_df / 2))
    if prior_df == own_df.sum():
        prior = own @ own_df / own_df.sum()
    return (prior_df * prior + squares * (df > 0)) / (prior_df + df), np.minimum(prior_df + df, own_df.sum())


def _by_df(function: Callable[[Ints], Floats], df: Ints) -> Floats:
    """A slow function of each feature's degrees of freedom, which take few values."""
    return function(np.arange(1, df.max(initial=0) + 1))[df - 1]


def _inverse_trigamma(value: float) -> float:
    """By Newton's method on the reciprocal, which is nearly linear."""
    root = 0.5 + 1 / value
    for _ in range(20):
        trigamma = scipy.special.polygamma(1, root)
        root += trigamma * (1 - trigamma / value) / scipy.special.polygamma(2, root)
    return float(root)
