import numpy as np
import pandas as pd
import pytest

from benchmarks import loop_maps
from benchmarks.loop_maps import in_memory
from hicdelta import api
from hicdelta.errors import InputError


def test_a_pileup_shows_loops_that_are_too_faint_to_be_found():
    rng = np.random.default_rng(0)
    scene = loop_maps.scene(1500, rng, ["masked bins"])
    pixels = loop_maps.places(scene, 400, rng)
    maps = {
        "none": in_memory(scene.draw(90, rng)),
        "loops": in_memory(scene.draw(90, rng, loop_maps.dots(1500, pixels, 3))),
    }
    assert api.loops(maps["loops"]).empty
    piled = api.aggregate(maps, features=loop_maps.as_bedpe(pixels))
    bell = 1 + 2 * np.mean(np.exp(-np.array([0, 1, 1, 1, 1, 2, 2, 2, 2]) / 2))
    assert (abs(piled["score"] - np.log2([1, bell])) < 3 * piled["standard_error"]).all()
    centre = piled.pileup.query("condition == 'loops' and offset1 == 0 and offset2 == 0")
    assert centre["log2_change"].item() > 0.8
    assert len(piled.draw().axes) == 4


def test_sites_are_paired_or_piled_on_the_diagonal(planted, tool, tmp_path):
    path = loop_maps.write_cool(tmp_path / "map.cool", planted.scene.draw(2000, np.random.default_rng(0)))
    ends = np.array(planted.scene.tads)[1:, 0]
    pd.DataFrame({"chrom": "chr1", "start": ends * 10_000, "end": ends * 10_000 + 1}).to_csv(
        tmp_path / "sites.bed", sep="\t", header=False, index=False
    )
    tool("aggregate", path, "--features", tmp_path / "sites.bed", "--diagonal", "--outdir", tmp_path)
    assert api.read_table(tmp_path / "strength.tsv")["enrichment"].item() > 1.5
    paired = api.aggregate(path, features=tmp_path / "sites.bed", max_distance="1Mb")
    gaps = ends - ends[:, None]
    assert 0.8 <= paired["features"].item() / ((gaps >= 5) & (gaps <= 100)).sum() <= 1


def test_anchors_name_promoters_count_peaks_and_orient_ctcf(tool, tmp_path):
    files = {
        "loops.bedpe": loop_maps.as_bedpe(
            np.array([[10, 20], [20, 30], [10, 40], [10, 50], [50, 60]])
        ).to_csv(sep="\t", index=False),
        "genes.bed": "1\t100500\t200500\tForward\t0\t+\n"
        "1\t100600\t200600\tBackward\t0\t-\n1\t95000\t96000\tBeside\t0\t+\n",
        "ctcf.bed": "chr1\t105000\t105019\t+\nchr1\t205000\t205019\t-\n"
        "chr1\t305000\t305019\t+\nchr1\t405000\t405019\t+\n",
        "peaks.bed": "chr1\t200000\t200100\nchr1\t201000\t201100\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    loops, genes, ctcf, peaks = (tmp_path / name for name in files)
    tool(
        "anchors",
        loops,
        "--genes",
        genes,
        "--ctcf",
        ctcf,
        "--peaks",
        f"rad21={peaks}",
        "-o",
        tmp_path / "out.tsv",
    )
    table = api.read_table(tmp_path / "out.tsv")
    assert table.loc[0, ["genes1", "genes2"]].tolist() == ["Beside,Forward", "Backward"]
    assert table["orientation"].tolist() == ["convergent", "divergent", "tandem", "one site", "none"]
    assert table["rad21.2"].tolist() == [2, 0, 0, 0, 0]
    with pytest.raises(InputError, match="no strands"):
        api.anchors(loops, ctcf=peaks)


@pytest.mark.parametrize(("strands", "is_told"), [("+-", False), ("-+", True)])
def test_a_motif_of_the_other_strand_is_pointed_out(strands, is_told):
    pixels = np.arange(10, 170, 10).reshape(-1, 2)
    starts = pixels.ravel() * 10_000
    sites = pd.DataFrame({"chrom": "chr1", "start": starts, "end": starts + 19, "strand": list(strands * 8)})
    notes = api.anchors(loop_maps.as_bedpe(pixels), ctcf=sites).notes
    assert any("other strand" in note for note in notes) == is_told
