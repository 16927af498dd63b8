from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hicdelta.domains.agreement import shared_share
from hicdelta.domains.boundaries import boundary_profile
from hicdelta.domains.callers import TadSettings, call_domains
from hicdelta.domains.insulation import insulation
from hicdelta.domains.near import near_diagonal
from hicdelta.io.maps import open_map

EDGES = [0, 14, 34, 46, 71, 89, 100, 122, 138, 163, 180, 200]
TILES = list(pairwise(EDGES))


def called(contacts, method="nested"):
    tads = call_domains(contacts, TadSettings(method)).tads
    return {
        (t.start // contacts.resolution, t.end // contacts.resolution): t.level for t in tads.itertuples()
    }


@pytest.mark.parametrize("resolution", [5_000, 10_000, 50_000, 100_000])
@pytest.mark.parametrize("depth", [30, 3000])
def test_planted_tads_are_found_exactly(draw, resolution, depth):
    assert called(draw(200, TILES, depth, resolution)) == dict.fromkeys(TILES, 1)


@pytest.mark.parametrize("resolution", [25_000, 250_000])
def test_tads_of_a_few_bins(draw, resolution):
    tiles = list(pairwise(np.cumsum([0, *[4, 6, 5, 7, 4] * 6]).tolist()))
    assert set(called(draw(tiles[-1][1], tiles, resolution=resolution))) == set(tiles)


def test_a_parent_holds_its_children(draw):
    found = called(draw(200, [*TILES, (34, 89)]))
    assert found == dict.fromkeys([*TILES, (34, 89)], 1) | dict.fromkeys([(34, 46), (46, 71), (71, 89)], 2)


def test_gaps_and_stretches_without_a_tad_are_unassigned(draw):
    tads = [tile for tile in TILES if tile not in [(46, 71), (122, 138)]]
    assert set(called(draw(200, tads, empty=[20, *range(122, 138)]))) == set(tads)


@pytest.mark.parametrize("depth", [1, 30, 30_000])
def test_a_map_without_tads_has_none(draw, depth):
    assert called(draw(600, depth=depth)) == {}


@pytest.mark.parametrize("unit", [1e-7, 1e4])
def test_a_normalised_map_needs_no_counts(draw, unit):
    def normalised(raw):
        values = raw.counts * raw.weights[:, None] * raw.weights * unit
        return replace(raw, counts=values.tocsr(), weights=np.ones(raw.n_bins))

    assert set(called(normalised(draw(200, TILES)))) == set(TILES)
    assert called(normalised(draw(400, depth=10))) == {}


def test_z_is_standard_where_there_is_only_noise(draw):
    profile = boundary_profile(near_diagonal(draw(1500, depth=100)))
    assert profile.z[50:-50].std() == pytest.approx(1, abs=0.15)
    assert profile.noise == pytest.approx(1, abs=0.1)


def test_strength_follows_the_boundary_and_not_the_depth(draw):
    squares = [(0, 30), (30, 60), (60, 75, 1.5), (75, 90, 1.5), (60, 90), (90, 120)]
    shallow, deep = (
        call_domains(draw(120, squares, depth), TadSettings()).boundaries.set_index("position")
        for depth in (500, 50_000)
    )
    strong, weak = 30 * 25_000, 75 * 25_000
    assert deep.loc[strong, "strength"] > 1.5 * deep.loc[weak, "strength"]
    assert deep.loc[[strong, weak], "level"].tolist() == [1, 2]
    np.testing.assert_allclose(shallow["strength"], deep["strength"], atol=0.04)


def test_insulation_is_the_mean_of_the_square_over_each_bin(draw):
    contacts, window = draw(80, TILES[:3], empty=[30]), 6
    square = contacts.balanced_window()
    square[abs(np.subtract.outer(range(80), range(80))) < 2] = np.nan
    inner = [at for at in range(window, 80 - window) if at != 30]
    means = np.log2([np.nanmean(square[at - window + 1 : at + 1, at : at + window]) for at in inner])
    score = insulation(near_diagonal(contacts), window)
    np.testing.assert_allclose(score[inner] - score[inner[0]], means - means[0], atol=1e-5)
    assert np.isnan(score[[0, 30]]).all()
    assert np.nanmedian(score) == pytest.approx(0, abs=1e-4)


@pytest.mark.filterwarnings("error")
@given(
    st.integers(1, 70),
    st.lists(st.tuples(st.integers(0, 60), st.integers(2, 30)), max_size=6),
    st.sampled_from([0.001, 1, 1000]),
    st.sets(st.integers(0, 69), max_size=20),
    st.sampled_from(["nested", "seqmm", "chen"]),
)
def test_any_map_gives_nested_spans_inside_it(draw, n, squares, depth, empty, method):
    squares = [(first, first + size) for first, size in squares]
    spans = called(draw(n, squares, depth, 100_000, empty=[at for at in empty if at < n]), method)
    assert all(0 <= first <= stop - 3 <= n - 3 for first, stop in spans)
    assert not any(a < c < b < d for (a, b), (c, d) in combinations(sorted(spans), 2))


def test_real_replicates_share_their_boundaries(data):
    maps = [
        open_map(data / f"gm12878/{name}.cool").read("chr22", 50_000) for name in ("primary", "replicate")
    ]
    first, second = (call_domains(each, TadSettings()).boundaries["position"].to_numpy() for each in maps)
    assert 40 < len(first) < 100
    assert shared_share(first, second, slack=50_000) > 0.9
