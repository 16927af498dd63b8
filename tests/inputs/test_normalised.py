"""Normalised maps as Juicer writes them, with their poorest bins left in and blown up."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from hicdelta.contacts.offsets import comparable
from hicdelta.contacts.pooling import pooled
from hicdelta.domains.agreement import shared_share
from hicdelta.io.maps import open_map
from hicdelta.io.results import read_table
from hicdelta.simulate.chromosome import random_chromosome
from hicdelta.simulate.libraries import draw_library

BIN, POOR = 50_000, [30, 100, 210, 280, 350]


@pytest.fixture(scope="module")
def dumps(tmp_path_factory):
    """One library as counts, and divided by its coverage."""
    rng, folder = np.random.default_rng(0), tmp_path_factory.mktemp("dumps")
    chromosome = random_chromosome(400, BIN, rng, share=0)
    chromosome.bias[POOR] = 5e-4
    counts = sparse.coo_array(draw_library(chromosome, False, 2e6, 0, rng))
    coverage = counts.sum(axis=0) + counts.sum(axis=1)
    divided = counts.data / coverage[counts.row] / coverage[counts.col] * coverage.mean() ** 2
    for name, values in (("raw", counts.data), ("vc", divided)):
        table = pd.DataFrame({"x": counts.row * BIN, "y": counts.col * BIN, "value": values})
        table.to_csv(folder / f"{name}.txt", sep="\t", header=False, index=False)
    return f"{folder}/raw.txt::chr1", f"{folder}/vc.txt::chr1"


def test_poor_bins_are_masked_as_in_the_counts_and_stay_so_in_a_sum(dumps):
    raw, normalised = (open_map(path).read("chr1", BIN) for path in dumps)
    assert not raw.valid[POOR].any()
    for each in (normalised, pooled([normalised] * 2, holds_counts=False)):
        assert not each.valid[POOR].any()
        assert (each.valid == raw.valid).mean() > 0.99


def test_boundaries_are_those_of_the_counts(dumps, tool, tmp_path):
    for path in dumps:
        tool("tads", path, "--outdir", tmp_path)
    tables = (read_table(tmp_path / f"{name}.boundaries.tsv") for name in ("raw", "vc"))
    assert shared_share(*(table["position"].to_numpy() // BIN for table in tables)) > 0.9


def test_a_coarsened_map_is_balanced_again_with_or_without_prepare(dumps, tool, tmp_path):
    """Four bins with a gap among them hold three quarters of the coverage."""
    tool("prepare", dumps[1], "--resolution", BIN, "--resolution", 4 * BIN, "-o", tmp_path / "vc.mcool")
    tool("prepare", tmp_path / "vc.mcool", "--resolution", 4 * BIN, "-o", tmp_path / "twice.mcool")
    tool("prepare", tmp_path / "twice.mcool", "--resolution", 4 * BIN, "-o", tmp_path / "thrice.mcool")
    for path in (dumps[1], *tmp_path.glob("*.mcool")):
        contacts = open_map(path).read("chr1", 4 * BIN)
        far = np.triu(np.nan_to_num(contacts.balanced_window()), 2)
        coverage = (far + far.T).sum(axis=1)[contacts.valid]
        assert len(coverage) > 90
        assert coverage == pytest.approx(coverage.mean(), rel=1e-3)


def test_maps_on_a_small_scale_are_still_made_to_agree_beyond_tads(dumps):
    first = open_map(dumps[1]).read("chr1", BIN)
    first = replace(first, counts=first.counts * 1e-6)
    bias = np.where(np.arange(first.n_bins) == 50, 2.0, 1.0)
    one, other = comparable([first, replace(first, weights=first.weights * bias)])
    assert other.weights[50] / one.weights[50] == pytest.approx(1, abs=0.05)
