"""The default model at one coarseness: the likelihood, its two priors, and a round of fitting.

The chain and the log biases each have a Gaussian prior on their cosine modes, with a variance for each band
of wavelengths that is learnt from the data (empirical Bayes). So a shallow map gives a smooth chain, and a
change of copy number is taken for a bias rather than for a dense region. The likelihood's curvature is nearly
diagonal in those modes too, so they also precondition the search.
"""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import scipy
from scipy import sparse

from hicdelta.arrays import Floats, Ints
from hicdelta.structure.decay import by_separation, decay_given, strata
from hicdelta.structure.descent import minimise
from hicdelta.structure.libraries import merged
from hicdelta.structure.mds import ROUGH_EXPONENT
from hicdelta.structure.pairs import EXPONENT_RANGE, SOFTENING, Evaluation, Pairs

BANDS_PER_OCTAVE = 2
NARROWEST_BAND = 4
MAX_STIFFNESS = 300  # roughly, against a random walk with the same steps
FEATURELESS = (2, 3)  # noise gives 1 to 2, as the chain was fitted to it
MOST_SHRINKAGE = 0.9
# A shallow map would otherwise buy a smoother chain with too low an exponent. A deep one overrules this.
EXPONENT_SD = 0.1  # around ROUGH_EXPONENT
MOST_BEADS_BY_MATRIX = 150  # for so few, a product is quicker than a call of the fast transform
TOLERANCE = 0.01  # in standard errors of any parameter


@dataclass(frozen=True)
class Fit:
    """The parameters of a model at one coarseness, and what has been learnt of their priors."""

    points: Floats  # beads × axes
    log_bias: Floats  # of each bead
    exponent: float
    bias_variance: Floats | float = 0.01  # of each mode, or of all
    stiffness: Floats | None = None  # of each mode; None stands for a random walk


@dataclass(frozen=True)
class _Frame:
    """A fit in the units of a round: the typical contact spans a length of 1, which frees the exponent."""

    fit: Fit
    step: float
    information: Floats  # the likelihood's curvature in each mode
    precision: Floats  # the prior's
    exponent_information: float

    def evaluate(self, pairs: Pairs, points: Floats, log_bias: Floats, exponent: float) -> Evaluation:
        return pairs.evaluate(points, log_bias, exponent, SOFTENING * self.step)


