import numpy as np
import pandas as pd
import pytest
from scipy import stats

from hicdelta import api
from hicdelta.association import groups, random_sets
from hicdelta.association.enrichment import density_enrichment, sv_enrichment
from hicdelta.errors import InputError
from hicdelta.io.results import read_table, write_table


def tiles(lengths, called):
    ends = np.cumsum(lengths)
    return groups.tested_tads(
        pd.DataFrame({"chrom": "chr1", "start": ends - lengths, "end": ends, "called": called})
    )


def marks(starts, length=100, name=None):
    return pd.DataFrame({"chrom": "1", "start": starts, "end": np.add(starts, length), "name": name})


def test_genes_and_variants_of_each_changed_tad(tool, tmp_path):
    (tmp_path / "tads.tsv").write_text(
        "chrom\tstart\tend\tcalled\tsubtype\tdirection\n"
        "chr1\t0\t1000\ttrue\tstrength-change\tup\nchr1\t1000\t2000\tfalse\tNA\tNA\n"
        "chr1\t200\t500\ttrue\tloss\tdown\nchr1\t2000\t3000\tNA\tNA\tNA\n"
    )
    (tmp_path / "genes.bed").write_text("1\t100\t400\tA\n1\t150\t250\tA\n1\t500\t600\t=B\n1\t1000\t1100\tC\n")
    (tmp_path / "svs.bed").write_text("1\t700\t700\tINS\n1\t1500\t1600\tDEL\n1\t2500\t2600\tDUP\n")
    files = ("--genes", tmp_path / "genes.bed", "--svs", tmp_path / "svs.bed")
    tool("enrich", tmp_path / "tads.tsv", *files, "--outdir", tmp_path)
    assert read_table(tmp_path / "genes.tsv")[["start", "gene", "subtype"]].to_numpy().tolist() == [
        [200, "A", "loss"],
        [0, "=B", "strength-change up"],
    ]
    assert read_table(tmp_path / "svs.tsv")["type"].tolist() == ["INS"]
    rows = read_table(tmp_path / "enrichment.tsv").query("group == 'changed'").set_index(["type", "measure"])
    assert rows.loc[("all", "per_100kb"), "observed"] == pytest.approx((2e5 / 1000 + 1e5 / 300) / 2)
    shares = rows.xs("share_overlapped", level="measure")
    assert shares["observed"].dropna().to_dict() == {"all": 0.5, "DEL": 0, "INS": 1}
    assert shares.loc["DUP", "reason"] == "none overlaps a tested TAD"


@pytest.mark.parametrize("method", ["matched", "diffdomain"])
@pytest.mark.parametrize("features", ["", "1\t10\t20\n", "7\t10\t20\tX\n"])
@pytest.mark.parametrize("rows", ["", "1\t0\t99\tfalse\n", "1\t0\t99\ttrue\n", "1\t0\t99\tNA\n"])
def test_nothing_to_compare_is_na_with_a_reason(tool, tmp_path, rows, features, method):
    (tmp_path / "tads.tsv").write_text("chrom\tstart\tend\tcalled\n" + rows)
    (tmp_path / "a.bed").write_text(features)
    files = [word for option in ("--genes", "--peaks", "--svs") for word in (option, tmp_path / "a.bed")]
    tool("enrich", tmp_path / "tads.tsv", *files, "--method", method, "--outdir", tmp_path)
    table = read_table(tmp_path / "enrichment.tsv")
    assert len(table) >= 5
    assert table["pvalue"].isna().all()
    assert table["reason"].notna().all()


def test_the_papers_random_sets_give_the_hypergeometric_law():
    tads = tiles(np.full(60, 1000), np.arange(60) < 20)
    row = sv_enrichment(tads, marks(np.arange(14, 26) * 1000), True, np.random.default_rng(0)).iloc[0]
    assert row["expected"] == pytest.approx(1 / 3, abs=0.01)
    assert row["pvalue"] == pytest.approx(stats.hypergeom.sf(5, 60, 20, 12), abs=0.025)


def test_long_tads_fool_the_papers_test_only():
    rng = np.random.default_rng(0)
    lengths = rng.lognormal(13, 0.8, 400).astype(int)
    tads = tiles(lengths, lengths * rng.lognormal(0, 0.3, 400) > np.median(lengths))
    svs = marks(rng.integers(lengths.sum(), size=100))
    assert sv_enrichment(tads, svs, True, rng)["pvalue"][0] < 0.001
    assert sv_enrichment(tads, svs, False, rng)["pvalue"][0] > 0.05


