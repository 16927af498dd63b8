import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from hicdelta.contacts.expected import band_expected, distance_pools, expected
from hicdelta.contacts.matrix import Contacts


def random_map(n, seed):
    rng = np.random.default_rng(seed)
    weights = np.where(rng.random(n) < 0.3, np.nan, rng.uniform(0.5, 2, n))
    counts = np.triu(rng.poisson(1, (n, n)))
    return Contacts("chr1", n, 1, sparse.csr_array(counts), weights), counts * np.outer(weights, weights)


@given(n=st.integers(1, 40), width=st.integers(1, 60), seed=st.integers(0, 99))
def test_expected_is_the_mean_of_each_dense_diagonal(n, width, seed):
    contacts, dense = random_map(n, seed)
    diagonals = [np.diagonal(dense, distance) for distance in range(width)]
    means = [np.nanmean(each) if np.isfinite(each).any() else np.nan for each in diagonals]
    np.testing.assert_allclose(expected(contacts, width), np.nan_to_num(means))
    np.testing.assert_allclose(band_expected(contacts.balanced_band(width)), means)


def test_a_pool_has_the_mean_of_all_its_pixels():
    contacts, dense = random_map(200, 0)
    pools = distance_pools(200)
    members = np.flatnonzero(pools == pools[150])
    pixels = np.concatenate([np.diagonal(dense, distance) for distance in members])
    assert len(members) > 1
    np.testing.assert_allclose(expected(contacts, pooled=True)[members], np.nanmean(pixels))
