import h5py
import numpy as np
import pandas as pd
import pytest
from scipy import integrate, sparse, special
from statsmodels.stats.multitest import multipletests

from hicdelta.contacts.matrix import Contacts
from hicdelta.differential.calls import Criteria
from hicdelta.features.tads import diffdomain
from hicdelta.io.results import read_table
from hicdelta.stats.adjust import adjust_pvalues
from hicdelta.stats.tracy_widom import upper_tail

BIN = 10_000


def as_contacts(x, y, values):
    known = np.isfinite(values)
    counts = sparse.csr_array((values[known], (x[known] // BIN, y[known] // BIN)), shape=(6000, 6000))
    return Contacts("1", 6000 * BIN, BIN, counts, np.ones(6000))


def test_the_reference_statistic_from_its_own_files(data, tool, tmp_path):
    maps = [f"{data}/diffdomain/one_tad_{cell}.txt.gz::1" for cell in ("GM12878", "K562")]
    (tmp_path / "tad.bed").write_text("1\t163500000\t165000000\n")
    # The files end with the TAD, so the bin that holds its end is the map's last.
    tool(
        "difftad", "--reference", maps[0], "--target", maps[1], "--tads", tmp_path / "tad.bed",
        "--method", "diffdomain", "-o", tmp_path / "out.tsv",
    )  # fmt: skip
    row = read_table(tmp_path / "out.tsv").iloc[0]
    assert (row["statistic"], row["bins"]) == (pytest.approx(56.252473621813, abs=1e-5), 151)
    assert 0 < row["pvalue"] < 1e-120


def test_all_rows_of_the_reference_implementation(data):
    columns = ["chrom", "start", "end", "region", "statistic", "pvalue", "bins"]
    expected = pd.read_csv(data / "diffdomain/chr1_50M_expected.txt", sep="\t", comment="#", names=columns)
    rows = []
    with (
        h5py.File(data / "diffdomain/chr1_50M_GM12878.h5") as gm,
        h5py.File(data / "diffdomain/chr1_50M_K562.h5") as k,
    ):
        for index, tad in expected.iterrows():
            triples = (file[f"1:{tad['start']}:{tad['end']}"][:] for file in (gm, k))
            maps = [as_contacts(x.astype(int), y.astype(int), values) for x, y, values in triples]
            rows.append(diffdomain.measure(*maps, expected.loc[[index], ["chrom", "start", "end"]]))
    ours = diffdomain.finish(pd.concat(rows), Criteria())
    assert len(ours) == 230
    assert ours["reason"].count() == 3
    for column, tolerance in (("statistic", 1e-4), ("pvalue", 1e-4), ("bins", 0)):
        np.testing.assert_allclose(ours[column].astype(float), expected[column], atol=tolerance)


def test_proportional_maps_do_not_differ():
    square = np.random.default_rng(0).gamma(5, size=(20, 20))
    square += square.T
    assert diffdomain.statistic(square, 3 * square)[0] == pytest.approx(-2 * 20 ** (2 / 3))


def test_an_empty_diagonal_counts_as_no_difference():
    first, second = (each + each.T for each in np.random.default_rng(0).gamma(5, size=(2, 20, 20)))
    whole = diffdomain.statistic(first, second)  # a diagonal of one pixel is always standardised to 0
    first[0, -1] = first[-1, 0] = 0
    assert diffdomain.statistic(first, second) == whole


@pytest.mark.parametrize("n", [1, 2, 7, 100, 101])
def test_our_median_is_numpys(n):
    values = np.random.default_rng(n).random(n)
    assert diffdomain._median(values) == np.median(values)


def test_tracy_widom_has_its_published_quantiles_and_mean():
    quantiles = [-3.8954, -1.2686, 0.4501, 0.9793, 2.0234, 3.2722]
    assert upper_tail(quantiles) == pytest.approx([0.99, 0.5, 0.1, 0.05, 0.01, 0.001], rel=5e-4)
    grid = np.linspace(-10, 12, 4001)
    assert integrate.simpson(upper_tail(grid), x=grid) - 10 == pytest.approx(-1.2065335745820, abs=1e-6)


@pytest.mark.parametrize("s", [7.9, 8.1, 20, 56, 90])
def test_the_far_tail_is_half_the_integral_of_airy(s):
    integral, _ = integrate.quad(lambda x: special.airy(x)[0], s, s + 8, epsabs=0, epsrel=1e-10)
    assert upper_tail([s])[0] == pytest.approx(integral / 2, rel=1e-6, abs=0)


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("bh", [0.03, 0.04, 0.04]),
        ("by", [0.055, 0.22 / 3, 0.22 / 3]),
        ("holm", [0.03, 0.06, 0.06]),
        ("hommel", [0.03, 0.04, 0.04]),
        ("bonferroni", [0.03, 0.12, 0.09]),
    ],
)
def test_untested_tads_stay_out_of_the_adjustment(method, expected):
    adjusted = adjust_pvalues(np.array([np.nan, 0.01, 0.04, 0.03]), method)
    assert adjusted == pytest.approx([np.nan, *expected], nan_ok=True)


def test_a_parent_is_not_cleared_by_a_test_that_never_looks_at_its_own_pixels():
    spans = {"chrom": "1", "start": [0, 0, 20, 20], "end": [10, 5, 30, 25], "statistic": [9.0, 9, 9, -3]}
    measures = pd.DataFrame(spans).assign(method="diffdomain", log2_medians=1, reference_sum=1, target_sum=1)
    assert diffdomain.finish(measures, Criteria())["change_in"].fillna("NA").tolist() == [
        "NA",
        "NA",
        "parent",
        "NA",
    ]


@pytest.mark.parametrize("seed", range(5))
def test_our_bh_is_statsmodels(seed):
    pvalues = np.random.default_rng(seed).choice([0, 1, *np.geomspace(1e-9, 1, 40)], 10 * seed + 1)
    assert adjust_pvalues(pvalues) == pytest.approx(multipletests(pvalues, method="fdr_bh")[1], rel=1e-12)


@pytest.mark.parametrize("seed", range(5))
def test_the_statistic_follows_its_definition_through_gaps_and_ties(seed):
    rng, n = np.random.default_rng(seed), 30
    first, second = (np.triu(rng.poisson(2, (n, n))) * 1.0 for _ in range(2))
    first, second = first + np.triu(first, 1).T, second + np.triu(second, 1).T
    upper = np.zeros((n, n))
    for distance in range(n):
        one, other = first.diagonal(distance), second.diagonal(distance)
        if (known := one * other > 0).any():
            logs = np.log(one[known] / other[known])
            values = np.full(len(one), np.median(logs))
            values[known] = logs
            upper += np.diag((values - logs.mean()) / (logs.std() if logs.std() > 1e-12 else 1), distance)
    largest = abs(np.linalg.eigvalsh(upper, "U")).max()
    assert diffdomain.statistic(first, second) == pytest.approx((n ** (2 / 3) * (largest / n**0.5 - 2), n))
