import signal
import subprocess
import sys

import cooler
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from hicdelta.contacts import resolution
from hicdelta.contacts.balance import balancing_weights
from hicdelta.errors import InputError
from hicdelta.io.maps import open_map, shared_chromsizes
from tests.inputs import writers
from tests.inputs.writers import Truth, random_map

SIZES = {"chr1": 805_000, "chr2": 400_000}


def coverage(upper, weights):
    links = np.triu(upper, 2) * np.nan_to_num(np.outer(weights, weights))
    return (links + links.T).sum(axis=1)[np.isfinite(weights)]


def test_merged_counts_are_sums_that_cooler_reads(tmp_path, tool):
    one, other = random_map(SIZES, seed=1, depth=900), random_map(SIZES, seed=2, depth=3)
    inputs = writers.cool(one, tmp_path / "a.cool"), writers.pairs(other, tmp_path / "b.pairs")
    before = [path.read_bytes() for path in inputs]
    for threads in (1, 2):
        sizes = ["--resolution", "10kb", "--resolution", "20kb"]
        tool("prepare", *inputs, *sizes, "--threads", threads, "-o", tmp_path / f"{threads}.mcool")
    merged = cooler.Cooler(f"{tmp_path}/1.mcool::/resolutions/10000").matrix(balance=False)
    for chrom in SIZES:
        assert np.array_equal(np.triu(merged.fetch(chrom)), one.cis(chrom) + other.cis(chrom))
    assert open_map(tmp_path / "1.mcool").total == one.upper.sum() + other.upper.sum()
    assert (tmp_path / "1.mcool").read_bytes() == (tmp_path / "2.mcool").read_bytes()
    assert [path.read_bytes() for path in inputs] == before


def test_counts_stored_in_one_byte_do_not_overflow(tmp_path, tool):
    truths = [Truth({"chr1": 50_000}, 10_000, np.triu(np.full((5, 5), k, np.uint8))) for k in (199, 201)]
    paths = [writers.cool(truth, tmp_path / f"{k}.cool") for k, truth in enumerate(truths)]
    tool("prepare", *paths, "--resolution", "10kb", "-o", tmp_path / "out.cool")
    assert set(open_map(tmp_path / "out.cool").counts("chr1", 10_000).data) == {400}


def test_a_prepared_map_remembers_its_library_and_that_its_lengths_are_unknown(tmp_path, tool):
    whole = writers.cool(random_map(SIZES), tmp_path / "a.cool")
    tool("prepare", whole, "--chromosomes", "2", "-o", tmp_path / "part.mcool")
    part = open_map(tmp_path / "part.mcool")
    assert (part.chromsizes, part.library_bp) == ({"chr2": 400_000}, 1_205_000)
    dump = writers.three_columns(random_map({"chr1": 700_000}), tmp_path / "dump")
    tool("prepare", dump, "-o", tmp_path / "dump.mcool")
    assert shared_chromsizes([open_map(tmp_path / "dump.mcool"), open_map(whole)]) == {"chr1": 805_000}


def test_refusals(tmp_path, tool):
    truth = random_map(SIZES)
    counts = writers.cool(truth, tmp_path / "a.cool")
    scaled = writers.cool(writers.normalised(truth), tmp_path / "b.cool")
    (tmp_path / "other").write_text("chr1\t905000\n")
    (tmp_path / "more").write_text("chr3\t905000\n")
    for arguments, cause in [
        ([scaled], "cannot be merged"),
        (["--resolution", "25kb"], "cannot give 25 kb bins"),
        (["--chromsizes", tmp_path / "other"], "genomes differ"),
        (["--chromsizes", tmp_path / "more"], "has no chromosome chr3"),
        (["-o", counts], "would be overwritten"),
    ]:
        with pytest.raises(InputError, match=cause):
            tool(
                "prepare", counts, *arguments, *([] if "-o" in arguments else ["-o", tmp_path / "out.mcool"])
            )
    assert not (tmp_path / "out.mcool").exists()


def test_a_kill_between_chromosomes_leaves_no_result(tmp_path):
    script = """if True:
        import os, signal, sys
        from hicdelta.io.maps import write
        from hicdelta.cli import run_step
        write.CoolerWriter.finish = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
        run_step("prepare", sys.argv[1:], "prepare")
    """
    source = writers.cool(random_map(SIZES), tmp_path / "a.cool")
    done = subprocess.run([sys.executable, "-c", script, source, "-o", tmp_path / "out.mcool"])
    assert done.returncode == -signal.SIGKILL
    assert not (tmp_path / "out.mcool").exists()


