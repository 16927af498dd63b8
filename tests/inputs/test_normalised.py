"""Normalised maps as Juicer writes them, with their poorest bins left in and blown up."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from hicdelta import api
from hicdelta.contacts.matrix import Contacts
from hicdelta.contacts.offsets import comparable
from hicdelta.contacts.pooling import pooled
from hicdelta.differential.normalised import as_noisy_as_counts
from hicdelta.domains.agreement import shared_share
from hicdelta.io.maps import open_map
from hicdelta.io.maps.write import write_map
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


def test_the_noise_of_counts_comes_back_whatever_the_unit():
    rng = np.random.default_rng(0)
    counts = sparse.csr_array(np.triu(rng.poisson(20, (600, 600))))
    for unit in (1e-6, 37.5):
        restored = as_noisy_as_counts(Contacts("1", 600 * BIN, BIN, counts * unit, np.ones(600)))
        assert restored.sum() / counts.sum() == pytest.approx(1, abs=0.1)


@pytest.fixture(scope="module")
def balanced_study(tool, tmp_path_factory):
    """The demo's libraries, each beside its balanced values."""
    folder = tmp_path_factory.mktemp("study")
    tool("simulate", "--outdir", folder)
    for path in list(folder.glob("*.cool")):
        source, levels = open_map(path), []
        for chrom in source.chromsizes:
            raw = source.read(chrom, source.resolutions[0])
            weights = sparse.diags_array(np.nan_to_num(raw.weights))
            values = sparse.csr_array(weights @ raw.counts @ weights).sorted_indices() / 1234.5
            levels.append([replace(raw, counts=values, weights=raw.weights * 0 + 1)])
        write_map(folder / f"kr_{path.name}", source.chromsizes, levels)
    return folder


@pytest.mark.parametrize("reference", ["kr_control", "control"])
@pytest.mark.parametrize("replicates", [(1,), (1, 2)])
def test_changed_tads_are_found_in_balanced_maps_and_few_others(balanced_study, reference, replicates):
    sides = ([balanced_study / f"{name}_{k}.cool" for k in replicates] for name in (reference, "kr_treated"))
    tested = api.difftad(*sides, balanced_study / "tads.bed")
    truth = read_table(balanced_study / "truth.tsv")
    is_planted = truth["change"] != "none"
    # A switch of compartment changes the contacts across both ends of its TAD, in the counts too.
    switches = (
        (truth["reference_compartment"] != truth["target_compartment"]).rolling(3, 1, center=True).sum()
    )
    is_same = ~is_planted & (switches == 0)
    assert set(tested["method"]) == {"counts"} and "holds no raw counts" in tested.notes[0]
    assert tested["called"][is_planted].mean() > 0.7 and tested["called"][is_same].mean() <= 0.02


def test_balancing_alone_is_no_change(balanced_study):
    sides = [balanced_study / "control_1.cool"], [balanced_study / "kr_control_2.cool"]
    for tested in (api.difftad(*sides, balanced_study / "tads.bed"), api.diffboundary(*sides)):
        assert tested["called"].count() > 20 and not tested["called"].any()
