"""Compiled loops over the pixels of one chromosome, or of two."""

import numpy as np

from hicdelta.arrays import Floats, Ints
from hicdelta.compiled import inlined, kernel

u8 = np.uint64  # an unsigned index needs no check for a negative one


@kernel()
def bright_pixels(
    indptr: Ints,
    indices: Ints,
    values: np.ndarray,
    bias1: Floats,
    bias2: Floats,
    usual: Floats,
    least: Floats,
    errors: float,
    is_within: bool,
) -> tuple[Ints, Ints]:
    """The rows and columns of the pixels that reach `least`, and exceed `usual` by so many standard `errors`.

    Both are contacts of two usual bins, by distance. Between chromosomes the distance counts as 0.
    """
    rows, columns, fewest = [], [], errors**2
    for row in range(len(indptr) - 1):
        for at in range(indptr[row], indptr[row + 1]):
            if values[at] > fewest:
                column, contacts = indices[at], values[at]
                seen, distance = bias1[row] * bias2[column], column - row if is_within else 0
                is_bright = seen > 0 and contacts >= seen * least[distance]
                if is_bright and contacts - seen * usual[distance] >= errors * np.sqrt(contacts):
                    rows.append(row)
                    columns.append(column)
    return np.array(rows), np.array(columns)


@kernel()
def fill_patches(
    indptr: Ints,
    indices: Ints,
    values: np.ndarray,
    bias1: Floats,
    bias2: Floats,
    bins1: Ints,
    bins2: Ints,
    ranks2: Ints,
    usual: Floats,
    joined: Floats,
    is_within: bool,
    corners: Ints,
    patches: Floats,
) -> None:
    """Fills `patches`: (observed, expected and, if there is room, joined) × corners × 2 reach × 2 reach.

    A row of `corners` is the corner pixel's places in `bins1` and `bins2`, the unmasked bins, and the way
    (1 or −1) that the quadrant runs along each. Each patch is turned so that it starts at [reach, reach].
    `ranks2` has each bin's place in `bins2`, or −1.
    """
    side = patches.shape[2]
    reach, starts, lengths = side // 2, np.empty(side, u8), np.empty(side, u8)
    columns, biases = np.empty(side, np.int64), np.empty(side)
    for index in range(len(corners)):
        place1, place2 = corners[index, 0], corners[index, 1]
        way1, way2 = corners[index, 2], corners[index, 3]
        first1, stop1 = max(place1 - reach + (way1 < 0), 0), min(place1 + reach + (way1 < 0), len(bins1))
        first2, stop2 = max(place2 - reach + (way2 < 0), 0), min(place2 + reach + (way2 < 0), len(bins2))
        rows, highest = bins1[first1:stop1], bins2[stop2 - 1]
        for across in range(side):
            place = place2 + way2 * (across - reach)
            columns[across] = bins2[min(max(place, first2), stop2 - 1)]
            biases[across] = bias2[columns[across]] if first2 <= place < stop2 else 0.0
        _search(indptr, indices, rows, bins2[first2], is_within, starts, lengths)
        for k in range(len(rows)):
            row, down = rows[k], u8(reach + way1 * (first1 + k - place1))
            own_bias, nearest = bias1[row], row + 1 if is_within else 0
            for at in range(starts[k], u8(indptr[row + 1])):
                column = indices[at]
                if column > highest:
                    break
                place = ranks2[u8(column)]
                if place >= first2 and column >= nearest:
                    patches[0, index, down, u8(reach + way2 * (place - place2))] = values[at]
            for across in range(side):
                if columns[across] >= nearest:
                    distance = u8((columns[across] - row) * is_within)
                    patches[1, index, down, across] = own_bias * biases[across] * usual[distance]
            for across in range(reach, side if len(patches) > 2 and down >= reach else 0):
                if columns[across] >= nearest:
                    apart = abs(row - bins1[place1]) + abs(columns[across] - bins2[place2]) + 1
                    level = joined[u8(min(apart, len(joined) - 1))]
                    patches[2, index, down, across] = own_bias * biases[across] * level


@inlined
def _search(
    indptr: Ints, indices: Ints, rows: Ints, column: int, is_within: bool, places: Ints, lengths: Ints
) -> None:
    """Fills `places`: in each row the first with that column or a later one, or one place before it.

    The rows are bisected side by side and without a branch, so that they wait for the memory together.
    """
    longest = u8(0)
    for k in range(len(rows)):
        length = indptr[rows[k] + 1] - indptr[rows[k]]
        if is_within:  # a row starts on the diagonal at the earliest
            length = min(length, max(column - rows[k] + 1, 0))
        places[k], lengths[k] = indptr[rows[k]], length
        longest = max(longest, lengths[k])
    while longest > 1:
        longest -= longest >> u8(1)
        for k in range(len(rows)):
            half = lengths[k] >> u8(1)
            places[k] += half * u8(indices[max(places[k] + half, u8(1)) - u8(1)] < column)
            lengths[k] -= half
