import numpy as np
import pandas as pd
import pytest
from scipy import signal, stats

from benchmarks.simulated_genes import (
    blockwise_expression,
    planted_effects,
    simulated_changes,
    simulated_genes,
)
from hicdelta import api
from hicdelta.association.correlation import along_genome
from hicdelta.errors import InputError
from hicdelta.io.results import read_table

TADS = "chrom\tstart\tend\teffect\tstrength\tcalled\n"
TADS += "chr1\t0\t5000\t2\t-2\ttrue\nchr1\t5000\t9000\t0\t0\tfalse\n"
GTF = "".join(
    f'{chrom}\th\tgene\t{start}\t{end}\t.\t{strand}\t.\tgene_id "ENSG0000000000{n}.4"; gene_name "{name}";\n'
    for n, (chrom, start, end, strand, name) in enumerate(
        [
            (1, 1001, 7000, "+", "Up"),
            (1, 5501, 7050, "-", "Down"),
            (1, 9501, 9900, "+", "Out"),
            (2, 1, 9, "+", "X"),
        ]
    )
)


@pytest.mark.parametrize(
    "labels", [("Up", "Down"), ("UP", "down"), ("ENSG00000000000", "ENSG00000000001.12|Down")]
)
def test_each_gene_has_one_row_with_its_features(tool, tmp_path, labels):
    files = {
        "tads": TADS,
        "genes": GTF,
        "expression": ",baseMean,log2FoldChange,padj\n"
        f"{labels[1]},1,9,1\n{labels[0]},5,2,0.01\n{labels[1]},7,-3,1\n",
        "boundaries": "chrom\tstart\tend\tposition\teffect\tcalled\nchr1\t800\t1000\t900\t0.5\ttrue\n",
        "loops": "chrom1\tstart1\tend1\tchrom2\tstart2\tend2\teffect\tcalled\n"
        "chr1\t3000\t3100\tchr1\t7000\t7100\t1.5\ttrue\nchr1\t7000\t7100\tchr1\t8000\t8100\t-2\tfalse\n",
        "compartments": "chrom\tstart\tend\teffect\tcalled\tswitch\n"
        "chr1\t0\t6000\t1\ttrue\tB_to_A\nchr1\t6000\t9999\tNA\tNA\tNA\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    options = [word for name in list(files)[1:] for word in (f"--{name}", tmp_path / name)]
    tool("enrich", tmp_path / "tads", *options, "--outdir", tmp_path)
    genes = read_table(tmp_path / "all_genes.tsv").set_index("gene")
    expected = {
        "log2_fold_change": [2, -3, None],
        "start": [0, 5000, None],
        "tad_strength": [-2, 0, None],
        "boundary_effect": [0.5, None, None],
        "loops": [0, 2, 0],
        "loop_effect": [None, 1.5, None],
        "loop_partner": [None, 3050, None],
        "compartment_effect": [1, None, None],
    }
    assert list(genes.index) == ["Up", "Down", "Out"]
    np.testing.assert_array_equal(genes[list(expected)].astype(float), pd.DataFrame(expected).astype(float))
    assert read_table(tmp_path / "genes.tsv")["gene"].tolist() == ["Up"]
    tests = read_table(tmp_path / "expression.tsv").set_index(["feature", "test"])
    assert tests.loc[("tads", "down"), ["log2_fold_change", "unchanged_log2_fold_change"]].tolist() == [2, -3]
    assert tests["pvalue"].isna().all()
    assert tests["reason"].notna().all()


def test_expression_that_cannot_be_placed_is_refused(tmp_path):
    (tmp_path / "tads").write_text(TADS)
    (tmp_path / "genes").write_text("chr1\t10\t90\tTP53\n")
    expression = pd.DataFrame({"logFC": [1.0]}, index=["ENSG00000141510"])
    with pytest.raises(InputError, match="Give --genes"):
        api.enrich(tmp_path / "tads", expression=expression)
    with pytest.raises(InputError, match=r"such as ENSG00000141510.*such as TP53"):
        api.enrich(tmp_path / "tads", genes=tmp_path / "genes", expression=expression)


def test_independent_features_match_bartletts_formula():
    rng = np.random.default_rng(0)
    first, second = signal.lfilter([1], [1, -0.8], rng.normal(size=(2, 20_000)))
    found = along_genome(first, second)
    assert found.correlation == pytest.approx(np.corrcoef(first, second)[0, 1])
    assert found.independent == pytest.approx(20_000 * (1 - 0.64) / (1 + 0.64), rel=0.1)
    first, second = rng.normal(size=(2, 5000))
    assert along_genome(first, second).pvalue == pytest.approx(stats.pearsonr(first, second).pvalue, abs=0.02)


def test_a_planted_link_is_found_and_blocks_alone_are_not():
    rng = np.random.default_rng(0)
    changes, genes = simulated_changes(3 * 10**8, rng), simulated_genes(3 * 10**8, rng)
    tads, effects = changes["tads"], planted_effects(genes, "tads", changes["tads"])
    ours = naive = 0
    for _ in range(20):
        expression = blockwise_expression(genes, tads, 5e6, rng)
        tests = api.enrich(tads, genes=genes, expression=expression, method="diffdomain").expression
        ours += (tests["padj"] <= 0.05).any()
        naive += stats.spearmanr(effects, expression["log2FoldChange"]).pvalue < 0.05
    assert ours <= 1
    assert naive >= 8

    expression["log2FoldChange"] += 1.5 * effects
    result = api.enrich(**changes, genes=genes, expression=expression)
    tests = result.expression.set_index(["feature", "test"])
    assert tests.loc[("tads", "direction"), "padj"] < 0.001
    assert tests.loc[("tads", "up"), "log2_fold_change"] > 0.5
    assert tests.loc[("tads", "down"), "log2_fold_change"] < -0.5
    assert len(result.draw().axes[0].get_yticklabels()) > len(tests)


def test_compartments_of_unknown_sign_have_no_direction():
    rng = np.random.default_rng(0)
    changes, genes = simulated_changes(10**8, rng), simulated_genes(10**8, rng)
    changes["compartments"]["oriented"] = False
    expression = blockwise_expression(genes, changes["tads"], 1e6, rng)
    tests = api.enrich(**changes, genes=genes, expression=expression, method="diffdomain").expression
    assert tests.query("feature == 'compartments'").dropna(subset="pvalue")["test"].tolist() == ["size"]


def test_a_change_of_pattern_alone_goes_neither_way():
    tads = pd.DataFrame({"chrom": "chr1", "start": [0, 10, 20], "end": [10, 20, 30], "effect": 1.0})
    tads = tads.assign(strength=[-1, -0.01, np.nan], direction=["down", None, None], called=True)
    genes = tads[["chrom", "start", "end"]].assign(name=list("abc"))
    expression = pd.DataFrame({"logFC": [1.0, 2, 3]}, index=list("abc"))
    tests = api.enrich(tads, genes=genes, expression=expression).expression.set_index("test")
    assert tests.loc[["direction", "size", "up", "down"], "features"].tolist() == [2, 3, 0, 1]


def test_row_numbers_and_floats_do_not_hide_numeric_ids(tmp_path):
    tads = pd.DataFrame({"chrom": [22], "start": 0, "end": 9000, "effect": 1.0, "called": True})
    genes = pd.DataFrame({"chrom": 22, "start": [10, 20, 30], "end": [15, 25, 35], "name": ["1", "2", "3"]})
    (tmp_path / "de.csv").write_text('"","entrez","logFC"\n"1",3,0.3\n"2",1,0.1\n"3",2,0.2\n')
    frame = pd.DataFrame({"entrez": [3, 1, 2, None], "logFC": [0.3, 0.1, 0.2, 9]})
    for expression in (tmp_path / "de.csv", frame):
        found = api.enrich(tads, genes=genes, expression=expression).genes
        assert found["log2_fold_change"].tolist() == [0.1, 0.2, 0.3]


def test_sizes_across_conditions_are_not_taken_for_rises():
    rng = np.random.default_rng(0)
    changes, genes = simulated_changes(10**8, rng), simulated_genes(10**8, rng)
    expression = blockwise_expression(genes, changes["tads"], None, rng)
    sizes = changes["boundaries"].assign(effect=changes["boundaries"]["effect"].abs(), direction=None)
    found = api.enrich(boundaries=sizes, genes=genes, expression=expression)
    assert found.expression.dropna(subset="pvalue")["test"].tolist() == ["size"]
    assert set(found.query("measure == 'at_boundary'")["group"]) == {"by_size"}
    assert set(api.signal(peaks=genes, boundaries=sizes)["group"]) == {"all", "unchanged"}
