import gzip
import json
import re
import shutil

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hicdelta.api.inputs import open_inputs
from hicdelta.errors import InputError
from hicdelta.io.sheet import read_sheet
from hicdelta.planning.design import Comparison, make_design
from hicdelta.planning.problems import Problems
from tests.inputs import writers
from tests.inputs.writers import random_map

SIZES = {"chr1": 1_205_000, "chr2": 600_000, "chrM": 16_000}
HEADER = "sample,condition,matrix\n"
GOOD = HEADER + "w1,wt,0.cool\nw2,wt,1.cool\nk1,ko,2.cool\nk2,ko,3.cool\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my maps")
    for seed in range(4):
        writers.cool(random_map(SIZES, seed=seed, depth=300), folder / f"{seed}.cool")
    writers.cool(random_map(SIZES, depth=3), folder / "shallow.cool")
    writers.cool(random_map({"chr1": 1_305_000}), folder / "other.cool")
    writers.cool(random_map(SIZES, 27_000), folder / "27kb.cool")
    writers.cool(random_map(SIZES, 500_000), folder / "coarse.cool")
    writers.cool(writers.normalised(random_map(SIZES)), folder / "scaled.cool")
    writers.hicpro(random_map(SIZES), folder / "pro")
    shutil.copy(folder / "0.cool", folder / "copy.cool")
    (folder / "notes.txt").write_text("Dear colleague\n")
    (folder / "fly.bed").write_text("2L\t0\t50000\n")
    (folder / "chr2.bed").write_text("chr2\t0\t50000\n")
    genome = "".join(f">{name}\n{'A' * size}\n" for name, size in SIZES.items())
    (folder / "genome.fa").write_text(genome)
    (folder / "other.fa").write_text(genome.replace(">chr2\n" + "A" * 50_000, ">chr2\n"))
    (folder / "cut.fa.gz").write_bytes(gzip.compress(genome.encode())[:-20])
    return folder


@pytest.fixture
def check(folder, tool, tmp_path):
    def run(sheet, *options, contrasts=None):
        (folder / "samples.csv").write_text(sheet)
        if contrasts:
            (folder / "contrasts.csv").write_text(contrasts)
            options = (*options, "--contrasts", folder / "contrasts.csv")
        tool("check", folder / "samples.csv", "--outdir", tmp_path / "out", *options)
        return json.loads((tmp_path / "out" / "plan.json").read_text())

    return run


def test_the_plan(check, tmp_path, folder):
    plan = check(GOOD)
    assert [(g["id"], g["samples"]) for g in plan["groups"]] == [("wt", ["w1", "w2"]), ("ko", ["k1", "k2"])]
    assert plan["contrasts"] == [
        {"id": "ko_vs_wt", "reference": "wt", "target": "ko", "blocks": {}, "block": None}
        | {"term": None, "levels": {}, "title": None}
    ]
    assert plan["samples"][2]["contacts"] == random_map(SIZES, seed=2, depth=300).upper.sum()
    assert plan["notes"] == ["Left out as organelles or scaffolds: chrM."]
    assert (tmp_path / "out" / "chrom.sizes").read_text() == "chr1\t1205000\nchr2\t600000\n"


def test_levels_that_differ_only_in_case_are_refused_where_they_group_samples(check):
    with pytest.raises(
        InputError, match="row 3, column condition: 'WT' differs only in case from 'wt' in row 2"
    ):
        check(GOOD.replace("w2,wt", "w2,WT"))
    days = ["day", "may", "june", "May", "june"]
    sheet = "".join(f"{row},{day}\n" for row, day in zip(GOOD.split(), days, strict=True))
    assert len(check(sheet)["groups"]) == 2
    for text, options, contrasts in (
        (sheet.replace("day", "batch"), [], None),
        (sheet, ["--block", "day"], None),
        (sheet, [], "variable,reference,target\nday,may,june\n"),
    ):
        with pytest.raises(InputError, match=r"row 4, column \w+: 'May' differs only in case"):
            check(text, *options, contrasts=contrasts)


def test_the_order_of_the_columns_does_not_reach_the_table_of_samples(check, tmp_path):
    check(GOOD)
    usual = (tmp_path / "out" / "samples.tsv").read_text()
    check("".join(",".join(row.split(",")[::-1]) + "\n" for row in GOOD.split()))
    assert (tmp_path / "out" / "samples.tsv").read_text() == usual


def test_a_shallow_sample_sets_the_bin_size_here_and_in_a_tool_alone(check, folder):
    assert check(GOOD)["resolutions"]["tads"] == 10_000
    plan = check(HEADER + "a,wt,0.cool\nb,ko,shallow.cool\n")
    alone = open_inputs([folder / "0.cool", folder / "shallow.cool"])
    sizes = [alone.tad_resolution(), alone.compartment_resolution(), alone.structure_resolution()]
    assert list(plan["resolutions"].values())[:3] == sizes == [50_000, 10_000, 10_000]
    assert "times as deep as b" in plan["notes"][-1]


