"""One chromosome's raw counts and balancing weights, and the three layouts of its pixels.

upper triangle   sparse, bins × bins: [i, j] is pixel (i, j), for i ≤ j
band             dense, bins × width: [i, d] is pixel (i, i + d), so column d is diagonal d
window           dense and symmetric: the square of a run of bins
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, pairwise

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse

from hicdelta.arrays import Bools, Floats, Ints

BLOCK_PIXELS = 1 << 16
RUN_PIXELS = 1 << 18
WORTH_COMPILING = 1_000_000  # pixels; for fewer, loading numba takes longer than it saves


@dataclass(frozen=True)
class Contacts:
    """One chromosome. The balanced value of a pixel is counts[i, j] · weights[i] · weights[j]."""

    chrom: str
    length: int  # bp
    resolution: int  # bp
    counts: sparse.csr_array  # upper triangle, main diagonal included
    weights: Floats  # NaN for a masked bin

    @property
    def n_bins(self) -> int:
        return len(self.weights)

    @property
    def valid(self) -> Bools:
        """For each bin, whether it is unmasked."""
        return np.isfinite(self.weights)

    @property
    def edges(self) -> Ints:
        """The bins' borders in bp: bin i covers edges[i] up to edges[i + 1]."""
        return np.minimum(np.arange(self.n_bins + 1) * self.resolution, self.length)

    def balanced_band(self, width: int) -> Floats:
        """The balanced values as a band (bins × width), with NaN for masked bins and past the end."""
        return band(self.counts, width) * self.weights[:, None] * partners(self.weights, width, np.nan)

    def balanced_window(self, first: int = 0, stop: int | None = None) -> Floats:
        """The balanced values of the bins from `first` up to `stop`, as a square with NaN where masked."""
        weights = self.weights[first:stop]
        return window(self.counts, first, stop) * np.outer(weights, weights)


