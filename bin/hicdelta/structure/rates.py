"""The Poisson regression that turns a fixed model's distances into expected counts."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from hicdelta.arrays import Floats
from hicdelta.structure.descent import minimise
from hicdelta.structure.geometry import step_length
from hicdelta.structure.pairs import EXPONENT_RANGE, SOFTENING, Pairs

COEFFICIENT_VARIANCE = 1.0  # a weak prior, which keeps the bias of a bin with no contact finite
MAX_ITERATIONS = 50
TOLERANCE = 0.05  # in standard errors of any parameter


@dataclass(frozen=True)
class Rates:
    """A fit in which pair (i, j) expects bias[i] · bias[j] · distance^(−exponent) contacts."""

    log_bias: Floats  # with half of the intercept
    exponent: float
    log_likelihood: float  # Σ count · log(mean) − mean


def fit_rates(pairs: Pairs, points: Floats, design: sparse.csr_array, exponent: float | None = None) -> Rates:
    """Fits how counts follow the distances between `points` (bins × 3), which stay where they are.

    It fits an intercept, the exponent unless that is given, and log biases of the form `design` @
    coefficients, where `design` is bins × covariates.
    """
    softening, first = SOFTENING * step_length(points), exponent or 1.5
    start = pairs.evaluate(points, np.zeros(len(points)), first, softening)
    depth, centre = np.log(pairs.total / start.total) / 2, start.typical_log_distance / 2
    curvatures = (
        design.power(2).T @ pairs.coverage + 1 / COEFFICIENT_VARIANCE,
        [4 * pairs.total, pairs.total],
    )
    units = np.concatenate(curvatures) ** -0.5
    units[-1] *= exponent is None
    transposed = design.T

    def unpack(moves: Floats) -> tuple[Floats, Floats, float]:
        values = units * moves
        power = min(max(first + values[-1], EXPONENT_RANGE[0]), EXPONENT_RANGE[1])
        # The curve pivots on the typical contact, so that its slope and its height are independent.
        return values[:-2], design @ values[:-2] + depth + values[-2] + (power - first) * centre, power

    def objective(moves: Floats) -> tuple[float, Floats]:
        coefficients, log_bias, power = unpack(moves)
        found = pairs.evaluate(points, log_bias, power, softening)
        on_depth, prior = found.by_log_bias.sum(), coefficients / COEFFICIENT_VARIANCE
        on_power = 0 if power in EXPONENT_RANGE else found.by_exponent + centre * on_depth
        slopes = np.concatenate([transposed @ found.by_log_bias + prior, [on_depth, on_power]])
        return found.loss + float(prior @ coefficients) / 2, units * slopes

    _, log_bias, power = unpack(minimise(objective, len(units), MAX_ITERATIONS, TOLERANCE))
    return Rates(log_bias, power, -pairs.evaluate(points, log_bias, power, softening).loss)
