"""L-BFGS, as in Nocedal and Wright, *Numerical Optimization*, with a search for the strong Wolfe conditions.

A model takes thousands of steps of under a millisecond. scipy's L-BFGS-B spends longer on each step than the
likelihood does.
"""

from collections.abc import Callable

import numpy as np

from hicdelta.arrays import Floats
from hicdelta.compiled import kernel

Objective = Callable[[Floats], tuple[float, Floats]]  # with its gradient

MEMORY = 15  # steps
ENOUGH_FALL, ENOUGH_FLATTENING = 1e-4, 0.9  # Wolfe's constants
MOST_TRIALS = 12  # along one direction


def minimise(objective: Objective, size: int, iterations: int, tolerance: float) -> Floats:
    """Descends from 0 until no slope exceeds `tolerance`, or rounding hides any further fall.

    The `size` parameters should be scaled to a curvature of about 1.
    """
    place, steps, changes = np.zeros(size), np.empty((MEMORY, size)), np.empty((MEMORY, size))
    loss, gradient = objective(place)
    for count in range(iterations):
        if abs(gradient).max() <= tolerance:
            break
        direction = _direction(gradient, steps, changes, count)
        if count == 0:  # nothing is known of the curvature yet, and a leap could tangle the chain
            direction /= max(np.linalg.norm(direction), 1)
        if not (found := _search(objective, place, direction, loss, float(gradient @ direction))):
            break
        step, loss, new_gradient = found
        steps[count % MEMORY], changes[count % MEMORY] = step, new_gradient - gradient
        place, gradient = place + step, new_gradient
    return place


def _search(
    objective: Objective, place: Floats, direction: Floats, loss: float, slope: float
) -> tuple[Floats, float, Floats] | None:
    """A step after which the loss is lower and the slope flatter; and the loss and gradient there."""
    length, too_short, too_long, found = 1.0, 0.0, np.inf, None
    for _ in range(MOST_TRIALS):
        step = length * direction
        new_loss, gradient = objective(place + step)
        if new_loss <= loss + ENOUGH_FALL * length * slope:
            found, new_slope = (step, new_loss, gradient), float(gradient @ direction)
            if abs(new_slope) <= -ENOUGH_FLATTENING * slope:
                break
            too_short, too_long = (length, too_long) if new_slope < 0 else (too_short, length)
            length = min(4 * length, (too_short + too_long) / 2)
        else:
            lowest = -slope * length / (2 * (new_loss - loss - slope * length))  # of a parabola, as a share
            too_long = length
            length = too_short + (too_long - too_short) * (min(lowest, 0.5) if lowest > 0.1 else 0.1)
    return found


@kernel("f8[::1](f8[::1], f8[:, ::1], f8[:, ::1], i8)", reordered=True)
def _direction(gradient: Floats, steps: Floats, changes: Floats, count: int) -> Floats:
    """The two-loop recursion over the latest of `count` steps, and the changes of gradient that they made."""
    size, direction = len(gradient), np.empty(len(gradient))
    for i in range(size):
        direction[i] = -gradient[i]
    shares, inverse_curvatures, scale = np.zeros(MEMORY), np.zeros(MEMORY), 0.0
    for k in range(count - 1, max(count - MEMORY, 0) - 1, -1):
        step, change = steps[k % MEMORY], changes[k % MEMORY]
        curvature = squares = along = 0.0
        for i in range(size):
            curvature += step[i] * change[i]
            squares += change[i] * change[i]
            along += step[i] * direction[i]
        if curvature > 0:  # otherwise the step would turn the direction uphill
            share = along / curvature
            shares[k % MEMORY], inverse_curvatures[k % MEMORY] = share, 1 / curvature
            scale = scale if scale else curvature / squares
            for i in range(size):
                direction[i] -= share * change[i]
    for i in range(size):
        direction[i] *= scale if scale else 1.0
    for k in range(max(count - MEMORY, 0), count):
        step, change, along = steps[k % MEMORY], changes[k % MEMORY], 0.0
        for i in range(size):
            along += change[i] * direction[i]
        share = shares[k % MEMORY] - along * inverse_curvatures[k % MEMORY]
        for i in range(size):
            direction[i] += share * step[i]
    return direction