def test_weights_match_coolers(data):
    path = data / "hct116" / "untreated_1.cool"
    ours = open_map(path).read("chr22", 100_000).weights
    masked = np.flatnonzero(np.isnan(ours))
    options = {"mad_max": 0, "min_nnz": 0, "tol": 1e-10, "max_iters": 1000}
    theirs = cooler.balance_cooler(cooler.Cooler(str(path)), blacklist=masked, **options)[0]
    ratio = (ours / theirs)[np.isfinite(ours)]
    assert len(ratio) > 300
    assert np.ptp(ratio) / ratio.mean() < 1e-4


def test_a_planted_bias_on_a_circular_chromosome_is_recovered():
    at = np.arange(200)
    apart = abs(at[:, None] - at)
    bias = np.random.default_rng(0).uniform(0.8, 1.25, 200)
    upper = np.triu(np.outer(bias, bias) * 1000 / (1 + np.minimum(apart, 200 - apart)))
    product = balancing_weights(sparse.csr_array(upper)) * bias
    assert np.isfinite(product).all()
    assert np.ptp(product[1:-1]) / product.mean() < 0.01  # the two end bins also touch across the origin


def test_bins_that_prevent_a_balance_are_masked():
    """Thirty bins touch only the same twelve, which cannot carry them all at an equal coverage."""
    upper = np.zeros((130, 130))
    upper[:100, :100] = random_map({"chr1": 100}, 1, depth=200).upper
    upper[40:52, 100:] = 100
    weights = balancing_weights(sparse.csr_array(upper))
    assert np.isfinite(weights[:100]).sum() >= 80
    assert np.ptp(coverage(upper, weights)) < 0.03 * coverage(upper, weights).mean()


@given(st.integers(1, 60), st.floats(0.02, 1), st.integers(0, 999))
def test_whatever_is_not_masked_is_balanced(n, density, seed):
    rng = np.random.default_rng(seed)
    upper = np.triu(rng.geometric(0.1, (n, n)) * (rng.random((n, n)) < density * rng.random(n)))
    covered = coverage(upper, balancing_weights(sparse.csr_array(upper)))
    assert not len(covered) or np.ptp(covered) < 0.03 * covered.mean()


@pytest.mark.parametrize(
    ("stored", "contacts_per_bp", "expected"),
    [
        ([[1]], 0.1, 10_000),
        ([[5000]], 0.022, 25_000),
        ([[5000]], 1e-4, 50_000),
        ([[10_000], [25_000]], 1, 50_000),
        ([[1000, 10_000, 40_000], [40_000]], 1, 40_000),
        ([[3200]], 1, 16_000),
        ([[500_000]], 1, 500_000),
    ],
)
def test_the_tad_bin_follows_depth_and_what_the_maps_hold(stored, contacts_per_bp, expected):
    assert resolution.for_tads(stored, contacts_per_bp) == expected


@given(
    st.lists(st.sets(st.sampled_from([1, 800, 1000, 5000, 10_000, 25_000, 50_000]), min_size=1), min_size=1)
)
def test_every_default_can_be_made_from_every_map(stored):
    longest = 200_000_000
    chosen = resolution.for_tads(stored, 0.03), resolution.for_compartments(stored, longest)
    for size in (*chosen, resolution.for_structure(stored, longest)):
        assert all(any(size % held == 0 for held in sizes) for sizes in stored)


def test_two_maps_of_one_file_get_two_labels(tool, tmp_path):
    tool("simulate", "--outdir", tmp_path, "--chromosomes", "chr3", "--resolution", "100kb")
    both = tmp_path / "m.mcool"
    tool("prepare", tmp_path / "control_1.cool", "--resolution", "100kb", "--resolution", "200kb", "-o", both)
    tool("compartments", *(f"{both}::/resolutions/{size}" for size in (100000, 200000)), "--outdir", tmp_path)
    assert sorted(path.name.split(".")[0] for path in tmp_path.glob("*.bedGraph")) == ["m", "m_2"]
