import importlib

import numpy as np
import pytest

from benchmarks.simulated_cells import simulated_cells, write_study
from hicdelta import api
from hicdelta.cells import embedding
from hicdelta.io.results import read_table


@pytest.fixture(scope="module")
def two_types(tmp_path_factory):
    table, counts, truth = simulated_cells(600, 50_000, 30, 6000, np.random.default_rng(0))
    counts[5] = counts[5] * 0
    table["donor"] = np.resize(["d1", "d2"], len(table))
    table.loc[0, "cell_type"] = "target"
    return write_study(tmp_path_factory.mktemp("embedding"), 50_000, table, counts, truth)[:2]


def test_types_part_donors_mix_and_a_wrong_label_shows(tool, two_types, tmp_path):
    tool("embed", two_types[0], "--cells", two_types[1], "-o", tmp_path / "embedding.tsv")
    table = read_table(tmp_path / "embedding.tsv").set_index("cell")
    assert table["same_type"].mean() > 0.9
    assert table["same_type"].idxmin() == "cell1"
    assert table["same_donor"].mean() == pytest.approx(table["same_donor_by_chance"].mean(), abs=0.1)
    assert table["reason"].dropna().to_dict() == {"cell6": "no contact between nearby bins"}


def test_projected_cells_join_their_type(two_types, monkeypatch):
    monkeypatch.setattr(importlib.import_module("hicdelta.api.steps.embed"), "FITTED_CELLS", 25)
    found = api.embed(*two_types)
    assert found["same_type"].mean() > 0.9
    assert len(found.draw().axes) == 2


def test_too_few_cells_are_na_with_a_reason(two_types):
    found = api.embed(two_types[0], read_table(two_types[1])[:4])
    assert found["x"].isna().all()
    assert set(found["reason"]) == {"under 11 cells have contacts"}


def test_noisy_cells_get_no_component_of_their_own():
    rng = np.random.default_rng(0)
    side = np.resize([-1.0, 1.0], 100)
    noise = rng.normal(size=(100, 5000)) * np.where(np.arange(100) < 3, 10, 1)[:, None]
    features = noise + np.outer(side, rng.normal(0, 0.4, 5000))
    scores, _ = embedding.principal_axes(features @ features.T)
    assert abs(np.corrcoef(scores[:, 0], side)[0, 1]) > 0.95
    assert abs(np.corrcoef(np.linalg.svd(features, full_matrices=False)[0][:, 0], side)[0, 1]) < 0.5