def test_runs_of_changed_tads_and_of_peaks_stay_calibrated(monkeypatch):
    monkeypatch.setattr(random_sets, "DRAWS", 99)
    rng, pvalues = np.random.default_rng(0), []
    for _ in range(25):
        tads = tiles(np.full(300, 10**5), np.roll(np.repeat(rng.random(30) < 0.4, 10), rng.integers(10)))
        peaks = marks(np.repeat(tads["start"].to_numpy(), rng.poisson(np.repeat(rng.gamma(2, 2, 30), 10))))
        pvalues.append([density_enrichment(tads, peaks, flag, rng)["pvalue"][0] for flag in (False, True)])
    ours, published = (np.array(pvalues) < 0.05).sum(axis=0)
    assert ours <= 3 < published


@pytest.mark.parametrize("ratio", [0.5, 2])
def test_a_planted_density_is_found(ratio):
    rng = np.random.default_rng(0)
    tads = tiles(np.full(400, 10**5), rng.random(400) < 0.25)
    starts = np.repeat(tads["start"].to_numpy(), rng.poisson(np.where(tads["called"], 10 * ratio, 10)))
    row = density_enrichment(tads, marks(starts + 50_000), False, rng).iloc[0]
    assert row["observed"] == pytest.approx(10 * ratio, rel=0.1)
    assert row["pvalue"] < 0.01


def test_effects_tell_more_than_calls_where_every_tad_changed():
    rng = np.random.default_rng(0)
    tads = tiles(np.full(200, 10**5), True).assign(effect=rng.gamma(4, 0.2, 200))
    tads["strength"] = -tads["effect"]
    starts = np.repeat(tads["start"].to_numpy(), rng.poisson(10 * tads["effect"])) + 50_000
    sets = {"linked": marks(starts), "elsewhere": marks(rng.integers(200 * 10**5, size=1500))}
    rows = api.enrich(tads, peaks=sets).query("measure == 'per_100kb'").set_index(["type", "group"])
    assert rows.loc[("linked", "changed"), "reason"] == "no unchanged TAD to compare with"
    assert rows.loc[("linked", "by_size"), "padj"] < 1e-6
    assert rows.loc[("linked", "by_size"), "ratio"] > 2
    assert rows.loc[("linked", "by_sign"), "correlation"] < -0.5
    assert rows.loc[("elsewhere", "by_size"), "pvalue"] > 0.05


def test_effects_that_follow_length_are_no_link_to_variants():
    rng = np.random.default_rng(0)
    lengths = rng.lognormal(13, 0.8, 400).astype(int)
    tads = tiles(lengths, True).assign(effect=np.log(lengths) + rng.normal(0, 0.3, 400))
    rows = api.enrich(tads, svs=marks(rng.integers(lengths.sum(), size=400))).set_index("group")
    assert rows.loc["by_size", "ratio"] > 2
    assert rows.loc["by_size", "pvalue"] > 0.05


def test_the_papers_share_of_k562_variants(tool, data, tmp_path):
    calls = pd.read_csv(data / "diffdomain/genome_expected.txt.gz", sep="\t", dtype={"chr": str})
    called = (calls["adj_pvalue"] < 0.05).astype("boolean").mask(calls["pvalue"].isna())
    write_table(calls.assign(chrom=calls["chr"], called=called), tmp_path / "tads.tsv")
    svs = data / "diffdomain/K562_SVs.bed"
    tool("enrich", tmp_path / "tads.tsv", "--svs", svs, "--method", "diffdomain", "--outdir", tmp_path)
    table = read_table(tmp_path / "enrichment.tsv").set_index("type")
    assert table.loc["all", "observed"] == pytest.approx(0.722, abs=0.0005)
    assert set(table.index) == {"all", "++", "+-", "-+", "--"}


def test_positions_that_a_spreadsheet_mangled_are_refused(tool, tmp_path):
    (tmp_path / "tads.tsv").write_text("chrom\tstart\tend\tcalled\n1\t1.45E+08\t1.46E+08\tTRUE\n")
    with pytest.raises(InputError, match="whole numbers"):
        tool("enrich", tmp_path / "tads.tsv", "--outdir", tmp_path)