class BeadLevel:
    """The counts at one coarseness, at which neighbouring bins are merged into beads."""

    def __init__(self, counts: sparse.csr_array, exposure: Floats, beads: Ints) -> None:
        """Bin i joins bead beads[i]. A bead with no bin follows the prior alone."""
        self.n = n = int(beads[-1]) + 1
        counts = merged(counts, beads)
        self.pairs = Pairs(counts, np.column_stack([np.bincount(beads, column) for column in exposure.T]))
        self.observed = by_separation(counts, np.arange(n))
        self.wave = 4 * np.sin(np.pi * np.arange(n) / (2 * n)) ** 2  # a mode's squared steps
        edges = 2 ** np.arange(0, np.log2(n), 1 / BANDS_PER_OCTAVE) // NARROWEST_BAND * NARROWEST_BAND
        self.band = np.searchsorted(np.unique(edges[edges <= n - NARROWEST_BAND])[1:], np.arange(n), "right")

    def improve(self, fit: Fit, iterations: int, *, free_exponent: bool, squeeze: float = 0) -> Fit:
        """Runs L-BFGS, then updates the priors. `squeeze` presses the axes beyond the third flat."""
        frame = self._frame(fit)
        fit, pairs, size = frame.fit, self.pairs, fit.points.size
        precision = np.repeat(frame.precision[:, None], fit.points.shape[1], axis=1)
        precision[:, 3:] += squeeze * frame.information[1]
        bias_curvature = pairs.coverage + np.mean(1 / fit.bias_variance)
        curvature = np.concatenate([(frame.information[:, None] + precision).ravel(), bias_curvature])
        units = np.append(curvature**-0.5, free_exponent * frame.exponent_information**-0.5)
        start = np.concatenate([_modes(fit.points).ravel(), fit.log_bias, [fit.exponent]])
        # The depth stays fixed: were it free, the prior would shrink the model to a point at no cost.
        depth = np.log(pairs.total / frame.evaluate(pairs, fit.points, fit.log_bias, fit.exponent).total) / 2

        def unpack(moves: Floats) -> tuple[Floats, Floats, float]:
            values = start + units * moves
            log_bias, exponent = values[size:-1], min(max(values[-1], EXPONENT_RANGE[0]), EXPONENT_RANGE[1])
            return values[:size].reshape(self.n, -1), log_bias - log_bias.sum() / self.n, exponent

        def objective(moves: Floats) -> tuple[float, Floats]:
            modes, log_bias, exponent = unpack(moves)
            found = frame.evaluate(pairs, _points(modes), log_bias + depth, exponent)
            on_modes, on_bias = precision * modes, _points(_modes(log_bias) / fit.bias_variance)
            strayed = (exponent - ROUGH_EXPONENT) / EXPONENT_SD
            slopes = (
                (_modes(found.by_points) + on_modes).ravel(),
                found.by_log_bias - found.by_log_bias.sum() / self.n + on_bias,
                [0 if exponent in EXPONENT_RANGE else found.by_exponent + strayed / EXPONENT_SD],
            )
            penalty = float(np.vdot(on_modes, modes) + on_bias @ log_bias + strayed**2) / 2
            return found.loss + penalty, units * np.concatenate(slopes)

        modes, log_bias, exponent = unpack(minimise(objective, len(start), iterations, TOLERANCE))
        bias_variance = self._bias_variance(log_bias, fit.bias_variance)
        return Fit(_points(modes), log_bias, exponent, bias_variance, self._stiffness(modes, frame))

    def _stiffness(self, modes: Floats, frame: _Frame) -> Floats:
        """MacKay's update: a variance is a sum of squares over the number of values that the data fix."""
        fixed = np.bincount(
            self.band, modes.shape[1] * frame.information / (frame.information + frame.precision)
        )
        squares = np.bincount(self.band, self.wave * (modes**2).sum(axis=1))
        return ((fixed + 1) / (squares + frame.step**2 / MAX_STIFFNESS))[self.band]

    def _bias_variance(self, log_bias: Floats, previous: Floats | float) -> Floats:
        """The same update, with each band drawn a little towards the variance of all."""
        information = np.full(self.n, np.median(self.pairs.coverage[self.pairs.coverage > 0]))
        fixed = np.bincount(self.band, information / (information + 1 / previous))
        squares = np.bincount(self.band, _modes(log_bias) ** 2)
        return ((squares + (squares.sum() + 1e-3) / fixed.sum()) / (fixed + 1))[self.band]

    def shrink_if_featureless(self, fit: Fit) -> None:
        """Moves the counts towards their decay curve, where what else they show is mostly counting noise.

        That is so in a mitotic chromosome or a regular helix, whose pairs at one separation are all alike.
        """
        frame = self._frame(fit)
        fit = frame.fit
        bias = np.linalg.norm(self.pairs.exposure, axis=1) * np.exp(fit.log_bias)
        decay = decay_given(self.observed, strata(self.observed), np.arange(self.n), bias)
        pull, smooth_pull = (
            frame.evaluate(pairs, fit.points, fit.log_bias, fit.exponent).by_points
            for pairs in (self.pairs, self.pairs.blended(decay.means, 1))
        )
        # A score test: how hard the departures from the curve pull on the chain, against noise alone.
        variances = 1 / (frame.information + frame.precision)
        signal = (
            (_modes(pull - smooth_pull) ** 2).sum(axis=1) @ variances / (3 * frame.information @ variances)
        )
        if share := float(np.interp(signal, FEATURELESS, (MOST_SHRINKAGE, 0))):
            self.pairs = self.pairs.blended(decay.means, share)

    def _frame(self, fit: Fit) -> _Frame:
        n, dimensions = fit.points.shape
        sampled = np.unique(np.geomspace(1, n - 1, 12).astype(int))
        ahead = np.vstack([fit.points, np.full_like(fit.points, np.inf)])[sampled[:, None] + np.arange(n)]
        squares, each = np.sort(((ahead - fit.points) ** 2).sum(axis=2)), np.arange(len(sampled))
        medians = (squares[each, (n - sampled - 1) // 2] + squares[each, (n - sampled) // 2]) / 2
        floor = 1e-8 * fit.points.var(axis=0).sum()
        log_squares = np.interp(np.log(np.arange(n).clip(1)), np.log(sampled), np.log(np.add(medians, floor)))
        centre = self.observed @ log_squares / self.pairs.total
        log_squares -= centre
        springs = fit.exponent**2 * self.observed * np.exp(-log_squares) / (dimensions * n)
        information = 2 * (springs.sum() - scipy.fft.rfft(springs, 2 * n).real[:n])
        step = np.exp(log_squares[1] / 2)
        precision = self.wave * (
            dimensions / step**2 if fit.stiffness is None else fit.stiffness * np.exp(centre)
        )
        information[0], precision[0] = 0, precision[-1]  # holds the centre of mass
        points = (fit.points - fit.points.mean(axis=0)) * np.exp(-centre / 2)
        spread = self.observed @ log_squares**2 / 4 + 0.1 * self.pairs.total
        return _Frame(replace(fit, points=points), step, information, precision, spread)


def _modes(points: Floats) -> Floats:
    if len(points) <= MOST_BEADS_BY_MATRIX:
        return _cosines(len(points)) @ points
    return scipy.fft.dct(points, axis=0, norm="ortho")


def _points(modes: Floats) -> Floats:
    if len(modes) <= MOST_BEADS_BY_MATRIX:
        return _cosines(len(modes)).T @ modes
    return scipy.fft.idct(modes, axis=0, norm="ortho")


@lru_cache(maxsize=8)
def _cosines(n: int) -> Floats:
    return scipy.fft.dct(np.eye(n), axis=0, norm="ortho")
