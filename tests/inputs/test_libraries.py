"""One library in several files, one library given twice, and libraries that cover only a region."""

import json

import cooler
import numpy as np
import pandas as pd
import pytest

from hicdelta import api
from hicdelta.api.inputs import open_inputs
from hicdelta.errors import InputError
from hicdelta.io.maps import open_map, require_distinct
from hicdelta.io.maps.shared import choose_chromosomes
from tests.inputs import writers
from tests.inputs.writers import FORMATS, Truth, random_map

SIZES = {"chr1": 3_000_000, "chr2": 2_000_000}
TRUTH = random_map(SIZES, depth=10)
TAD = pd.DataFrame({"chrom": ["chr1"], "start": 500_000, "end": 900_000})


def dumps(truth, folder):
    for chrom, length in truth.chromsizes.items():
        writers.three_columns(
            Truth({chrom: length}, truth.size, truth.cis(chrom)), folder / f"wt_{chrom}.txt"
        )
    return sorted(folder.glob("wt_*.txt"))


def test_a_file_for_each_chromosome_is_one_map(tmp_path):
    prepared = api.prepare(dumps(TRUTH, tmp_path), resolution="10kb")
    prepared.write(tmp_path / "wt.cool")
    for chrom in SIZES:
        assert np.array_equal(
            open_map(tmp_path / "wt.cool").counts(chrom, 10_000).toarray(), TRUTH.cis(chrom)
        )
    assert prepared.draw().axes[0].get_xlabel() == "chr1 (Mb)"


def test_rows_of_one_sample_are_one_replicate(tool, tmp_path):
    lanes = [random_map(SIZES, seed=seed, depth=10) for seed in (1, 2)]
    writers.pairs(lanes[0], tmp_path / "a.pairs")
    writers.cool(lanes[1], tmp_path / "b.cool")
    dumps(TRUTH, tmp_path)
    rows = ["ko,ko,a.pairs,L1", "wt,wt,wt_chr1.txt,L3", "ko,ko,b.cool,L2", "wt,wt,wt_chr2.txt,L3"]
    (tmp_path / "s.csv").write_text("\n".join(["sample,condition,matrix,lane", *rows]))
    tool("check", tmp_path / "s.csv", "--outdir", tmp_path / "out")
    plan = json.loads((tmp_path / "out" / "plan.json").read_text())
    assert [
        (s["id"], s["row"], s["further_rows"], s["variables"], s["contacts"]) for s in plan["samples"]
    ] == [
        ("ko", 2, [4], {"lane": "L1 + L2"}, lanes[0].upper.sum() + lanes[1].upper.sum()),
        ("wt", 3, [5], {"lane": "L3"}, TRUTH.cis("chr1").sum() + TRUTH.cis("chr2").sum()),
    ]
    assert plan["chromsizes"] == SIZES
    assert "Rows 2, 4 are summed into one sample, ko." in plan["notes"]


@pytest.mark.parametrize("name", ["hic", "pairs", "bg2"])
def test_a_copy_in_another_format_is_no_replicate(name, tool, tmp_path):
    paths = writers.cool(TRUTH, tmp_path / "a.cool"), FORMATS[name](TRUTH, tmp_path / "b.any")
    one, copy = map(open_map, paths)
    for use in (
        lambda: api.prepare([one, copy]),
        lambda: api.score([one, copy]),
        lambda: api.diffboundary(reference=one, target=copy),
    ):
        with pytest.raises(InputError, match=r"is the same map as .*a.cool"):
            use()
    (tmp_path / "s.csv").write_text(f"sample,condition,matrix\na,wt,a.cool\nb,ko,{paths[1].name}\n")
    with pytest.raises(InputError, match=r"same map as a\.cool in row 2"):
        tool("check", tmp_path / "s.csv", "--outdir", tmp_path / "out")