def test_one_sample_and_coarse_and_normalised_maps(check):
    plan = check(HEADER + "a,a,coarse.cool\n")
    assert (plan["contrasts"], plan["groups"][0]["id"], plan["resolutions"]["tads"]) == ([], "a", None)
    assert not check(HEADER + "a,wt,0.cool\nb,ko,scaled.cool\n")["holds_counts"]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("x,ko,gone.cool", "row 6, column matrix: gone.cool does not exist. Check the path"),
        ("x,ko,notes.txt", "row 6, column matrix: .*notes.txt is not a contact map. Give .cool"),
        (
            "x,ko,other.cool",
            "rows 2, 6: The genomes differ: chr1 has 1,205,000 bp in .*0.cool, but 1,305,000 bp in .*other",
        ),
        ("x,ko,27kb.cool", "rows 2, 6: Bin sizes of 10 kb .* and 27 kb .* no usable common multiple"),
        ("w2,ko,shallow.cool", "row 6, column sample: The sample 'w2' .* row 3, but of another condition"),
        ("x,ko,copy.cool", "copy.cool is the same map as 0.cool in row 2"),
        ("x,,shallow.cool", "row 6, column condition: The cell is empty"),
        ("x,ko,scaled.cool", r"'ko': Normalised values \(row 6\) cannot be merged"),
        ("x,ko,pro.matrix::gone.bed", "gone.bed does not exist"),
        ("x,ko,a,b.cool", "row 6: 4 cells stand under 3 headings"),
    ],
)
@pytest.mark.parametrize("threads", [1, 3])
def test_each_fault_gives_one_message(row, message, threads, check, tmp_path):
    with pytest.raises(InputError, match=message) as caught:
        check(f"{GOOD}{row}\n", "--threads", threads)
    assert "\n" not in str(caught.value)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("option", "value", "message"),
    [
        ("--resolution", "15kb", "cannot give 15 kb"),
        ("--resolution", "1", "too fine"),
        ("--chromosomes", "chr9", "no chromosome chr9"),
        ("--block", "donor", "no column donor"),
        ("--tads", "fly.bed", "nothing on the maps' chromosomes"),
        ("--genes", "notes.txt", "row 1"),
        ("--fasta", "notes.txt", "--fasta: .*not a FASTA"),
        ("--fasta", "other.fa", "chr2 has 550,000 bp"),
        ("--fasta", "cut.fa.gz", "truncated"),
    ],
)
def test_each_bad_option_gives_one_message(option, value, message, check, folder):
    with pytest.raises(InputError, match=message) as caught:
        check(GOOD, option, folder / value if "." in value else value)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize("option", ["--tads", "--genes"])
def test_files_are_checked_against_the_chosen_chromosomes(option, check, folder):
    files = [option, folder / "chr2.bed", "--fasta", folder / "genome.fa"]
    assert list(check(GOOD, *files, "--chromosomes", "2")["chromsizes"]) == ["chr2"]
    with pytest.raises(InputError, match="nothing on chr1, only on chr2"):
        check(GOOD, *files, "--chromosomes", "1")


def test_all_problems_come_at_once(command, folder, tmp_path):
    (folder / "bad.csv").write_text(GOOD + "w1,ko,gone.cool\nx,ko,other.cool\n")
    (folder / "bad_contrasts.csv").write_text("id,variable,reference,target\nc,condition,wt,KO\n")
    done = command(
        "check", folder / "bad.csv", "--contrasts", folder / "bad_contrasts.csv", "--outdir", tmp_path
    )
    assert done.returncode == 2
    assert done.stderr.splitlines()[0] == "Error: 4 problems in the input:"
    assert len(done.stderr.splitlines()) == 5


def test_staged_files_are_called_what_the_sheet_calls_them(check, folder, tool, tmp_path):
    rows = HEADER + "a,wt,s3://lab/a.mcool::/resolutions/10000\n\nb,ko,hic pro/b.matrix\n"
    (tmp_path / "s.csv").write_text(rows + "c,ko,c_chr2.txt.gz\n")
    tool("sheet", tmp_path / "s.csv", "-o", tmp_path / "listing.json")
    assert [list(entry.values()) for entry in json.loads((tmp_path / "listing.json").read_text())] == [
        [2, "s3://lab/a.mcool", "/resolutions/10000", [], False, []],
        [4, "hic pro/b.matrix", None, ["hic pro/b_abs.bed", "hic pro/b_abs.bed.gz"], False, []],
        [5, "c_chr2.txt.gz", "chr2", [], False, []],
    ]
    writers.mcool(random_map(SIZES, seed=9), tmp_path / "2.map")
    shutil.copy(folder / "pro.matrix", tmp_path / "4.map")
    with pytest.raises(InputError, match=r"row 4, column matrix: hic pro/b\.matrix holds bin numbers"):
        check(rows, "--staged", tmp_path)
    shutil.copy(folder / "pro_abs.bed", tmp_path / "4.bins")
    assert len(check(rows, "--staged", tmp_path)["samples"]) == 2


def test_sheet_leaves_faults_to_check(tool, folder, tmp_path):
    tool("sheet", folder / "notes.txt", "-o", tmp_path / "listing.json")
    assert json.loads((tmp_path / "listing.json").read_text()) == []


