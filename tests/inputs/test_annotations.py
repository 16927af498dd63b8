"""Variants, genes and boundaries as their callers write them, and hicdelta's own tables as inputs."""

import pandas as pd
import pytest

from hicdelta.api.intervals import as_tads
from hicdelta.io.genes import read_genes
from hicdelta.io.intervals import read_intervals, read_tads, read_track


@pytest.fixture
def saved(tmp_path):
    def save(*rows):
        (tmp_path / "file").write_text("".join(row.replace(" ", "\t") + "\n" for row in rows))
        return tmp_path / "file"

    return save


def rows_of(table):
    return table.fillna("").to_numpy().tolist()


@pytest.mark.parametrize(
    ("records", "expected"),
    [
        (["1 100 . N <DEL> . PASS SVTYPE=DEL;SVLEN=-900"], [["1", 100, 1000, "DEL"]]),
        (["1 100 . N <DUP:TANDEM> . . SVLEN=900"], [["1", 100, 1000, "DUP"]]),
        (["1 100 . N <INS> . . SVLEN=900"], [["1", 100, 101, "INS"]]),
        ([f"1 100 . {'A' * 61} A . . DP=9", "1 500 . ATT A . . DP=9"], [["1", 100, 160, "DEL"]]),
        (["1 100 . N <DEL> . MinQual END=900", "1 100 . A <NON_REF> . . END=900"], []),
        (["1 900 b N ]1:100]N . . SVTYPE=BND", "1 100 a N N[1:900[ . . ."], [["1", 100, 900, "BND"]]),
        (
            ["1 100 a N N]7:50] . . .", "7 50 b N N]1:100] . . ."],
            [["1", 100, 101, "BND"], ["7", 50, 51, "BND"]],
        ),
        (["1 100 . N <TRA> . . SVTYPE=TRA;CHR2=7;END=50"], [["1", 100, 101, "TRA"], ["7", 50, 51, "TRA"]]),
        (["1 100 . G G. . . ."], [["1", 100, 101, "BND"]]),
    ],
)
def test_each_variant_once_and_whole(saved, records, expected):
    assert rows_of(read_intervals(saved("##fileformat=VCFv4.4", *records))) == expected


def test_every_type_of_gene_but_transposons(saved):
    kinds = ["protein_coding_gene", "mRNA", "ncRNA_gene", "transposable_element_gene", "gene", "pseudogene"]
    genes = read_intervals(saved(*(f"1 x {kind} 11 90 . + . Name={kind}" for kind in kinds)))
    assert list(genes["name"]) == ["protein_coding_gene", "ncRNA_gene", "gene", "pseudogene"]


@pytest.mark.parametrize(
    "header", [[], ["#chrom1 start1 end1 chrom2 start2 end2 name score strand1 strand2"]]
)
def test_a_bedpe_row_with_an_unknown_mate_is_its_known_end(saved, header):
    rows = [". -1 -1 2 70 71 a . . +", "1 10 11 . -1 -1 b . + .", "1 30 31 1 89 90 c . + -"]
    table = read_intervals(saved(*header, *rows))
    assert rows_of(table.iloc[:, :3]) == [["2", 70, 71], ["1", 10, 11], ["1", 30, 90]]
    assert list(table["name"]) == ["+", "+", "+-"]


BOUNDARIES = [("chr2", 100), ("chr2", 400), ("chr2", 900), ("chr1", 200), ("chr1", 700)]
INSULATION = [
    "chrom start end region is_bad_bin log2_insulation_score_300 is_boundary_900 is_boundary_300",
    *(
        f"{chrom} {at} {at + 100} {chrom} False -0.5 False {(chrom, at) in BOUNDARIES}"
        for chrom in ("chr2", "chr1")
        for at in range(0, 1000, 100)
    ),
]
OURS = ["chrom start end position z", *(f"{c} {at - 100} {at + 100} {at} 3" for c, at in BOUNDARIES)]
HICEXPLORER = [f"{chrom} {at - 50} {at + 50} B0000{k} -0.3 ." for k, (chrom, at) in enumerate(BOUNDARIES)]


@pytest.mark.parametrize("rows", [INSULATION, OURS, HICEXPLORER])
def test_boundaries_stand_for_the_tads_between_them(saved, rows):
    spans = [["chr2", 100, 400, ""], ["chr2", 400, 900, ""], ["chr1", 200, 700, ""]]
    assert rows_of(read_tads(saved(*rows))) == spans
    assert len(read_intervals(saved(*rows))) == len(BOUNDARIES)
    if rows is not HICEXPLORER:
        assert rows_of(as_tads(pd.read_csv(saved(*rows), sep="\t"))) == spans


def test_result_tables_serve_as_tracks_and_tads(saved):
    compartments = saved("sample chrom start end score compartment reason", "wt chr1 0 100 0.8 A NA")
    assert rows_of(read_track(compartments)) == [["chr1", 0, 100, 0.8]]
    assert set(read_track(saved(*INSULATION))["value"]) == {-0.5}
    tested = saved("chrom start end bins effect name subtype", "chr1 0 100 4 0.1 mine loss")
    assert rows_of(read_tads(tested)) == [["chr1", 0, 100, "mine"]]


@pytest.mark.parametrize(
    "rows",
    [
        ["strand chrom start end name", "+ 1 10 90 A", "- 1 110 190 B", ". 1 210 290 C"],
        ["chrom start end name remark Strand", "1 10 90 A - 1", "1 110 190 B + -1", "1 210 290 C - NA"],
    ],
)
def test_a_header_says_which_column_holds_the_strand(saved, rows):
    assert read_genes(saved(*rows))["strand"].fillna("").tolist() == ["+", "-", ""]
