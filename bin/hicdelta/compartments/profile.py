"""A chromosome's compartment scores: which pattern is the compartments, and which of its signs is A."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from hicdelta.arrays import Floats
from hicdelta.compartments.eigenvectors import Components, leading_components
from hicdelta.compartments.ratios import Ratios
from hicdelta.errors import NotComputable

ARM_SCALE = 1 / 4  # of the chromosome. Compartments alternate within such a stretch, and arms do not
END_SHARE = 0.05  # balancing inflates the ends, which have neighbours on one side only
LEAST_ARM_SCALE = 10_000_000  # where a map holds only a piece of a chromosome
MIN_GAIN = 1.2  # in alternating variance, for another pattern to replace the first eigenvector
MIN_ALTERNATING_SHARE = 0.1
MIN_CORRELATION = 0.1
OVERRULING_CORRELATION = 0.25  # the lead by which a track may choose another eigenvector


@dataclass(frozen=True)
class CompartmentProfile:
    """One chromosome's compartment score in each bin, and how it was chosen and signed."""

    scores: Floats  # NaN at masked bins
    component: str  # the eigenvector's number, or "mixed"
    correlation: float  # with the track
    unassigned: str | None  # why A and B cannot be told; None where positive scores are A


def compartment_profile(ratios: Ratios, track: Floats | None) -> CompartmentProfile:
    """Chooses the pattern that shows compartments, not chromosome arms, and signs it so that A is positive.

    The scores are an eigenvector, or a mix of them, times the root of its eigenvalue. `track` has a value for
    each bin that is high in A, such as GC content, and NaN where unknown. Without one, A and B stay
    unassigned.
    """
    components = leading_components(ratios)
    patterns = components.vectors[ratios.valid] * np.sqrt(components.values)
    candidates = {str(number + 1): pattern for number, pattern in enumerate(patterns.T)}
    least = min(LEAST_ARM_SCALE / ratios.resolution, len(ratios.valid) * ARM_SCALE)
    mix = _alternating_mix(patterns, components, max(len(patterns) * ARM_SCALE, least))
    chosen = str(abs(mix).argmax() + 1) if abs(mix).max() > 0.99 else "mixed"
    candidates[chosen] = patterns @ mix

    correlation, unassigned = np.nan, "no FASTA, genes or track to tell A from B"
    if track is not None:
        track = track[ratios.valid]
        fits = {name: _rank_correlation(pattern, track) for name, pattern in candidates.items()}
        best = max(fits, key=lambda name: abs(fits[name]))
        if abs(fits[best]) > abs(fits[chosen]) + max(OVERRULING_CORRELATION, 3 / len(track) ** 0.5):
            chosen = best
        correlation = fits[chosen]
        chance = 2 / max(np.isfinite(track).sum(), 1) ** 0.5
        unassigned = "the FASTA, genes or track do not follow the scores on this chromosome"
    oriented = track is not None and abs(correlation) >= max(MIN_CORRELATION, chance)

    # Without a track, the skew sets the sign: any rule will do that does not depend on the solver.
    skew = (candidates[chosen] ** 3).sum()
    sign = np.sign(correlation if oriented else -skew) or 1
    scores = np.full(len(ratios.valid), np.nan)
    scores[ratios.valid] = sign * candidates[chosen]
    return CompartmentProfile(scores, chosen, sign * correlation, None if oriented else unassigned)


def aligned(profiles: Sequence[CompartmentProfile]) -> list[CompartmentProfile]:
    """Gives the profiles of one chromosome in several maps the same sign.

    Each unassigned profile is flipped if it disagrees with the assigned ones or, if there are none, with the
    others.
    """
    if not profiles:
        return []
    scores = np.nan_to_num([profile.scores for profile in profiles])
    common = scores[[profile.unassigned is None for profile in profiles]].sum(axis=0)
    if not common.any():
        common = np.linalg.svd(scores, full_matrices=False)[2][0]
        common *= np.sign(-(common**3).sum()) or 1
    return [
        replace(profile, scores=-profile.scores, correlation=-profile.correlation)
        if profile.unassigned and row @ common < 0
        else profile
        for profile, row in zip(profiles, scores, strict=True)
    ]


def _alternating_mix(patterns: Floats, components: Components, span: float) -> Floats:
    """The first pattern, unless a unit combination of them alternates much more within `span` bins.

    Eigenvectors with similar eigenvalues blend arms with compartments, so choosing among them is not enough.
    """
    arms = np.split(patterns, [_largest_step(patterns)] if len(patterns) > 2 * span else [])
    alternating = patterns - np.concatenate([_running_mean(arm, int(span / 2)) for arm in arms])
    end = int(len(patterns) * END_SHARE)
    inner = alternating[end : len(patterns) - end]
    noise = np.diag(components.values * components.noise_shares)
    variance = inner.T @ inner * len(patterns) / len(inner) - noise
    most, mixes = np.linalg.eigh(variance)
    mix = mixes[:, -1] if most[-1] > MIN_GAIN * variance[0, 0] else np.eye(len(most))[0]
    signal = components.values * (1 - components.noise_shares)
    if mix @ variance @ mix < MIN_ALTERNATING_SHARE * (mix**2 @ signal):
        raise NotComputable("the only pattern is that of the chromosome's arms or ends")
    return mix


def _largest_step(patterns: Floats) -> int:
    """Where the centromere is, if the arms make a pattern."""
    before = np.arange(1, len(patterns))
    sums = np.cumsum(patterns - patterns.mean(axis=0), axis=0)[:-1]
    return int(before[((sums**2).sum(axis=1) / (before * before[::-1])).argmax()])


def _running_mean(values: Floats, reach: int) -> Floats:
    sums = np.cumsum(np.pad(values, ((reach + 1, reach), (0, 0)), "symmetric"), axis=0)
    return (sums[2 * reach + 1 :] - sums[: -2 * reach - 1]) / (2 * reach + 1)


def _rank_correlation(pattern: Floats, track: Floats) -> float:
    ranks = pd.DataFrame({"pattern": pattern, "track": track}).corr("spearman")
    return float(np.nan_to_num(ranks.iloc[0, 1]))
