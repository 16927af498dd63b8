from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

from hicdelta.contacts.matrix import thin
from hicdelta.errors import InputError
from hicdelta.io.maps.write import write_map
from hicdelta.io.results import read_table

TILES = list(pairwise(range(0, 161, 20)))
TESTED = """chrom\tstart\tend\tstrength\tcalled
chr1\t1000000\t2000000\t-0.4\ttrue
chr1\t3000000\t4000000\t0.3\ttrue
chr1\t4000000\t5000000\t0.1\tfalse
chr1\t5000000\t6000000\tNA\tNA
"""


def save(path, *chromosomes):
    named = [replace(each, chrom=f"chr{number}") for number, each in enumerate(chromosomes, 1)]
    write_map(path, {each.chrom: each.length for each in named}, [[each] for each in named])
    return path


@pytest.fixture(scope="module")
def maps(draw, tmp_path_factory):
    folder = tmp_path_factory.mktemp("maps")
    split = [(20, 30), (30, 40), *(tile for tile in TILES if tile != (20, 40))]
    others = [draw(60, TILES, resolution=50_000), draw(30, depth=0, resolution=50_000)]
    return [
        save(folder / f"{name}.cool", draw(160, tads, resolution=50_000, seed=seed), *others)
        for seed, (name, tads) in enumerate({"a": TILES, "b": split}.items())
    ]


@pytest.mark.parametrize("method", ["nested", "seqmm", "chen"])
def test_threads_change_nothing(tool, maps, tmp_path, method):
    for threads in (1, 3):
        tool("tads", maps[0], "--method", method, "--threads", threads, "--outdir", tmp_path / str(threads))
    for name in ("a.tads.bed", "a.boundaries.tsv", "a.insulation.bedGraph"):
        assert (tmp_path / "1" / name).read_text() == (tmp_path / "3" / name).read_text() != ""


def test_files_are_in_base_pairs(tool, maps, tmp_path):
    tool("tads", maps[0], "--outdir", tmp_path)
    assert (tmp_path / "a.tads.bed").read_text().splitlines()[
        1
    ] == "chr1\t1000000\t2000000\tchr1:1000000-2000000\t1"
    first = read_table(tmp_path / "a.boundaries.tsv").iloc[0]
    assert first[["start", "position", "end"]].tolist() == [950_000, 1_000_000, 1_050_000]


def test_from_maps_to_subtypes(tool, maps, tmp_path):
    tool("consensus", *maps, "-o", tmp_path / "ab.bed", "--matched", tmp_path)
    tool("consensus", *maps[::-1], "-o", tmp_path / "ba.bed")
    assert (tmp_path / "ab.bed").read_text() == (tmp_path / "ba.bed").read_text()
    (tmp_path / "tested.tsv").write_text(TESTED)
    lists = ("--reference-tads", tmp_path / "a.matched.bed", "--target-tads", tmp_path / "b.matched.bed")
    tool(
        "subtypes", tmp_path / "tested.tsv", *lists, "-o", tmp_path / "tads.tsv", "--bed", tmp_path / "x.bed"
    )
    found = read_table(tmp_path / "tads.tsv")[["subtype", "direction"]].fillna("NA").to_numpy().tolist()
    assert found == [["split", "down"], ["strength-change", "up"], ["NA", "NA"], ["NA", "NA"]]
    assert (tmp_path / "x.bed").read_text().splitlines()[0] == "chr1\t1000000\t2000000\tsplit"


def test_the_consensus_ignores_how_contacts_are_shared_out(tool, draw, tmp_path):
    whole = draw(160, TILES, depth=5)
    for share in (0.2, 0.5):
        part = thin(whole.counts, share, np.random.default_rng(0))
        halves = enumerate((part, whole.counts - part))
        paths = [save(tmp_path / f"{share}_{k}.cool", replace(whole, counts=counts)) for k, counts in halves]
        tool("consensus", *paths, "--resolution", "25kb", "-o", tmp_path / f"{share}.bed")
    assert (tmp_path / "0.2.bed").read_text() == (tmp_path / "0.5.bed").read_text() != ""


def test_coarse_maps_give_empty_lists_and_no_subtypes(tool, maps, tmp_path):
    assert "250 kb or finer" in tool("tads", maps[0], "--resolution", "500kb", "--outdir", tmp_path)
    tool("consensus", *maps, "--resolution", "500kb", "-o", tmp_path / "consensus.bed", "--matched", tmp_path)
    (tmp_path / "tested.tsv").write_text(TESTED)
    for lists in (
        (),
        ("--reference-tads", tmp_path / "a.tads.bed", "--target-tads", tmp_path / "b.matched.bed"),
    ):
        tool("subtypes", tmp_path / "tested.tsv", *lists, "-o", tmp_path / f"{len(lists)}.tsv")
        table = read_table(tmp_path / f"{len(lists)}.tsv")
        pd.testing.assert_frame_equal(table.iloc[:, :5], read_table(tmp_path / "tested.tsv"))
        assert table["subtype"].isna().all()


@pytest.mark.parametrize(
    ("side", "other", "subtype"), [("target", "reference", "loss"), ("reference", "target", "gain")]
)
@pytest.mark.parametrize("text", ["", "chr2\t0\t500000\n"])
def test_no_tads_in_one_list_is_a_change_only_if_measured(tool, tmp_path, side, other, subtype, text):
    (tmp_path / "tested.tsv").write_text(TESTED)
    (tmp_path / "none.bed").write_text(text)
    (tmp_path / "some.bed").write_text("chr1\t1000000\t2000000\nchr1\t3000000\t4000000\n")
    lists = [f"--{side}-tads", tmp_path / "none.bed", f"--{other}-tads", tmp_path / "some.bed"]
    arguments = [tmp_path / "tested.tsv", *lists, "-o"]

    assert "2 of the called TADs have no subtype" in tool("subtypes", *arguments, tmp_path / "tads.tsv")
    table = read_table(tmp_path / "tads.tsv")
    assert table["subtype"].isna().all()
    assert table["reason"].str.contains(f"no TAD of the {side} is").tolist() == [True, True, False, False]
    assert table["direction"][:2].tolist() == ["down", "up"]

    tool("subtypes", *arguments, tmp_path / "matched.tsv", "--matched")
    assert read_table(tmp_path / "matched.tsv")["subtype"][:2].tolist() == [subtype] * 2


def test_an_empty_table_passes_through(tool, tmp_path):
    (tmp_path / "tested.tsv").write_text(TESTED.splitlines()[0])
    tool("subtypes", tmp_path / "tested.tsv", "-o", tmp_path / "tads.tsv", "--bed", tmp_path / "x.bed")
    assert (tmp_path / "tads.tsv").read_text().split()[-2:] == ["subtype", "direction"]


def test_refusals(tool, maps, tmp_path):
    with pytest.raises(InputError, match="from 150 kb"):
        tool("tads", maps[0], "--window", "10", "--outdir", tmp_path)
    (tmp_path / "tested.tsv").write_text(TESTED)
    (tmp_path / "other.bed").write_text("scaffold_1\t0\t500000\n")
    lists = ["--reference-tads", tmp_path / "other.bed", "--target-tads", tmp_path / "other.bed"]
    with pytest.raises(InputError, match="both conditions"):
        tool("subtypes", tmp_path / "tested.tsv", *lists[:2], "-o", tmp_path / "x.tsv")
    (tmp_path / "tested.tsv").write_text(TESTED.replace("1000000", "1 Mb"))
    with pytest.raises(InputError, match="numbers"):
        tool("subtypes", tmp_path / "tested.tsv", *lists, "-o", tmp_path / "x.tsv")