def bin_count(length: int, resolution: int) -> int:
    """The number of bins of `resolution` bp that cover `length` bp. The last may be short."""
    return -(-length // resolution)


def rows_of(counts: sparse.csr_array) -> Ints:
    """The row of each stored pixel."""
    return np.repeat(np.arange(counts.shape[0], dtype=np.int32), np.diff(counts.indptr))


def pixel_runs(counts: sparse.csr_array) -> Iterator[tuple[slice, Ints]]:
    """Runs of the stored pixels, each with its rows. Work on one at a time needs no copies of the whole."""
    firsts = np.searchsorted(counts.indptr, np.arange(0, counts.nnz, RUN_PIXELS), "right") - 1
    for first, stop in pairwise([*np.unique(firsts), counts.shape[0]]):
        lengths = np.diff(counts.indptr[first : stop + 1])
        yield slice(counts.indptr[first], counts.indptr[stop]), np.repeat(np.arange(first, stop), lengths)


def with_values(counts: sparse.csr_array, values: np.ndarray) -> sparse.csr_array:
    """The same pixels, holding `values`."""
    return sparse.csr_array((values, counts.indices, counts.indptr), shape=counts.shape)


def symmetric_product(upper: sparse.csr_array, vectors: Floats | Bools, is_repeated: bool = True) -> Floats:
    """The whole symmetric matrix times `vectors`, from its upper triangle U: (U + Uᵀ) · vectors.

    The main diagonal of U must be empty. Loading the compiled loop pays only if such a product `is_repeated`.
    """
    is_large = upper.nnz >= WORTH_COMPILING and vectors.ndim == 1
    if is_large and is_repeated:
        from hicdelta.contacts import sparse_kernels

        return sparse_kernels.symmetric_product(
            upper.indptr, upper.indices, upper.data, vectors.astype(float)
        )
    if is_large:  # summed in double precision, as that loop does
        upper = with_values(upper, upper.data.astype(float, copy=False))
    vectors = vectors.astype(np.float32 if upper.dtype == np.float32 else float, copy=False)
    return (upper @ vectors + upper.T @ vectors).astype(float, copy=False)


def within_columns(
    counts: sparse.csr_array, first: Ints | int | None, stop: Ints | int | None
) -> sparse.csr_array:
    """A copy with the pixels (i, j) that have first[i] ≤ j < stop[i]. The others are never looked at."""
    counts = counts if counts.has_sorted_indices else counts.sorted_indices()
    starts = counts.indptr[:-1] if first is None else _search_rows(counts, first)
    stops = counts.indptr[1:] if stop is None else np.maximum(_search_rows(counts, stop), starts)
    # Each row becomes three, of which scipy copies the middle one in a single move.
    indptr = np.append(np.column_stack([counts.indptr[:-1], starts, stops]), counts.indptr[-1:])
    thirds = sparse.csr_array((counts.data, counts.indices, indptr), (3 * len(starts), counts.shape[1]))
    kept = thirds[np.arange(1, thirds.shape[0], 3)]
    kept.has_sorted_indices = True
    return kept


def run_of_columns(counts: sparse.csr_array, first: int, stop: int) -> sparse.csr_array:
    """counts[:, first:stop], without scipy's look at every pixel."""
    kept = within_columns(counts, first, stop)
    kept.indices -= first
    run = sparse.csr_array((kept.data, kept.indices, kept.indptr), (counts.shape[0], stop - first))
    run.has_sorted_indices = True
    return run


def run_of_rows(counts: sparse.csr_array, first: int, stop: int) -> sparse.csr_array:
    """counts[first:stop], likewise. It may share its values with `counts`."""
    index = counts.indptr[first : stop + 1]
    own = slice(index[0], index[-1])
    pixels = counts.data[own], counts.indices[own], index - index[0]
    return sparse.csr_array(pixels, (len(index) - 1, counts.shape[1]))


def within_distances(counts: sparse.csr_array, first: int, stop: int | None = None) -> sparse.csr_array:
    """A copy with the pixels (i, j) of an upper triangle that have first ≤ j − i < stop."""
    bins = np.arange(counts.shape[0])
    return within_columns(counts, bins + first if first else None, None if stop is None else bins + stop)


def _search_rows(counts: sparse.csr_array, columns: Ints | int) -> Ints:
    """Bisects all rows at once, for the place of each one's first pixel in that column or a later one."""
    places, ends = counts.indptr[:-1].copy(), counts.indptr[1:]
    for power in reversed(range(int((ends - places).max(initial=0)).bit_length())):
        probes = np.minimum(places + ((1 << power) - 1), counts.nnz - 1)
        before = (ends - places >= 1 << power) & (counts.indices[probes] < columns)
        places += before.astype(places.dtype) << power
    return places


def from_runs_of_rows(pieces: Iterator[sparse.csr_array], most: int) -> sparse.csr_array:
    """The sum of matrices of which each fills later rows than the last, with at `most` so many pixels in all.

    They are laid end to end as they come, since adding them up takes three times the memory.
    """
    first, second = next(pieces), next(pieces, None)
    if second is None:
        return first
    index_type: DTypeLike = np.int32 if most < 2**31 else np.int64
    data, indices = np.empty(most, first.dtype), np.empty(most, index_type)
    shape, indptr = first.shape, np.zeros(len(first.indptr), index_type)
    for piece in chain([first, second], pieces):
        place = slice(indptr[-1], indptr[-1] + piece.nnz)
        data[place], indices[place] = piece.data, piece.indices
        indptr += piece.indptr
    return sparse.csr_array((data[: indptr[-1]], indices[: indptr[-1]], indptr), shape)


def sheared(counts: sparse.csr_array, width: int) -> sparse.csr_array:
    """An upper triangle as a sparse band (bins × width). All its pixels must lie on those diagonals."""
    distances = rows_of(counts)
    np.subtract(counts.indices, distances, out=distances, casting="same_kind")
    return sparse.csr_array((counts.data, distances, counts.indptr), shape=(counts.shape[0], width))


def band(counts: sparse.csr_array, width: int, dtype: DTypeLike = np.float64) -> Floats:
    """The first `width` diagonals: band[i, d] is pixel (i, i + d), and 0 past the chromosome's end."""
    near = counts if _reach(counts) < width else within_distances(counts, 0, width)
    return sheared(with_values(near, near.data.astype(dtype, copy=False)), width).toarray()


def _reach(counts: sparse.csr_array) -> float:
    """The distance of the farthest pixel from the main diagonal. Infinite if the rows are not sorted."""
    rows = np.flatnonzero(np.diff(counts.indptr))
    lasts = counts.indices[counts.indptr[rows + 1] - 1]
    return (lasts - rows).max(initial=0) if counts.has_sorted_indices else np.inf


def row_blocks(values: np.ndarray) -> Iterator[slice]:
    """Runs of a band's rows. Arithmetic on one stays in the processor's cache, and is twice as fast."""
    step = max(BLOCK_PIXELS // values.shape[1], 1)
    return (slice(first, first + step) for first in range(0, len(values), step))


def partners(per_bin: np.ndarray, width: int, fill: float) -> np.ndarray:
    """A value of each bin, laid out like a band for the pixel's second bin: [i, d] is per_bin[i + d].

    So `weights[:, None] * partners(weights, width, 0)` is the product of both weights of each pixel. `fill`
    stands past the chromosome's end. The result is a read-only view, and takes no memory of its own.
    """
    padded = np.concatenate([per_bin, np.full(width - 1, fill, per_bin.dtype)])
    view = np.ndarray((len(per_bin), width), padded.dtype, padded, strides=padded.strides * 2)
    view.flags.writeable = False
    return view


def window(counts: sparse.csr_array, first: int = 0, stop: int | None = None) -> Floats:
    """The dense, symmetric square of the bins from `first` up to `stop`."""
    upper = counts[first:stop, first:stop].toarray().astype(np.float64)
    return upper + np.triu(upper, 1).T


def band_window(values: np.ndarray, first: int, stop: int) -> np.ndarray:
    """The symmetric square of the bins from `first` up to `stop`, cut from a band at least that wide."""
    upper = upper_window(values, first, stop)
    return np.where(lower_triangle(stop - first), upper.T, upper)


def upper_window(values: np.ndarray, first: int, stop: int) -> np.ndarray:
    """The same on and above the diagonal, and quicker. What lies below it means nothing."""
    n = stop - first
    # Read in rows that are one shorter, the band's row i moves i places to the right.
    rows = np.ascontiguousarray(values[first:stop, :n]).ravel()
    return np.ndarray((n, n), rows.dtype, rows, strides=((n - 1) * rows.itemsize, rows.itemsize))


@lru_cache(maxsize=256)
def lower_triangle(n: int) -> Bools:
    """An n × n mask of the pixels on and below the diagonal. It is cached, so do not write to it."""
    return np.tri(n, dtype=bool)


def coarsen(counts: sparse.csr_array, factor: int) -> sparse.csr_array:
    """An upper triangle, or the block of two chromosomes, with each `factor` neighbouring bins summed."""
    if factor == 1:
        return counts
    coarse_bin = np.arange(counts.shape[1], dtype=np.int32) // factor
    return gathered(counts, factor, coarse_bin, bin_count(counts.shape[1], factor))


def gathered(counts: sparse.csr_array, factor: int, column_of: Ints, width: int) -> sparse.csr_array:
    """Sums each `factor` neighbouring rows, and the columns that go to one place.

    Args:
        counts: Any matrix, rows × columns.
        column_of: For each column, its place among the new ones as int32, or −1 to leave it out.
        width: The number of new columns.

    Returns:
        ⌈rows / factor⌉ × width, with sorted rows.
    """
    n = bin_count(counts.shape[0], factor)
    shape, size = (n, width), n * width
    indptr = counts.indptr[np.minimum(np.arange(n + 1) * factor, counts.shape[0])]
    dtype = np.result_type(counts.dtype, np.int64)
    first = _start_of_run(column_of, width) if factor == 1 else None
    if first is not None and counts.has_canonical_format:  # nothing is to be summed
        run = run_of_columns(counts, first, first + width)
        if run.data.min(initial=1) <= 0:
            run.eliminate_zeros()
        return run
    if counts.nnz >= WORTH_COMPILING or _are_kernels_loaded():
        from hicdelta.contacts.sparse_kernels import merge_bins

        room = min(counts.nnz, size) + 1
        columns, sums = np.empty(room, np.int32), np.empty(room, dtype)
        indptr = merge_bins(indptr, counts.indices, counts.data, column_of, width, columns, sums)
        return sparse.csr_array((sums[: indptr[-1]], columns[: indptr[-1]], indptr), shape)
    values, places = counts.data.astype(dtype), column_of[counts.indices]
    if column_of.min(initial=0) < 0:
        kept = np.flatnonzero(places >= 0)
        values, places, indptr = (
            values[kept],
            places[kept],
            np.searchsorted(kept, indptr).astype(indptr.dtype),
        )
    unsummed = sparse.csr_array((values, places, indptr), shape)
    if size <= 2 * counts.nnz:  # the rectangle is no larger than the pixels, and needs no sorting
        square = unsummed.toarray().ravel()
        filled = np.flatnonzero(square != 0)
        indptr = np.searchsorted(filled, np.arange(n + 1) * width).astype(indptr.dtype)
        columns = filled - np.repeat(np.arange(n) * width, np.diff(indptr))
        return sparse.csr_array((square[filled], columns.astype(indptr.dtype), indptr), shape)
    # A product sums repeated pixels in one pass, where sum_duplicates would sort them all first.
    coarse = sparse.eye_array(n, dtype=values.dtype, format="csr") @ unsummed
    coarse.sort_indices()
    return coarse


def _are_kernels_loaded() -> bool:
    """Then they pay for a matrix of any size. They add in the same order, and so give the same bits."""
    return "hicdelta.contacts.sparse_kernels" in sys.modules


def _start_of_run(column_of: Ints, width: int) -> int | None:
    """The first kept column, if the kept ones are neighbours that fill all places in their order."""
    kept = np.flatnonzero(column_of >= 0)
    is_run = len(kept) == width > 0 and np.array_equal(column_of[kept[0] :][:width], np.arange(width))
    return int(kept[0]) if is_run else None


def thin(counts: sparse.csr_array, share: float, rng: np.random.Generator) -> sparse.csr_array:
    """Keeps each contact with probability `share`. `counts` minus the result is an independent library."""
    kept = counts.copy()
    kept.data = rng.binomial(counts.data, share).astype(counts.dtype)
    kept.eliminate_zeros()
    return kept
