"""The compiled passes over pixels, and the quick inverses, against plain arithmetic on dense arrays."""

import itertools
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from hicdelta.contacts import matrix
from hicdelta.contacts.coverage import coverage
from hicdelta.contacts.matrix import band
from hicdelta.contacts.offsets import fit_offsets
from hicdelta.contacts.scaled import Readings, ScaledBand
from hicdelta.io import bands
from hicdelta.rearrangements.blocks import Block
from hicdelta.rearrangements.visibility import Visibility
from hicdelta.stats.inverses import pseudo_inverses

seeds, slow_at_first = st.integers(0, 999), settings(deadline=None, max_examples=30)


@slow_at_first
@given(seeds, st.integers(1, 30), st.integers(1, 40), st.sampled_from(["u2", "f4"]))
def test_sums_of_a_scaled_band_are_those_of_its_pixels(seed, n, width, dtype):
    rng = np.random.default_rng(seed)
    factors = rng.random(n) * (rng.random(n) < 0.8), rng.random(n), rng.random(width)
    scaled = ScaledBand(rng.poisson(3, (n, width)).astype(dtype), *factors)
    rows, distances = rng.integers(-3, n + 3, (4, 20)), rng.integers(width, size=20)
    found = scaled.unscaled_sums(Readings(rows, distances, n)) * scaled.by_distance[distances, None]
    running = np.vstack([np.zeros(width), scaled.dense().cumsum(axis=0)])
    np.testing.assert_allclose(found.T, running[rows.clip(0, n), distances], rtol=1e-5)


@pytest.mark.parametrize("unit", [1, 70_000, 0.25])
def test_coverage_and_bands_hold_every_contact(unit, monkeypatch):
    monkeypatch.setattr(bands, "MOST_IN_MEMORY", 1000)  # so that the later libraries come from a file
    squares = np.triu(np.random.default_rng(0).poisson(2, (3, 40, 40))) * unit
    libraries = [sparse.csr_array(square) for square in squares]
    found, whole = coverage(libraries[0], 300_000), squares[0] + np.triu(squares[0], 1).T
    apart = abs(np.subtract.outer(np.arange(40), np.arange(40)))
    assert np.array_equal(found.own, whole.diagonal())
    assert np.array_equal(found.near, (whole * ((apart > 0) & (apart <= 5))).sum(axis=1))
    assert np.array_equal(found.far, (whole * (apart > 5)).sum(axis=1))
    assert np.array_equal(found.by_distance, [whole.trace(offset) for offset in range(40)])
    offsets = fit_offsets(libraries, 300_000, 7, bands.BandFile())
    for index, counts in enumerate(libraries):
        assert np.array_equal(offsets.bands[index], band(counts, 7))
    assert np.array_equal(offsets.pool, band(sum(libraries), 7) * offsets.usable)


def test_a_pixel_below_the_diagonal_is_refused():
    with pytest.raises(ValueError, match="upper triangle"):
        coverage(sparse.csr_array(np.ones((5, 5))), 10_000)


@slow_at_first
@given(seeds, st.integers(1, 10))
def test_inverses_equal_numpys_whatever_the_rank(seed, size):
    rng = np.random.default_rng(seed)
    roots = rng.integers(-2, 3, (50, size + 2, size)) * (rng.random((50, size + 2, 1)) < 0.8) * 1.0
    matrices = roots.swapaxes(1, 2) @ roots
    np.testing.assert_allclose(
        pseudo_inverses(matrices), np.linalg.pinv(matrices, 1e-10), rtol=1e-5, atol=1e-7
    )


@slow_at_first
@given(
    seeds, st.integers(1, 300), st.integers(2, 7), st.sampled_from(["i4", "f8"]), st.sampled_from([0, 10**9])
)
def test_products_and_coarsening_equal_dense_arithmetic_compiled_or_not(seed, n, factor, dtype, fewest):
    rng = np.random.default_rng(seed)
    square, vector = np.triu(rng.poisson(rng.random() ** 4 * 2, (n, n)), 1).astype(dtype), rng.random(n)
    joins = np.arange(n) // factor == np.arange(-(-n // factor))[:, None]
    with mock.patch.multiple(matrix, WORTH_COMPILING=fewest, _are_kernels_loaded=lambda: False):
        product = matrix.symmetric_product(sparse.csr_array(square), vector, is_repeated=seed % 2 == 0)
        coarse = matrix.coarsen(sparse.csr_array(square), factor)
    np.testing.assert_allclose(product, (square + square.T) @ vector)
    assert np.array_equal(coarse.toarray(), joins @ square @ joins.T)
    assert coarse.data.all() and coarse.has_canonical_format


@slow_at_first
@given(seeds, st.sampled_from([0.01, 0.5]), st.sampled_from(["f4", "f8"]))
def test_coarsening_gives_the_same_bits_whatever_was_loaded_before(seed, density, dtype):
    values, found = sparse.random_array((200, 200), density=density, dtype=dtype, rng=seed).tocsr(), []
    for is_loaded in (False, True):
        with mock.patch.object(matrix, "_are_kernels_loaded", return_value=is_loaded):
            found.append(matrix.coarsen(values, 3).toarray())
    assert found[0].tobytes() == found[1].tobytes()


@slow_at_first
@given(seeds, st.integers(1, 5), st.booleans())
def test_patches_hold_the_pixels_around_their_corners(seed, reach, is_within):
    rng, sizes = np.random.default_rng(seed), (30, 30 if is_within else 17)
    biases = [np.append(1, rng.random(n - 1) * (rng.random(n - 1) < 0.8)) for n in sizes]
    first, second = (Visibility("1", 1, bias, rng.random(len(bias) + 1), None) for bias in biases)
    square = rng.poisson(3 * rng.random(), sizes)
    square = np.triu(square) if is_within else square
    block = Block(sparse.csr_array(square), first, first if is_within else second)
    corners = np.column_stack([*(rng.integers(n, size=20) for n in sizes), rng.choice([-1, 1], (20, 2))])

    expected, rows, columns = np.zeros((3, 20, 2 * reach, 2 * reach)), block.first.bins, block.second.bins
    for (index, corner), u, v in itertools.product(enumerate(corners), *[range(-reach, reach)] * 2):
        (place,) = block.places(corner[None])
        down, across = place + corner[2:] * (u, v)
        if not (0 <= down < len(rows) and 0 <= across < len(columns)):
            continue
        i, j = rows[down], columns[across]
        seen, apart = (
            block.first.bias[i] * block.second.bias[j],
            abs(i - rows[place[0]]) + abs(j - columns[place[1]]),
        )
        joined = block.joined[min(apart + 1, len(block.joined) - 1)] * (min(u, v) >= 0)
        if j > i or not is_within:
            usual = block.usual[(j - i) * is_within]
            expected[:, index, reach + u, reach + v] = square[i, j], seen * usual, seen * joined
    np.testing.assert_allclose(block.patches(corners, reach), expected, rtol=1e-6)
    np.testing.assert_allclose(block.patches(corners, reach, layers=2), expected[:2], rtol=1e-6)
