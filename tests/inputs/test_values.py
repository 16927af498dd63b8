"""Counts are recognised however they were scaled, and normalised values never pass for them."""

import cooler
import h5py
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hicdelta.io.maps import open_map
from hicdelta.io.maps.values import RAW, find_scale
from tests.inputs import writers
from tests.inputs.writers import FORMATS, Truth, random_map

RAW_MAP = random_map({"chr1": 1_200_000}, depth=200)
COUNTS = RAW_MAP.upper[RAW_MAP.upper > 0]
BIAS = np.random.default_rng(0).lognormal(0, 0.3, 120)
BIASED = np.random.default_rng(1).poisson(
    random_map({"chr1": 1_200_000}, depth=2e4).upper * np.outer(BIAS, BIAS) / 100
)
WRITTEN = {
    "in full": lambda values: values,
    "float32": lambda values: values.astype(np.float32).astype(float),
    "six digits": lambda values: np.array([float(f"{value:g}") for value in values]),
    "two decimals": lambda values: values.round(2),
}


def with_values(upper):
    return Truth(RAW_MAP.chromsizes, RAW_MAP.size, upper)


@given(st.floats(0.05, 40) | st.sampled_from([0.1, 0.5, 2, 10]), st.sampled_from(list(WRITTEN)))
def test_any_factor_is_found(factor, written):
    values = WRITTEN[written](COUNTS * float(factor))
    assert np.array_equal(np.rint(values / find_scale(values).factor), COUNTS)


def test_counts_that_were_scaled_up_and_rounded():
    values = np.rint(COUNTS * 2.7).astype(int)
    assert np.array_equal(np.rint(values / find_scale(values).factor), COUNTS)


@given(st.floats(0.5, 1e4), st.integers(1, 3000), st.integers(0, 99))
def test_raw_counts_have_no_factor_however_few_or_deep(mean, pixels, seed):
    rng = np.random.default_rng(seed)
    assert find_scale(rng.poisson(mean * rng.pareto(2, pixels))) == RAW


@pytest.mark.parametrize("decimals", [1, 2, 3, 6, 15])
def test_balanced_values_are_no_counts_however_they_are_rounded(decimals):
    balanced = BIASED / np.outer(BIAS, BIAS)
    assert find_scale(balanced.round(decimals).ravel()) is None


def test_neither_are_shared_reads_nor_a_range_from_0_to_1():
    assert find_scale(COUNTS + 0.5 * (np.arange(len(COUNTS)) % 10 == 0)) is None
    assert find_scale((COUNTS - 1) / (COUNTS.max() - 1)) is None


@pytest.mark.parametrize("name", ["cool", "mcool", "hic", "hicexplorer", "hicpro", "sparse", "dense_bare"])
def test_scaled_counts_are_recovered_from_every_format(name, tmp_path):
    contact_map = open_map(FORMATS[name](with_values(RAW_MAP.upper * 0.59826), tmp_path / "map.any"))
    assert (contact_map.holds_counts, contact_map.total) == (True, COUNTS.sum())
    assert np.array_equal(contact_map.counts("chr1", 10_000).toarray(), RAW_MAP.upper)
    assert contact_map.counts("chr1", 20_000).sum() == COUNTS.sum()
    assert "counts times 0.59826" in contact_map.notes[0]


def test_stored_weights_give_the_counts_back(tmp_path):
    balanced = with_values(BIASED / np.outer(BIAS, BIAS))
    with h5py.File(writers.hicexplorer(balanced, tmp_path / "map.h5"), "r+") as file:
        file["correction_factors"] = BIAS
    bins = balanced.bins.assign(weight=1 / BIAS)
    cooler.create_cooler(str(tmp_path / "map.cool"), bins, balanced.pixels(), dtypes={"count": np.float32})
    for name in ("map.h5", "map.cool"):
        assert np.array_equal(open_map(tmp_path / name).counts("chr1", 10_000).toarray(), BIASED)


def test_fractional_values_are_balanced_only_if_they_are_not_yet(tmp_path):
    fractional = writers.normalised(with_values(BIASED))
    contacts = open_map(writers.cool(fractional, tmp_path / "biased.cool")).read("chr1", 10_000)
    assert np.corrcoef(contacts.weights[10:-10], 1 / BIAS[10:-10])[0, 1] > 0.9
    cut = Truth({"chr1": 800_000}, 10_000, np.triu(contacts.balanced_window(20, 100)))
    assert set(open_map(writers.cool(cut, tmp_path / "cut.cool")).read("chr1", 10_000).weights) == {1}
