"""The upper tail of the Tracy–Widom law (β = 1), with the same relative accuracy far out."""

from functools import cache

import numpy as np
import scipy
from numpy.polynomial import Chebyshev, laguerre, legendre

from hicdelta.arrays import Floats

BODY = (-9.0, 8.0)  # below it the tail is 1, and above it the kernel's trace, both within 1e-8
NODES = legendre.leggauss(36)


def upper_tail(statistics: Floats) -> Floats:
    """The chance that a Tracy–Widom variable (β = 1) exceeds each statistic."""
    s = np.asarray(statistics, float)
    logs, far = _log_body()(np.clip(s, *BODY)), s > BODY[1]
    logs[far] = _log_far_tail(s[far])
    return np.exp(np.minimum(logs, 0))


@cache
def _log_body() -> Chebyshev:
    return Chebyshev.interpolate(np.vectorize(_log_tail), 60, domain=BODY)


def _log_tail(s: float) -> float:
    """F₁(s) = det(1 − K) on (s, ∞), with K(x, y) = ½ Ai((x + y) / 2), by Bornemann's quadrature."""
    nodes, weights = NODES
    half = (max(22 - s, s + 10) - s) / 2
    x, roots = s + half * (nodes + 1), np.sqrt(half * weights)
    rows, columns = np.tril_indices(len(x))  # all that eigvalsh reads, and Airy functions are slow
    kernel = np.zeros((len(x), len(x)))
    kernel[rows, columns] = _airy((x[rows] + x[columns]) / 2) / 2 * roots[rows] * roots[columns]
    eigenvalues = np.minimum(np.linalg.eigvalsh(kernel), 1 - 1e-16)
    return float(np.log(-np.expm1(np.log1p(-eigenvalues).sum())))


def _airy(x: Floats) -> Floats:
    """Ai. Beyond 10, scipy's takes five times as long as the Bessel function that gives it."""
    values, is_far = np.empty(len(x)), x > 10
    far = x[is_far]
    values[is_far] = np.sqrt(far / 3) / np.pi * scipy.special.kv(1 / 3, 2 / 3 * far**1.5)
    values[~is_far] = scipy.special.airy(x[~is_far])[0]
    return values


def _log_far_tail(s: Floats) -> Floats:
    """½ ∫ Ai from s, in the variable u = ⅔ (x^1.5 − s^1.5), against which Ai falls as exp(−u)."""
    nodes, weights = laguerre.laggauss(12)
    exponent = 2 / 3 * s**1.5
    x = (1.5 * np.add.outer(exponent, nodes)) ** (2 / 3)
    return np.log((scipy.special.airye(x)[0] / np.sqrt(x)) @ weights / 2) - exponent