def test_a_changed_copy_is_no_replicate_but_may_be_compared(tmp_path):
    changed = Truth(SIZES, 10_000, TRUTH.upper.copy())
    changed.upper[50:90, 50:90] //= 2
    changed.upper[400:403, 400:403] //= 2
    one, copy, other = (
        open_map(writers.cool(truth, tmp_path / f"{k}.cool"))
        for k, truth in enumerate([TRUTH, changed, random_map(SIZES, seed=5, depth=10)])
    )
    require_distinct([one, other, copy], ["wt", "wt", "ko"])
    with pytest.raises(InputError, match="is the same map"):
        require_distinct([one, other, copy], ["wt", "ko", "wt"])
    with pytest.raises(InputError, match="is given twice"):
        api.difftad(reference=[one.path, one.path], target=other, tads=TAD)


def test_real_copies_are_found_and_real_replicates_pass(data):
    for pair in (("formats/liver.hic", "formats/liver.mcool"), ("fly/wt.hic", "fly/wt.mcool")):
        with pytest.raises(InputError, match="is the same map"):
            require_distinct([open_map(data / name) for name in pair])
    for folder in ("hct116", "pig", "gm12878", "epha4_capture"):
        require_distinct([open_map(path) for path in (data / folder).glob("*.cool")])


def test_a_chromosome_of_one_sex_is_found_without_its_name(tmp_path):
    sizes = {f"NC_00002{k}.1": 400_000 for k in range(4)}
    female = random_map(sizes, seed=1)
    female.upper[:, 120:] = 0
    maps = [
        open_map(writers.cool(each, tmp_path / f"{k}")) for k, each in enumerate([random_map(sizes), female])
    ]
    assert list(choose_chromosomes(maps)[0]) == list(sizes)[:3]


@pytest.mark.parametrize(("off_target", "captured"), [(0, "chr1"), (30_000, "chr1"), (30_000, "chr2")])
def test_a_capture_map_gets_the_bins_of_its_region(off_target, captured, tmp_path):
    rng = np.random.default_rng(0)
    bins = cooler.binnify(pd.Series({"chr1": 150_000_000, "chr2": 100_000_000}), 10_000)
    first = 7000 if captured == "chr1" else 22_000
    region = random_map({"chr1": 1_000_000}, depth=200).pixels() + np.array([first, first, 0])
    rows = rng.integers(0, len(bins) - 50, off_target)
    stray = pd.DataFrame({"bin1_id": rows, "bin2_id": rows + rng.integers(0, 50, off_target), "count": 1})
    pixels = pd.concat([region, stray]).groupby(["bin1_id", "bin2_id"], as_index=False).sum()
    cooler.create_cooler(str(tmp_path / "capture.cool"), bins, pixels)
    inputs = open_inputs([tmp_path / "capture.cool"])
    assert (inputs.tad_resolution(), inputs.structure_resolution()) == (10_000, 10_000)
    model = api.reconstruct(tmp_path / "capture.cool", method="mds", resamples=0).coordinates
    assert (set(model["chrom"]), model["start"].min(), model["end"].max()) == ({captured}, 70e6, 71e6)


def test_genes_decide_where_they_run_against_gc(tmp_path):
    is_a = np.arange(200) // 25 % 2 == 0
    truth = random_map({"A01": 2_000_000}, depth=300)
    truth.upper *= 1 + (is_a[:, None] == is_a)
    starts = np.flatnonzero(is_a) * 10_000
    genes = pd.DataFrame({"chrom": "A01", "start": starts, "end": starts + 2000})
    source = writers.cool(truth, tmp_path / "plant.cool")
    for in_a, in_b, deciding in (("ATATG", "ATGCG", "genes"), ("ATGCG", "ATATG", "fasta")):
        (tmp_path / "fa").write_text(">A01\n" + "".join((in_a if a else in_b) * 2000 for a in is_a))
        found = api.compartments(source, fasta=tmp_path / "fa", genes=genes)
        assert ((found["compartment"] == "A") == is_a).mean() > 0.95
        assert (found.settings["oriented_by"], len(found.notes)) == (deciding, deciding == "genes")
