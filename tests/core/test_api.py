import pickle
import sys

import cooler
import numpy as np
import pandas as pd
import pytest

from hicdelta import api
from hicdelta.io.settings import parse_settings
from hicdelta.parallel import parallel_map


@pytest.fixture(scope="module")
def folder(tool, tmp_path_factory):
    folder = tmp_path_factory.mktemp("maps")
    tool("simulate", "--outdir", folder, "--chromosomes", "chr3", "--resolution", "500kb")
    return folder


@pytest.fixture(scope="module")
def two_chromosomes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("maps")
    api.simulate(chromosomes=["chr2", "chr3"], resolution="100kb").write(folder)
    return folder


def test_keywords_turn_flags_on_and_off(folder):
    def coordinates(**flags):
        return api.reconstruct([folder / "control_1.cool"], method="mds", resamples=0, **flags)[0]

    assert coordinates(weighted=False, markov=True).equals(coordinates())
    assert not coordinates(weighted=True).equals(coordinates())
    with pytest.raises(api.InputError, match="--no-markov do not apply"):
        coordinates(markov=False)


def test_any_iterable_stands_for_a_list(folder):
    assert len(api.scc(folder.glob("*.cool"), condition=np.array(list("aabb")))) == 6


def test_a_bad_value_is_an_input_error(folder):
    with pytest.raises(api.InputError, match="'fine' is not a length"):
        api.tads(folder / "control_1.cool", resolution="fine")


def test_a_list_of_chromosomes_gives_them_all(two_chromosomes):
    found = api.tads(two_chromosomes / "control_1.cool", chromosomes=["chr2", "chr3"])
    assert set(found["chrom"]) == {"chr2", "chr3"}


def test_a_path_a_cooler_and_an_opened_map_give_the_same(two_chromosomes):
    path = two_chromosomes / "control_1.cool"
    first, *others = (
        api.tads(each) for each in (path, str(path), cooler.Cooler(str(path)), api.open_map(path))
    )
    assert len(first) and all(first.equals(other) for other in others)


def test_a_list_of_replicates_is_their_sum(two_chromosomes):
    paths = sorted(two_chromosomes.glob("control_*.cool"))
    apart = sum(cooler.Cooler(str(path)).matrix(balance=False).fetch("chr3") for path in paths)
    for given in (paths, dict(zip("ab", paths, strict=True))):
        assert (api.open_map(given).read("chr3", "100kb").counts.toarray() == np.triu(apart)).all()


def test_written_tables_read_back_whole(two_chromosomes, tmp_path):
    found = api.tads(two_chromosomes / "control_1.cool")
    found.write(tmp_path)
    assert api.read_table(str(tmp_path / "control_1.tads.bed")).equals(found.assign(level=found.level))
    found.write(tmp_path)  # a notebook's cell is run again


def test_a_test_keeps_a_frames_names_and_takes_named_maps(two_chromosomes):
    tads = pd.DataFrame({"chrom": "chr3", "start": [0, 2e6], "end": [2e6, 4e6], "name": ["HoxA", None]})
    control, treated = (sorted(two_chromosomes.glob(f"{name}_*.cool")) for name in ("control", "treated"))
    tested = api.difftad(dict(zip("ab", control, strict=True)), treated, tads)
    assert tested["name"][0] == "HoxA" and pd.isna(tested["name"][1])
    assert tested.equals(api.difftad(control, treated, tads))


def test_a_result_survives_pickling_with_its_parts(two_chromosomes):
    found = api.tads(two_chromosomes / "control_1.cool")
    again = pickle.loads(pickle.dumps(found))
    assert again.equals(found) and again.boundaries.equals(found.boundaries)
    assert again.settings == found.settings == {"method": "nested", "resolution": 100_000, "window": 500_000}


def test_a_tool_records_the_settings_that_it_settled(tool, two_chromosomes, tmp_path, monkeypatch):
    monkeypatch.setenv("HICDELTA_SETTINGS", str(tmp_path / "settings.jsonl"))
    tool("tads", two_chromosomes / "control_1.cool", "--window", "420kb", "--outdir", tmp_path)
    recorded = parse_settings((tmp_path / "settings.jsonl").read_text())
    assert recorded == {"tads": [{"method": "nested", "resolution": 100_000, "window": 400_000}]}


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_shows_only_on_a_terminal(is_terminal, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    monkeypatch.setenv("TERM", "xterm")
    assert parallel_map(abs, [-1, -2, -3], 1) == [1, 2, 3]
    assert ("2/3" in capsys.readouterr().err) == is_terminal