def test_names_that_look_alike_are_one_condition(check):
    plan = check(HEADER + "a,tr\u00e9 1,0.cool\nb,tre\u0301\u00a01\u200b,1.cool\n")
    assert [(group["id"], group["samples"]) for group in plan["groups"]] == [("tre_1", ["a", "b"])]


def test_names_stay_text(check, tmp_path):
    plan = check(HEADER + '=SUM(A1),$(id); <b>,0.cool\n"it\'s ""x""",-rf,1.cool\n')
    assert [sample["name"] for sample in plan["samples"]] == ["=SUM(A1)", 'it\'s "x"']
    assert [sample["id"] for sample in plan["samples"]] == ["SUM_A1", "it_s_x"]
    assert plan["contrasts"][0]["id"] == "rf_vs_id_b"
    assert "\t'=SUM(A1)\t" in (tmp_path / "out" / "samples.tsv").read_text()
    assert list(read_sheet(tmp_path / "out" / "samples.tsv")["condition"]) == ["$(id); <b>", "-rf"]


def test_contrasts_on_another_variable(check):
    sheet = "sample,condition,matrix,Cell Type\na,wt,0.cool,B\nb,wt,1.cool,T\nc,ko,2.cool,B\nd,ko,3.cool,T\n"
    plan = check(sheet, contrasts="id;variable;reference;target\n;Cell Type;T;B\nmine;condition;ko;wt\n")
    groups = {group["id"]: group["samples"] for group in plan["groups"]}
    assert [(c["id"], groups[c["reference"]], groups[c["target"]]) for c in plan["contrasts"]] == [
        ("B_vs_T", ["b", "d"], ["a", "c"]),
        ("mine", ["c", "d"], ["a", "b"]),
    ]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("All_Conditions,condition,wt,ko", "is reserved"),
        ("x,condition,wt,ko\nx,condition,ko,wt", "row 3, column id: The id 'x' is used twice"),
        ("x,genotype,wt,ko", "no variable genotype"),
        ("x,condition,wt,wt", "compared with itself"),
    ],
)
def test_bad_contrasts(rows, message, check):
    with pytest.raises(InputError, match=message):
        check(GOOD, contrasts=f"id,variable,reference,target\n{rows}\n")


def design_of(samples, conditions, block="", asked=None, **variables):
    sheet = pd.DataFrame({"sample": samples, "condition": conditions, "matrix": "m"} | variables)
    problems = Problems()
    return make_design(sheet, asked, block, problems), problems.messages


@pytest.mark.parametrize(
    ("batches", "expected", "obstacle"),
    [
        ("xyxy", [1, 2, 1, 2], None),
        ("xxxy", [1, 1, 1, 2], None),
        ("xxxx", [], None),
        ("xxyy", [], "confounded"),
        ("wxyz", [], "confounded"),
        ("xyxz", [], "no replicates"),
        (["x", "y", "x", "NA"], [], "not given in row 3"),
    ],
)
def test_batch_blocks_unless_it_cannot(batches, expected, obstacle):
    layout = list("abcd"), list("wwkk")
    design, problems = design_of(*layout, batch=list(batches))
    assert (list(design.contrasts[0].blocks.values()), problems) == (expected, [])
    assert design_of(*layout, "none", batch=list(batches))[0].contrasts[0].blocks == {}
    insisted = design_of(*layout, "batch", batch=list(batches))[1]
    assert obstacle in design.notes[0] and obstacle in insisted[0] if obstacle else not insisted


def test_a_contrasts_own_block_and_the_test_across_conditions():
    asked = [Comparison("condition", "p", "q", block="donor"), Comparison("condition", "p", "r")]
    design, _ = design_of(
        list("abcdef"), list("ppqqrr"), "", asked, batch=list("xyxyxy"), donor=list("uvvuuv")
    )
    assert [c.blocks for c in design.contrasts] == [
        {"a": 1, "b": 2, "c": 2, "d": 1},
        {"a": 1, "b": 2, "e": 1, "f": 2},
    ]
    assert list(design.blocks.values()) == [1, 2] * 3


NAMES = st.text("aA_2 ./$'é-", min_size=1, max_size=3) | st.sampled_from(["NA", "a_merged", "膏", "x" * 300])


@given(st.dictionaries(NAMES, NAMES, min_size=1, max_size=8))
def test_ids_are_safe_and_unique_whatever_the_names(conditions):
    design, _ = design_of(list(conditions), list(conditions.values()))
    maps = [s.id for s in design.samples] + [g.id for g in design.groups if g.samples != [g.id]]
    for ids in (maps, [g.id for g in design.groups], [c.id for c in design.contrasts]):
        assert len({each.lower() for each in ids}) == len(ids)
        assert all(re.fullmatch(r"\w[\w.-]{0,110}", each, re.ASCII) and each != "NA" for each in ids)
    lowered = [name.lower() for name in conditions]
    for sample in design.samples:
        if re.fullmatch(r"[aA_2]+", sample.name) and lowered.count(sample.name.lower()) == 1:
            assert sample.id == sample.name
