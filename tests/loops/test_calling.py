import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats

from benchmarks import loop_maps
from benchmarks.loop_maps import TRAPS, in_memory, matches
from hicdelta import api
from hicdelta.contacts.coverage import coverage
from hicdelta.contacts.matrix import coarsen
from hicdelta.io.maps import shortcuts
from hicdelta.loops import sizes
from hicdelta.loops.background import coarser, whole_background
from hicdelta.loops.dots import Dots
from hicdelta.loops.merging import ranked_loops
from hicdelta.loops.windows import RADIUS, windows
from hicdelta.stats.adjust import step_up


@pytest.mark.parametrize("trap", TRAPS)
def test_no_trap_passes_for_a_loop(trap):
    rng = np.random.default_rng(0)
    assert api.loops(in_memory(loop_maps.scene(600, rng, [trap]).draw(20_000, rng))).empty


def test_counts_that_vary_more_than_poisson_counts_make_no_loops():
    rng = np.random.default_rng(0)
    assert api.loops(in_memory(3 * loop_maps.scene(600, rng, []).draw(3000, rng))).empty


def test_planted_loops_are_found_once_each(planted):
    factor = loop_maps.dots(planted.bins, planted.pixels, 5)
    found = api.loops(in_memory(planted.scene.draw(20_000, np.random.default_rng(0), factor)))
    assert found.settings["resolution"] == [10_000, 20_000]
    assert matches(planted.loops, found).mean() >= 0.85  # one lies beside the gap, and others beside stripes
    assert (~matches(found, planted.loops)).mean() <= 0.1
    assert matches(found, planted.loops).sum() == matches(planted.loops, found).sum()


def test_a_loop_of_one_condition_joins_the_set_with_the_chance_of_its_choice():
    rng, pixel = np.random.default_rng(0), np.array([[200, 240]])
    scene = loop_maps.scene(500, rng, [])
    maps = [
        in_memory(scene.draw(5000, rng, loop_maps.dots(500, pixel, 4))),
        in_memory(scene.draw(100_000, rng)),
    ]
    assert api.loops(maps).empty
    found = api.loops(maps, condition=["rare", "common"])
    assert found["found_in"].tolist() == ["rare"] and matches(found, loop_maps.as_bedpe(pixel)).all()
    assert 0 < found["selection"].item() < 0.01


@pytest.mark.parametrize(
    ("depth", "size", "scale", "words"),
    [(50, 10_000, 1, "too shallow"), (5000, 50_000, 1, "too coarse"), (5000, 10_000, 0.3, "normalised")],
)
def test_a_map_that_cannot_show_loops_says_why(depth, size, scale, words, tmp_path):
    rng = np.random.default_rng(0)
    contact_map = in_memory(scale * loop_maps.scene(200, rng, []).draw(depth, rng), size)
    contact_map.holds_counts = scale == 1
    found = api.loops(contact_map)
    assert found.empty and words in found.notes[0]
    found.write(tmp_path / "none.bedpe")
    assert api.loops(contact_map, loops=tmp_path / "none.bedpe").empty


def test_the_tool_writes_the_same_bedpe_with_any_threads(study, tool, tmp_path):
    for threads in (1, 2):
        tool(
            "loops",
            *study.maps[:2],
            "--resolution",
            "10kb",
            "--resolution",
            "50kb",
            "--threads",
            threads,
            "-o",
            tmp_path / f"{threads}.bedpe",
        )
    text = (tmp_path / "1.bedpe").read_text()
    assert text.startswith("#chrom1\tstart1\tend1\tchrom2") and text == (tmp_path / "2.bedpe").read_text()
    assert text.count("\n") > 30


def test_bin_sizes_follow_the_depth_and_the_maps():
    assert sizes.for_loops([[1000]], 0.8) == [1000, 2000, 5000, 10_000, 25_000]
    assert sizes.for_loops([[1000]], 0.07) == [10_000, 25_000]
    assert sizes.for_loops([[5000], [2000]], 10) == [10_000, 20_000]
    assert sizes.for_libraries([[1000]], [0.02] * 100) == sizes.for_libraries([[1000]], [0.02] * 4) == 10_000
    assert sizes.families([2000, 5000, 10_000, 25_000]) == [[2000, 10_000], [5000, 25_000]]


@given(st.integers(1, 70), st.integers(1, 4), st.integers(0, 1000))
def test_windows_are_cut_from_the_coarsened_map(n, factor, seed):
    rng = np.random.default_rng(seed)
    counts = sparse.csr_array(np.triu(rng.poisson(1, (n, n))))
    dense = np.pad(coarsen(counts, factor).toarray(), RADIUS)
    places = rng.integers(len(dense) - 2 * RADIUS, size=(3, 2))
    expected = [dense[row : row + 2 * RADIUS + 1, column : column + 2 * RADIUS + 1] for row, column in places]
    np.testing.assert_array_equal(windows(counts, places, factor), expected)


