"""The compiled loop of `pairs.Pairs`. It is written so that the compiler takes eight pairs at a time."""

import math

import numpy as np

from hicdelta.compiled import inlined, kernel

LANES = 8  # rows start and end on a multiple of this, so that no pair is left over for a slower loop
AXES = 4

f4, i4 = np.float32, np.int32
LOG_2, ROOT_HALF_BITS = f4(math.log(2)), f4(math.sqrt(0.5)).view(i4)
MANTISSA_BITS, EXPONENT_BIAS = i4(23), i4(127)
LARGEST_LOG = f4(80)  # whose exponential float32 still holds


# The C library's log and exp take one number at a time. These are as exact as float32 allows.
@inlined
def _log(x: np.float32) -> np.float32:
    """With x = 2^k · m, and m within √2 of 1, log m is 2 artanh((m − 1) / (m + 1)), by its series."""
    bits = f4(x).view(i4)
    k = i4(i4(bits - ROOT_HALF_BITS) >> MANTISSA_BITS)
    m = i4(bits - i4(k << MANTISSA_BITS)).view(f4)
    s = (m - f4(1)) / (m + f4(1))
    t = s * s
    return f4(k) * LOG_2 + s * (f4(2) + t * (f4(2 / 3) + t * (f4(2 / 5) + t * f4(2 / 7))))


@inlined
def _exp(x: np.float32) -> np.float32:
    """With x = k · log 2 + r, and r near 0, exp r is given by its series."""
    x = min(max(x, -LARGEST_LOG), LARGEST_LOG)
    k = np.floor(x * f4(1 / LOG_2) + f4(0.5))
    r = x - k * LOG_2
    tail = f4(1 / 6) + r * (f4(1 / 24) + r * (f4(1 / 120) + r * f4(1 / 720)))
    power = i4(i4(i4(k) + EXPONENT_BIAS) << MANTISSA_BITS).view(f4)
    return power * (f4(1) + r * (f4(1) + r * (f4(1 / 2) + r * tail)))


@kernel("Tuple((f8[:, ::1], f8, f8))(f4[::1], f4[::1], f8[:, :], f8[:], f4, f4)", reordered=True)
def pair_sums(
    counts: np.ndarray,
    exposures: np.ndarray,
    points: np.ndarray,
    log_bias: np.ndarray,
    exponent: np.float32,
    softening: np.float32,
) -> tuple[np.ndarray, float, float]:
    """Sums over all pairs, with s = distance² + softening² and residual = count − mean.

    `counts` and `exposures` hold the rows of the upper triangle in turn, each widened to whole LANES with 0.
    Returns, for each point, Σ residual / s · (point − partner) along each of the AXES and then Σ mean;
    Σ count · log s; and Σ residual · log s.
    """
    n = len(points)
    padded = (n + LANES - 1) // LANES * LANES
    given, pulls = np.zeros((AXES + 1, padded), f4), np.zeros((AXES + 1, padded), f4)
    for i in range(n):
        for axis in range(points.shape[1]):
            given[axis, i] = points[i, axis]
        given[AXES, i] = log_bias[i]
    sums, squares, logs = np.zeros((n, AXES + 1)), np.zeros(padded, f4), np.zeros(padded, f4)
    counted_logs, residual_logs, place = 0.0, 0.0, 0
    for i in range(n):
        first = (i + 1) // LANES * LANES
        width = padded - first
        xs, ys, zs, ws = given[0, first:], given[1, first:], given[2, first:], given[3, first:]
        x, y, z, w = given[0, i], given[1, i], given[2, i], given[3, i]
        for j in range(width):
            dx, dy, dz, dw = x - xs[j], y - ys[j], z - zs[j], w - ws[j]
            squares[j] = softening * softening + dx * dx + dy * dy + dz * dz + dw * dw
        for j in range(width):
            logs[j] = _log(squares[j])

        count, exposure = counts[place:], exposures[place:]
        bias, biases, means = given[AXES, i], given[AXES, first:], pulls[AXES, first:]
        total = counted = residuals = f4(0)
        for j in range(width):
            mean = exposure[j] * _exp(bias + biases[j] - f4(0.5) * exponent * logs[j])
            means[j] += mean
            total += mean
            counted += count[j] * logs[j]
            residuals += (count[j] - mean) * logs[j]
            squares[j] = (count[j] - mean) / squares[j]
        sums[i, AXES] = total + pulls[AXES, i]
        counted_logs += float(counted)
        residual_logs += float(residuals)

        for axis in range(points.shape[1]):
            own, others, pull, total = given[axis, i], given[axis, first:], pulls[axis, first:], f4(0)
            for j in range(width):
                force = squares[j] * (own - others[j])
                pull[j] -= force
                total += force
            sums[i, axis] = total + pulls[axis, i]
        place += width
    return sums, counted_logs, residual_logs
