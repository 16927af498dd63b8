from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import linalg, sparse

from hicdelta.contacts.matrix import band
from hicdelta.domains import seqmm
from hicdelta.domains.callers import TadSettings, call_domains
from hicdelta.domains.chen import chen_cuts

CUTS = [12, 30, 41, 60]


def as_band(square, n_b):
    return band(sparse.csr_array(np.triu(square)), n_b + 1)


@pytest.fixture
def blocks():
    block = np.searchsorted(CUTS, np.arange(75), "right")
    return as_band(np.where(block[:, None] == block, 1, 0.02), 20)


@given(st.integers(4, 90), st.integers(1, 100), st.booleans())
def test_eigenvectors_are_those_of_the_dense_laplacian(n, n_b, normalised):
    upper = np.triu(np.random.default_rng(n).uniform(0.5, 2, (n, n)), 1)
    upper -= np.triu(upper, n_b + 1)
    degrees = (upper + upper.T).sum(axis=1)
    laplacian, mass = np.diag(degrees) - upper - upper.T, degrees if normalised else np.ones(n)
    values, vectors = seqmm.laplacian_eigenvectors(as_band(upper, n_b), 3, mass if normalised else None)
    np.testing.assert_allclose(values, linalg.eigvalsh(laplacian, np.diag(mass))[:3], atol=1e-5)
    np.testing.assert_allclose(laplacian @ vectors, mass[:, None] * vectors * values, atol=1e-4)


def test_both_methods_find_blocks(blocks):
    labels = seqmm.spectral_clusters(blocks, 5, np.random.default_rng(0))
    assert seqmm.label_cuts(labels).tolist() == CUTS
    assert chen_cuts(blocks).tolist() == CUTS


def test_the_sweep_narrows_the_band(blocks):
    widths = seqmm.band_sweep(blocks, [2, 7], lambda weights: weights.shape[1])
    assert widths == {2: 3, 7: 8}


def test_the_summation_runs_across_the_diagonal(blocks):
    square = np.triu(np.random.default_rng(0).random((30, 30)), 1)
    lines = np.pad([np.fliplr(square).trace(29 - total) for total in range(59)], 2)  # by i + j
    expected = lines[1::2] + (lines[2::2] + lines[:-1:2]) / 2
    np.testing.assert_allclose(seqmm.summation(as_band(square, 29)), expected)
    assert seqmm.summation_minima(blocks).tolist() == CUTS


def test_masked_bins_are_removed_before_the_band_is_cut(draw):
    contacts = draw(40, empty=[5, 6])
    kept = contacts.balanced_window()[contacts.valid][:, contacts.valid]
    np.testing.assert_allclose(seqmm.log_band(contacts, 8), as_band(np.log1p(kept), 8))


@pytest.mark.parametrize("method", ["seqmm", "chen"])
def test_a_normalised_map_gives_the_tads_of_its_counts_at_any_scale(draw, method):
    counted = draw(320, [(0, 70), (70, 160), (160, 230), (230, 320)], depth=100)
    settings = TadSettings(method, band=20)
    expected = call_domains(counted, settings).boundaries["position"].to_numpy()
    values = sparse.csr_array(np.triu(counted.balanced_window()))
    maps = (replace(counted, counts=values * scale, weights=np.ones(320)) for scale in (1e-5, 1, 1e4))
    first, *others = (call_domains(each, settings).boundaries["position"].tolist() for each in maps)
    assert others == [first, first]
    assert first == pytest.approx(expected, abs=counted.resolution)