def test_the_background_recovers_biases_and_decay():
    bias, bins = np.random.default_rng(0).lognormal(0, 0.3, 200) * (np.arange(200) % 50 > 3), np.arange(200)
    rates = np.triu(1e4 * np.outer(bias, bias) / (abs(bins - bins[:, None]) + 1))
    counts, place = sparse.csr_array(rates), np.array([[55, 95]])
    np.testing.assert_allclose(
        whole_background([coverage(counts, 10_000)]).windows(place), windows(counts, place), 0.02
    )
    rough, exact = coarser(coverage(counts, 10_000), 2), coverage(coarsen(counts, 2), 20_000)
    np.testing.assert_allclose(rough.by_distance[:40], exact.by_distance[:40], 0.06)
    assert pd.Series(rough.total).corr(pd.Series(exact.total)) > 0.99


def test_the_step_up_is_benjamini_and_hochbergs():
    pvalues = np.random.default_rng(0).random(50) ** 3
    np.testing.assert_allclose(step_up(50 * pvalues), stats.false_discovery_control(pvalues))


def test_loops_that_share_an_anchor_do_not_hide_each_other():
    rng, firsts = np.random.default_rng(0), np.arange(40, 500, 60)
    strong, weak = np.column_stack([firsts, firsts + 30]), np.column_stack([firsts, firsts + 37])
    factor = loop_maps.dots(600, strong, 12) * loop_maps.dots(600, weak, 2.5)
    found = api.loops(in_memory(loop_maps.scene(600, rng, []).draw(10_000, rng, factor)))
    assert matches(loop_maps.as_bedpe(np.vstack([strong, weak])), found).all() and len(found) == 16


@pytest.mark.parametrize(
    ("block", "gap"), [(slice(197, 233), slice(200, 230)), (slice(198, 207), slice(200, 205))]
)
def test_a_corner_whose_sides_lie_in_a_gap_is_no_loop(block, gap):
    rng, factor = np.random.default_rng(0), np.ones((400, 400))
    factor[block, block] = 3
    factor[gap] = factor[:, gap] = 0
    assert api.loops(in_memory(loop_maps.scene(400, rng, []).draw(20_000, rng, factor))).empty


def test_a_block_that_only_coarse_bins_take_for_a_dot_is_no_loop():
    def level(place, edge_pvalue):
        peaks = pd.DataFrame(
            {"row": [place], "column": 2 * place, "pvalue": 1e-20, "edge_pvalue": edge_pvalue}
        )
        return Dots(peaks, np.full(300, 1000))

    def is_called(*edge_pvalues):
        levels = {("1", 5000 << k): level(40 >> k, each) for k, each in enumerate(edge_pvalues)}
        return ranked_loops(levels)["padj"].item() <= 0.1

    assert not is_called(1, 1e-9) and is_called(0.04, 1e-9)
    assert is_called(1, 0.04, 1e-9)  # a wide dot is flat in the finest bins


def test_deep_micro_c_shows_loops_of_a_few_kb_also_after_prepare_and_in_the_plan(tmp_path):
    rng, rows = np.random.default_rng(6), np.arange(100, 900, 100)
    pixels = np.column_stack([rows, rows + 14])  # 2.8 kb, which 1 kb bins cannot show
    counts = loop_maps.scene(1000, rng, []).draw(1500, rng, loop_maps.dots(1000, pixels, 5))
    counts.resize((300_000, 300_000))  # more bins than other steps take
    path = loop_maps.write_cool(tmp_path / "deep.cool", counts, size=200)
    api.prepare(path).write(tmp_path / "deep.mcool")
    found = api.loops(tmp_path / "deep.mcool")
    assert len(found) == len(pixels) and matches(loop_maps.as_bedpe(pixels, size=200), found, 400).all()
    (tmp_path / "samples.csv").write_text("sample,condition,matrix\ndeep,a,deep.cool\n")
    assert api.check(tmp_path / "samples.csv").plan.resolutions.loops <= 400


@pytest.mark.parametrize("max_distance", ["3Mb", "5Mb"])  # within the stored band, and beyond it
def test_a_stored_band_gives_the_same_loops(planted, max_distance, tmp_path, monkeypatch):
    factor = loop_maps.dots(planted.bins, planted.pixels, 5)
    source = in_memory(planted.scene.draw(20_000, np.random.default_rng(0), factor))
    monkeypatch.setattr(shortcuts, "FEWEST_PIXELS", 1)
    api.prepare(source, resolution="10kb").write(tmp_path / "a.mcool")
    whole = api.loops(source, resolution=[10_000, 20_000], max_distance=max_distance)
    assert len(whole) > 10
    assert whole.equals(
        api.loops(tmp_path / "a.mcool", resolution=[10_000, 20_000], max_distance=max_distance)
    )
