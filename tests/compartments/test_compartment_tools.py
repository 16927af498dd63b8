import numpy as np
import pandas as pd
import pytest

from hicdelta.io.results import read_table


@pytest.fixture(scope="module")
def study(plaid, tmp_path_factory):
    """Two maps of chr1, where bins 50 to 59 switch, chr2, an empty chrY and a tiny chrM."""
    folder, states = tmp_path_factory.mktemp("study"), plaid.states(200)
    switched = np.where(np.arange(200) // 10 == 5, -states, states)
    for seed, (name, own) in enumerate({"before": states, "after": switched}.items()):
        rest = plaid.draw(states, depth=0, chrom="chrY"), plaid.draw(states[:1], chrom="chrM")
        chr2 = plaid.draw(states, 5 + seed, chrom="chr2")
        plaid.save(folder / f"{name}.cool", plaid.draw(own, seed), chr2, *rest)
    starts = np.arange(200) * 100_000
    (folder / "genes.bed").write_text("".join(f"1\t{s}\t{s + 500}\tg{s}\n" for s in starts[states > 0]))
    rows = zip(starts, states, strict=True)
    (folder / "track.bedGraph").write_text("".join(f"1\t{s}\t{s + 9000}\t{v}\n" for s, v in rows))
    return folder, states


@pytest.mark.parametrize(("option", "file"), [("--genes", "genes.bed"), ("--track", "track.bedGraph")])
def test_compartments_are_named_only_where_the_track_tells(tool, study, tmp_path, option, file):
    folder, states = study
    tool(
        "compartments",
        folder / "before.cool",
        folder / "after.cool",
        option,
        folder / file,
        "--outdir",
        tmp_path,
    )
    table = read_table(tmp_path / "compartments.tsv")
    before = dict(list(table[table["sample"] == "before"].groupby("chrom")))
    assert (before["chr1"]["compartment"] == np.where(states > 0, "A", "B")).mean() > 0.97
    assert set(before["chr2"]["compartment"].dropna()) == {"unassigned"}
    assert (table["score"].isna() == table["reason"].notna()).all()
    assert before["chrY"]["score"].isna().all()
    assert (
        table.query("chrom == 'chr2'")
        .pivot(index="start", columns="sample", values="score")
        .corr()
        .min(axis=None)
        > 0.9
    )
    graph = pd.read_csv(tmp_path / "before.compartments.bedGraph", sep="\t", header=None)
    assert graph[3].tolist() == table.query("sample == 'before'")["score"].dropna().tolist()
    assert read_table(tmp_path / "compartment_strength.tsv")["strength"].between(1.6, 2.2).all()
    assert len(read_table(tmp_path / "saddle.tsv")) == 2 * 20 * 20


def test_diffcomp_ignores_threads_and_its_effects_ignore_other_chromosomes(tool, study, tmp_path):
    folder, _ = study
    common = (
        "--reference",
        folder / "before.cool",
        "--target",
        folder / "after.cool",
        "--genes",
        folder / "genes.bed",
    )
    tool("diffcomp", *common, "--threads", 2, "-o", tmp_path / "all.tsv")
    tool("diffcomp", *common, "-o", tmp_path / "serial.tsv")
    assert (tmp_path / "serial.tsv").read_bytes() == (tmp_path / "all.tsv").read_bytes()
    tool("diffcomp", *common, "--chromosomes", "chr1", "-o", tmp_path / "one.tsv")
    whole, one = read_table(tmp_path / "all.tsv"), read_table(tmp_path / "one.tsv")
    assert whole["effect"][:200].equals(one["effect"])
    assert np.flatnonzero(whole["called"].fillna(False)).tolist() == list(range(50, 60))
    assert (whole["called"].isna() == whole["reason"].notna()).all()


def test_a_genome_without_compartments_is_na(tool, study, tmp_path):
    tool("compartments", study[0] / "before.cool", "--chromosomes", "chrY", "--outdir", tmp_path)
    row = read_table(tmp_path / "compartment_strength.tsv").iloc[0]
    assert np.isnan(row["strength"])
    assert row["reason"] == "no chromosome has compartments"
