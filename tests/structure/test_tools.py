import gemmi
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import pdist

from hicdelta import api
from hicdelta.errors import InputError
from hicdelta.io.imaging import read_traces
from hicdelta.io.models import read_points
from hicdelta.io.results import read_table, write_table
from hicdelta.structure import simulate
from hicdelta.structure.geometry import distance_correlation
from hicdelta.structure.imaging import median_distances

XYZ = ["x", "y", "z"]
TRUTH = simulate.tad_like(75, np.random.default_rng(0))
PLACED = np.arange(75) != 30
MEANS = simulate.mean_counts(TRUTH, 0.9)


@pytest.fixture(scope="module")
def maps(tmp_path_factory, save_map):
    rng, folder = np.random.default_rng(1), tmp_path_factory.mktemp("maps")
    odd = {"empty": np.zeros((20, 20), int), "tiny": np.triu(np.full((3, 3), 9))}
    return [
        save_map(folder / f"{k}.cool", {"chr1/a": simulate.draw_counts(MEANS, rng, PLACED), **odd})
        for k in "abc"
    ]


@pytest.fixture(scope="module")
def results(tool, maps, tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    tool("reconstruct", *maps[:2], "--name", "wt", "--resamples", 2, "--outdir", folder)
    return folder


@pytest.fixture
def assess(tool, results, tmp_path):
    def run(*options):
        tool("assess", results / "wt.coordinates.tsv", *options, "--outdir", tmp_path)
        return pd.read_table(tmp_path / "assessment.tsv").set_index("measure")["value"]

    return run


def test_models_have_scores_and_the_rest_have_reasons(results):
    table = read_table(results / "wt.coordinates.tsv")
    scores = read_table(results / "wt.scores.tsv").set_index("chrom")
    assert table["start"].tolist() == list(np.flatnonzero(PLACED) * 10_000)
    assert distance_correlation(table[XYZ].to_numpy(), TRUTH[PLACED]) > 0.98
    good = scores.loc["chr1/a"]
    assert (
        good["heldout_score"] > 0.3 and good["replicate_score"] > 0.3 and good["replicate_correlation"] > 0.95
    )
    assert scores["reason"].notna().tolist() == scores["heldout_score"].isna().tolist() == [False, True, True]


def test_small_scaffolds_get_a_model_only_when_named(save_map, tmp_path):
    rng = np.random.default_rng(0)
    small = simulate.draw_counts(simulate.mean_counts(TRUTH[:9], 0.95), rng)
    large = simulate.draw_counts(simulate.mean_counts(simulate.tad_like(100, rng), 0.9), rng)
    path = save_map(tmp_path / "draft.cool", {"large": large} | {f"scaffold{k}": small for k in range(110)})
    found = api.reconstruct(path, resamples=0)
    assert list(found.models) == ["large"]
    assert found.scores["reason"].str.contains("small scaffolds").sum() == 110
    assert list(api.reconstruct(path, resamples=0, chromosomes="scaffold7").models) == ["scaffold7"]


def test_mmcif_holds_the_table(results):
    table, path = read_table(results / "wt.coordinates.tsv"), results / "wt.chr1%2Fa.cif"
    np.testing.assert_allclose(read_points(path), table[XYZ], atol=1e-3)
    polymer = gemmi.read_structure(str(path))[0]["A"].get_polymer()
    assert [residue.seqid.num for residue in polymer] == (table["start"] // 10_000 + 1).tolist()
    np.testing.assert_allclose([residue[0].b_iso for residue in polymer], table["uncertainty"], atol=1e-3)


def test_points_come_from_pdb_too_and_from_nothing_else(results, tmp_path):
    path = results / "wt.chr1%2Fa.cif"
    gemmi.read_structure(str(path)).write_pdb(str(tmp_path / "model"))
    np.testing.assert_allclose(read_points(tmp_path / "model"), read_points(path), atol=1e-3)
    with pytest.raises(InputError):
        read_points(results / "wt.scores.tsv")


def test_threads_and_shards_change_nothing(tool, maps, results, tmp_path):
    options = ["--name", "wt", "--resamples", 2, "--threads", 3, "--shard", "1/2"]
    tool("reconstruct", *maps[:2], *options, "--outdir", tmp_path)
    assert (tmp_path / "wt.1.coordinates.tsv").read_bytes() == (results / "wt.coordinates.tsv").read_bytes()


def test_normalised_values_in_any_unit_are_scored_by_replicate(tool, save_map, tmp_path):
    rng = np.random.default_rng(2)
    values = [{"chr1": simulate.draw_counts(MEANS, rng) * unit} for unit in (1e-4, 37.3)]
    paths = [save_map(tmp_path / f"{k}.cool", each) for k, each in enumerate(values)]
    tool("reconstruct", *paths, "--name", "n", "--outdir", tmp_path)
    scores = read_table(tmp_path / "n.scores.tsv").iloc[0]
    assert np.isnan(scores["heldout_score"]) and "normalised" in scores["reason"]
    assert scores["replicate_score"] > 0.3
    assert distance_correlation(read_table(tmp_path / "n.coordinates.tsv")[XYZ].to_numpy(), TRUTH) > 0.98


def test_hsa_on_a_region_removes_a_given_bias(tool, save_map, tmp_path):
    rng = np.random.default_rng(3)
    bias, starts = rng.lognormal(0, 0.5, 75), np.arange(75) * 10_000
    path = save_map(tmp_path / "m.cool", {"chr1": simulate.draw_counts(MEANS, rng, bias)})
    track = pd.DataFrame({"chrom": "1", "start": starts, "end": starts + 10_000, "value": bias})
    write_table(track, tmp_path / "bias.bedGraph", header=False)
    options = ["--method", "hsa", "--covariate", tmp_path / "bias.bedGraph", "--resamples", 0]
    tool("reconstruct", path, *options, "--region", "chr1:250,000-750,000", "--outdir", tmp_path)
    assert distance_correlation(read_table(tmp_path / "m.coordinates.tsv")[XYZ].to_numpy(), TRUTH[25:]) > 0.97


def test_too_many_bins_are_refused(tool, save_map, tmp_path):
    path = save_map(tmp_path / "m.cool", {"chr1": sparse.eye_array(7000, k=1, dtype=int)})
    with pytest.raises(InputError, match="coarser"):
        tool("reconstruct", path, "--resolution", "10kb", "--outdir", tmp_path)


def test_a_model_is_scored_on_another_map(assess, maps, tmp_path):
    assert assess("--map", maps[2])["score"] > 0.3
    assert read_table(tmp_path / "neighbours.tsv").groupby(["normalisation", "k"]).size().tolist() == [74] * 9


def test_a_mirror_image_agrees(assess, results, tmp_path):
    table = read_table(results / "wt.coordinates.tsv")
    write_table(table.assign(x=-table["x"]).iloc[10:], tmp_path / "mirror.tsv")
    assert assess("--compare", tmp_path / "mirror.tsv").to_dict() == pytest.approx(
        {"bins": 64, "distance_correlation": 1, "rmsd": 0}, abs=1e-6
    )


def test_fish_distances_and_traces_give_the_same_agreement(assess, tmp_path):
    probes = np.array([2, 12, 27, 30, 44, 58, 71])
    first, second = (probes[index] * 10_000 for index in np.triu_indices(len(probes), 1))
    pairs = {"Chr": "1/a", "start1": second, "end1": second + 10_000, "start2": first, "end2": first + 10_000}
    fish = pd.DataFrame(pairs | {"Distance (nm)": 80 * pdist(TRUTH[probes])})
    fish.to_csv(tmp_path / "fish.csv", index=False, sep=";", decimal=",")
    spots = [
        f"{trace}{bin_}, {trace}, {x}, {y}, {z}, chr1/a, {bin_ * 10_000}, {bin_ * 10_000 + 10_000}\n"
        for trace, scale in enumerate([20, 80, 900])
        for bin_, (x, y, z) in zip(probes, scale * TRUTH[probes] + trace, strict=True)
    ]
    header = "##FOF-CT_version=v0.1\n##columns=(Spot_ID, Trace_ID, X, Y, Z, Chrom, Chrom_Start, Chrom_End)\n"
    (tmp_path / "traces.csv").write_text(header + "".join(spots))
    found = assess("--distances", tmp_path / "fish.csv")
    assert found["pairs"] == 15  # one probe lies in the missing bin
    assert found["pearson"] > 0.97 and found["step_length"] == pytest.approx(80, rel=0.2)
    pd.testing.assert_series_equal(assess("--tracing", tmp_path / "traces.csv"), found, rtol=1e-5)


def test_published_traces_give_their_median_distances(data):
    path = data / "tracing" / "imr90_chr21_18-20mb.csv.gz"
    pairs = median_distances(read_traces(path, ("chr21", 18_600_000, 18_630_000)))
    cells = pd.read_csv(path, skiprows=1)[["X", "Y", "Z"]].to_numpy().reshape(-1, 65, 3)
    np.testing.assert_allclose(pairs["measured"], np.nanmedian([pdist(cell) for cell in cells], axis=0))
    assert pairs["position2"].max() == 18_615_000 + 64 * 30_000


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("trace,segment,x,y,z\n1,1,0,0,0\n", "where its probes lie"),
        ("trace,chrom,start,end,x,y,z\n1,chr1,1.5Mb,2,0,0,0\n", "row 2"),
        ("trace,chrom,start,end,x,y,z\n1,chr9,0,2,0,0,0\n1,chr9,2,4,1,0,0\n", "nothing on the models"),
        ("trace,chrom,start,end,x,y,z\n1,chr1,0,2,0,0,0\n,chr1,2,4,1,0,0\n", "row 3: trace is empty"),
        ("trace,chrom,start,end,x,y,z\n", "nothing on the models"),
    ],
)
def test_unusable_traces_are_refused(assess, tmp_path, text, cause):
    (tmp_path / "traces.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        assess("--tracing", tmp_path / "traces.csv")


def test_a_swollen_tad_is_larger_in_the_target_whatever_the_depth(tool, save_map, tmp_path):
    rng, swollen = np.random.default_rng(4), TRUTH.copy()
    swollen[25:50] = 1.5 * TRUTH[25:50] - 0.5 * TRUTH[25:50].mean(axis=0)
    paths = [
        save_map(tmp_path / f"{name}.cool", {"chr1": simulate.draw_counts(depth / pdist(points) ** 1.5, rng)})
        for name, points, depth in (("reference", TRUTH, 60), ("target", swollen, 600))
    ]
    rows = [(250_000, 500_000, -1, True), (0, 10_000, 0.5, True), (500_000, 750_000, 2, False)]
    tads = pd.DataFrame(rows, columns=["start", "end", "effect", "called"]).assign(chrom="chr1")

    runs = iter(range(3))

    def run(table):
        write_table(table, path := tmp_path / f"{next(runs)}.tsv")
        options = ["--resolution", "10kb", "--outdir", tmp_path]
        tool(
            "superpose",
            path,
            "--reference",
            paths[0],
            "--target",
            paths[1],
            *options,
        )
        return pd.read_table(tmp_path / "models.tsv")

    changed, tiny = run(tads).itertuples()
    window = slice(13, 62)
    true_ratio = 1.5 * np.sqrt(TRUTH[window].var(axis=0).sum() / swollen[window].var(axis=0).sum())
    assert changed.size_ratio == pytest.approx(true_ratio, rel=0.1)
    assert [len(chain) for chain in gemmi.read_structure(str(tmp_path / changed.file))[0]] == [49, 49]
    assert "fewer than" in tiny.reason
    assert run(tads.iloc[2:]).empty and run(tads.iloc[:0]).empty
