"""Observed and expected counts in boxes around a band's pixels, from summed-area tables."""

import numpy as np
from numpy.lib.stride_tricks import as_strided

from hicdelta.arrays import Floats, Ints
from hicdelta.loops.background import Band

Box = tuple[int, int, int, int]  # top, bottom, left and right, as steps from a pixel; all are included

ROWS = 128
MARGIN = 15  # the furthest that a box reaches


def square(radius: int) -> Box:
    return -radius, radius, -radius, radius


class Tile:
    """The pixels of `ROWS` rows from `first` on, as far as `reach` diagonals."""

    def __init__(self, band: Band, first: int, reach: int) -> None:
        self.first, self.reach = first, reach
        self._corner = first - MARGIN - 1  # the bin of the tables' first row and column
        height = ROWS + 2 * MARGIN + 1
        bins = self._corner + np.arange(height + reach)
        inside = max(self._corner, 0)
        counts = band.counts[inside : bins[height - 1] + 1, inside : bins[-1] + 1].toarray()
        skipped = inside - self._corner
        self._sums = np.zeros((2, height, len(bins)))
        self._sums[0, skipped : skipped + counts.shape[0], skipped : skipped + counts.shape[1]] = counts
        self._sums[1] = band.expected(bins[:height, None], bins)
        np.cumsum(self._sums, axis=2, out=self._sums)
        np.cumsum(self._sums, axis=1, out=self._sums)

    def everywhere(self, box: Box) -> Floats:
        """Observed and expected (2 × ROWS × reach) in the box around each pixel, laid out as a band."""
        layer, row, column = self._sums.strides

        def corner(down: int, across: int) -> Floats:
            start = self._sums[:, MARGIN + 1 + down :, MARGIN + 1 + across :]
            return as_strided(start, (2, ROWS, self.reach), (layer, row + column, column), writeable=False)

        top, bottom, left, right = box
        total = corner(bottom, right) - corner(top - 1, right)
        total -= corner(bottom, left - 1)
        total += corner(top - 1, left - 1)
        return total

    def around(self, rows: Ints, columns: Ints, box: Box) -> Floats:
        """Observed and expected (2 × pixels) in the box around each of these pixels of the chromosome."""
        top, bottom, left, right = box
        i, j, sums = rows - self._corner, columns - self._corner, self._sums
        lower = sums[:, i + bottom, j + right] - sums[:, i + bottom, j + left - 1]
        return lower - sums[:, i + top - 1, j + right] + sums[:, i + top - 1, j + left - 1]
