import numpy as np
import pandas as pd
import pytest

from hicdelta.errors import InputError
from hicdelta.io.results import read_table


@pytest.fixture(scope="module")
def study(tool, tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    (folder / "sizes").write_text("chr2\t15000000\nchr10\t20000000\nchrX\t12000000\n")
    tool(
        "simulate",
        "--outdir",
        folder,
        "--chromsizes",
        folder / "sizes",
        "--resolution",
        "50kb",
        "--switched",
        0,
    )
    return folder


def sides(study):
    pairs = (("--reference", "control"), ("--target", "treated"))
    return [word for flag, name in pairs for k in (1, 2) for word in (flag, study / f"{name}_{k}.cool")]


@pytest.mark.parametrize("method", ["counts", "diffdomain"])
def test_shards_and_threads_change_no_byte(tool, study, tmp_path, method):
    tads = tmp_path / "tads.bed"
    tads.write_text((study / "tads.bed").read_text() + "chr7\t0\t900000\n")
    common = [*sides(study), "--tads", tads, "--method", method]
    tool("difftad", *common, "--threads", 2, "-o", tmp_path / "whole.tsv")
    for shard in (1, 2):
        tool("difftad", *common, "--shard", f"{shard}/2", "--partial", "-o", tmp_path / f"{shard}.tsv")
    tool(
        "adjust",
        tmp_path / "2.tsv",
        tmp_path / "1.tsv",
        "--chromsizes",
        study / "sizes",
        "-o",
        tmp_path / "j.tsv",
    )
    assert (tmp_path / "j.tsv").read_text() == (tmp_path / "whole.tsv").read_text()
    table = read_table(tmp_path / "j.tsv")
    assert table["chrom"].unique().tolist() == ["chr2", "chr10", "chrX", "chr7"]
    assert table["reason"].iloc[-1] == "chromosome not analysed"


@pytest.mark.parametrize("method", ["counts", "diffdomain"])
def test_a_lost_tad_has_a_negative_strength_and_difference(tool, study, tmp_path, method):
    tool("difftad", *sides(study), "--tads", study / "tads.bed", "--method", method, "-o", tmp_path / "t.tsv")
    table = read_table(tmp_path / "t.tsv").merge(read_table(study / "truth.tsv"))
    assert (table.loc[table["change"] == "loss", "strength"] < -0.3).all()
    split = table[table["change"] == "split"].iloc[0]
    region = f"{split['chrom']}:{split['start']}-{split['end']}"
    tool("difference", region, *sides(study), "--method", method, "-o", tmp_path / "d.tsv")
    square = read_table(tmp_path / "d.tsv").iloc[:, 3:].to_numpy()
    middle = round(split["bins"] / 2)
    assert np.nanmean(square[middle - 3 : middle - 1, middle : middle + 2]) < -0.5


@pytest.mark.parametrize("method", ["counts", "diffdomain"])
@pytest.mark.parametrize("text", ["", "chr2\t0\t30000\n"])
def test_with_nothing_to_test_the_table_keeps_its_columns(tool, study, tmp_path, method, text):
    (tmp_path / "t.bed").write_text(text)
    common = [*sides(study), "--tads", tmp_path / "t.bed", "--method", method]
    tool("difftad", *common, "--partial", "-o", tmp_path / "part.tsv")
    tool("adjust", tmp_path / "part.tsv", "-o", tmp_path / "t.tsv")
    table = read_table(tmp_path / "t.tsv", ["chrom", "start", "end", "effect", "pvalue", "padj", "called"])
    assert table["reason"].count() == len(table) == text.count("\n")


def test_replicates_cluster_together(tool, study, tmp_path):
    tool("distances", *sorted(study.glob("*.cool")), "--tads", study / "tads.bed", "-o", tmp_path / "d.tsv")
    table = read_table(tmp_path / "d.tsv")
    same = table["sample1"].str[:7] == table["sample2"].str[:7]
    planted = (pd.read_csv(study / "truth.tsv", sep="\t")["change"] != "none").mean()
    assert (table.loc[same, "joined_at"] == 0).all()
    assert table.loc[~same, "share"].tolist() == pytest.approx([planted] * 4, abs=0.03)


def test_adjust_takes_each_shard_of_one_test_once(tool, study, tmp_path):
    """Only the second shard has TADs."""
    lines = [line for line in (study / "tads.bed").read_text().splitlines(True) if line.startswith("chr2")]
    (tmp_path / "t.bed").write_text("".join(lines))
    (tmp_path / "other.bed").write_text("".join(lines[1:]))

    def write(name, *options, tads="t.bed"):
        tool("difftad", *sides(study), "--tads", tmp_path / tads, *options, "-o", tmp_path / name)
        return tmp_path / name

    first, second, third = (write(f"{k}.tsv", "--shard", f"{k}/3", "--partial") for k in (1, 2, 3))
    unsharded = write("whole.tsv")
    tool("adjust", third, first, second, "-o", tmp_path / "joined.tsv")
    assert (tmp_path / "joined.tsv").read_text() == unsharded.read_text()

    of_other_tads = write("4.tsv", "--shard", "3/3", "--partial", tads="other.bed")
    for parts, message in (
        ([first, third], "No part is given for shard 2/3"),
        ([second], "No part is given for shard 1/3, 3/3"),
        ([first, second, third, first], "both shard 1/3"),
        ([first, second, of_other_tads], "different tests"),
        ([first, write("5.tsv", "--shard", "2/2", "--partial")], "different tests"),
        ([unsharded], "not one shard's part"),
    ):
        with pytest.raises(InputError, match=message):
            tool("adjust", *parts, "-o", tmp_path / "t.tsv")


def test_no_map_is_silently_left_out(tool, study, tmp_path):
    more = [word for k in (1, 2) for word in ("--map", study / f"control_{k}.cool", "--condition", k)]
    with pytest.raises(InputError, match="do not go with"):
        tool("difftad", *sides(study), *more, "--tads", study / "tads.bed", "-o", tmp_path / "t.tsv")


def test_a_shard_cannot_be_adjusted_alone(tool, study, tmp_path):
    with pytest.raises(InputError, match="--partial"):
        tool(
            "difftad", *sides(study), "--tads", study / "tads.bed", "--shard", "1/2", "-o", tmp_path / "t.tsv"
        )


@pytest.mark.parametrize(
    ("reference", "target", "least", "most"),
    [
        (["untreated_1", "untreated_4"], ["untreated_2", "untreated_5"], 0, 0),
        (["untreated_1", "untreated_2"], ["untreated_4", "untreated_5"], 0, 0.05),
        ([f"untreated_{k}" for k in (1, 2, 4, 5)], ["recovery_20min", "recovery_40min"], 0.4, 1),
    ],
)
def test_real_libraries(data, tool, tmp_path, reference, target, least, most):
    flagged = [("--reference", name) for name in reference] + [("--target", name) for name in target]
    maps = [word for flag, name in flagged for word in (flag, data / "hct116" / f"{name}.cool")]
    tool("consensus", *maps[1::2], "-o", tmp_path / "t.bed")
    tool("difftad", *maps, "--tads", tmp_path / "t.bed", "-o", tmp_path / "t.tsv")
    assert least <= read_table(tmp_path / "t.tsv")["called"].mean() <= most
