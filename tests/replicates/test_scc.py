import json
import subprocess

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage, sparse

from benchmarks.harness import PEERS, peer_python
from hicdelta import api
from hicdelta.contacts.matrix import band
from hicdelta.io.results import read_table
from hicdelta.replicates.agreement import agreement
from hicdelta.replicates.scc import chromosome_scc, gaps_filled, smooth


@pytest.mark.parametrize(
    ("resolution", "h", "names"),
    [
        (50_000, 5, ["gm12878/primary.cool", "gm12878/replicate.cool"]),
        (500_000, 1, ["pig/stage1_rep1.cool", "pig/stage1_rep2.cool", "pig/stage2_rep1.cool"]),
        (40_000, 0, ["gm12878_imr90/gm12878.cool", "gm12878_imr90/imr90.cool"]),
        (25_000, 10, ["fly/wt.mcool", "fly/zld.mcool"]),
    ],
)
def test_equals_hicrep(data, tool, tmp_path, resolution, h, names):
    maps = [data / name for name in names]
    peer = [peer_python("hicrep"), PEERS / "hicrep_scc.py", str(resolution), str(h), *maps]
    theirs = np.array(json.loads(subprocess.check_output(peer)))
    tool("scc", *maps, "--resolution", resolution, "--smoothing", h, "--outdir", tmp_path)
    assert read_table(tmp_path / "scc_by_chromosome.tsv")["scc"].tolist() == pytest.approx(
        theirs.T.ravel(), abs=1e-6
    )


@given(st.integers(3, 30), st.integers(0, 6), st.integers(2, 30), st.integers(0, 1000))
def test_smoothing_a_band_is_a_mean_filter_on_the_square(n, h, width, seed):
    width = min(width, n)
    square = np.tril(np.triu(np.random.default_rng(seed).poisson(2, (n, n)), 1), width - 1).astype(float)
    sums, sizes = (ndimage.uniform_filter(x, 2 * h + 1, mode="constant") for x in (square, np.ones((n, n))))
    expected = band(sparse.csr_array(np.triu(sums / sizes)), width)
    with_diagonal = sparse.csr_array(square + 99 * np.eye(n))
    np.testing.assert_allclose(smooth(band(with_diagonal, width), h), expected, atol=1e-9)


def test_a_deeper_copy_scores_one_and_an_empty_map_is_unknown():
    values = np.random.default_rng(0).poisson(5, (40, 8)).astype(float)
    scc, _ = chromosome_scc([values, 3 * values, 0 * values])
    assert scc[0, 1] == pytest.approx(1)
    assert np.isnan(scc[0, 2])


def test_a_bin_that_only_one_library_masks_hardly_lowers_the_balanced_scc():
    inside = np.add.outer(np.arange(200), np.arange(20)) < 200
    whole = np.where(inside, np.random.default_rng(0).normal(10, 1, inside.shape), np.nan)
    masked = whole.copy()
    masked[100] = np.nan
    scc, _ = chromosome_scc([smooth(gaps_filled(each), 3) for each in (whole, masked)])
    assert scc[0, 1] > 0.99


def verdicts(kinds, conditions):
    """Samples of one kind are alike. Kind x resembles nothing."""
    scc = np.array([[0.6 if "x" in (a, b) else 0.98 if a == b else 0.9 for b in kinds] for a in kinds])
    return agreement(list(map(str, range(len(kinds)))), list(conditions), scc)


def test_only_the_mislabelled_sample_is_accused():
    table = verdicts("aabbbb", "aaabbb")
    assert table["verdict"].tolist() == ["agrees", "agrees", "closer_to_other", "agrees", "agrees", "agrees"]
    assert table.loc[2, "closest_other"] == "b"


def test_an_outlier_casts_no_doubt_on_its_replicates():
    assert verdicts("axabbb", "aaabbb")["verdict"][[0, 2]].tolist() == ["agrees", "agrees"]


def test_without_replicates_there_is_a_reason_and_no_verdict():
    table = verdicts("ab", "ab")
    assert table["verdict"].isna().all()
    assert set(table["reason"]) == {"no replicate"}


def test_a_real_library_with_uneven_coverage_is_not_accused(data):
    names = [f"stage{stage}_rep{k}" for stage in (1, 2) for k in (1, 2, 3)]
    found = api.scc([data / f"pig/{name}.cool" for name in names], condition=[name[:6] for name in names])
    pair = found.query("sample1 == 'stage1_rep1' and sample2 == 'stage1_rep2'").iloc[0]
    assert pair["scc"] < 0.8 < 0.9 < pair["balanced_scc"]
    assert found.agreement["scc_own"].min() > 0.9
    assert (found.agreement["verdict"] == "agrees").all()
