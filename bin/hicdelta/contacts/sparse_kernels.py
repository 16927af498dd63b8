"""Compiled passes over large matrices in CSR form, for `matrix`, which imports this late.

Indices are made unsigned, which spares each access the check for a negative one.
"""

import numpy as np

from hicdelta.compiled import inlined, kernel

u8 = np.uint64


@kernel()
def symmetric_product(
    indptr: np.ndarray, indices: np.ndarray, values: np.ndarray, vector: np.ndarray
) -> np.ndarray:
    """(U + Uᵀ) · vector, in one pass over U."""
    both = np.zeros(2 * len(vector))  # each bin's value lies beside its product, and one fetch brings both
    for i in range(len(vector)):
        both[2 * i] = vector[i]
    for i in range(len(indptr) - 1):
        own, total = vector[i], 0.0
        for place in range(u8(indptr[i]), u8(indptr[i + 1])):
            j, value = u8(2) * u8(indices[place]), values[place]
            total += value * both[j]
            both[j + u8(1)] += value * own
        both[2 * i + 1] += total
    return both[1::2].copy()


@kernel()
def merge_bins(
    indptr: np.ndarray,
    indices: np.ndarray,
    values: np.ndarray,
    coarse_bin: np.ndarray,
    width: int,
    columns: np.ndarray,
    sums: np.ndarray,
) -> np.ndarray:
    """Sums the pixels of a row that share a `coarse_bin` into `columns` and `sums`. Returns their indptr.

    There are `width` coarse bins. A pixel whose coarse bin is −1 is left out.
    """
    n = len(indptr) - 1
    row, merged, filled = np.zeros(width, sums.dtype), np.zeros(n + 1, np.int32), u8(0)
    marks = np.zeros(width // 64 + 1, u8)  # a bit for each filled column, as most of a far row is empty
    for i in range(n):
        for place in range(u8(indptr[i]), u8(indptr[i + 1])):
            j = coarse_bin[u8(indices[place])]
            if j >= 0:
                row[u8(j)] += values[place]
                marks[u8(j) >> u8(6)] |= u8(1) << (u8(j) & u8(63))
        for word in range(len(marks)):
            bits, marks[word] = marks[word], 0
            while bits:
                lowest = bits & (u8(0) - bits)
                column = u8(64 * word + _log2(lowest))
                columns[filled], sums[filled] = column, row[column]
                filled += u8(row[column] != 0)
                row[column], bits = 0, bits ^ lowest
        merged[i + 1] = filled
    return merged


@inlined
def _log2(power_of_two: np.uint64) -> int:
    """It stands in the exponent of the same number as a float."""
    return int(np.float64(power_of_two).view(np.int64) >> 52) - 1023
