import gzip
import tempfile
from pathlib import Path

import cooler
import hictkpy
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hicdelta.api.inputs import open_inputs
from hicdelta.io.maps import columns, cool, dense, open_map, spool
from tests.inputs import writers
from tests.inputs.writers import CHROMOSOME_FORMATS, FORMATS, Truth, random_map

OUR_PARSERS = [name for name in FORMATS if "cool" not in name and name not in ("hic", "hicexplorer")]


def assert_reads_back(name, truth, folder):
    contact_map = open_map(FORMATS[name](truth, folder / "map.any"))
    assert list(contact_map.chromsizes) == list(truth.chromsizes) or name.startswith("bg2")
    assert contact_map.holds_counts
    assert contact_map.total == truth.upper.sum()
    for chrom in truth.chromsizes:
        expected = truth.cis(chrom)
        assert np.array_equal(contact_map.counts(chrom, truth.size).toarray(), expected)
        starts = np.arange(0, len(expected), 3)
        coarse = np.add.reduceat(np.add.reduceat(expected, starts, 0), starts, 1)
        assert np.array_equal(contact_map.counts(chrom, 3 * truth.size).toarray(), coarse)


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_reads_back_in_small_pieces(name, tmp_path, monkeypatch):
    monkeypatch.setattr(columns, "BLOCK_BYTES", 4000)
    monkeypatch.setattr(dense, "CELLS_AT_ONCE", 200)
    for module in (cool, spool):
        monkeypatch.setattr(module, "PIXELS_AT_ONCE", 400)
    sizes = (
        {"chr2": 405_000}
        if name in CHROMOSOME_FORMATS
        else {"chr2": 405_000, "chr10": 200_000, "chr1": 77_777}
    )
    assert_reads_back(name, random_map(sizes), tmp_path)


@pytest.mark.parametrize("name", OUR_PARSERS)
@settings(max_examples=6)
@given(
    names=st.lists(
        st.sampled_from(["1", "chr2L", "X", "NC_000913.3", "tig-7"]), min_size=1, max_size=3, unique=True
    ),
    size=st.sampled_from([1000, 25_000, 3333]),
    bins=st.floats(6, 12),
    seed=st.integers(0, 99),
)
def test_any_map_reads_back(name, names, size, bins, seed):
    names = names[:1] if name in CHROMOSOME_FORMATS else names
    truth = random_map(
        {chrom: int(bins * size) + 17 * i for i, chrom in enumerate(names)}, size, seed, depth=4
    )
    with tempfile.TemporaryDirectory() as folder:
        assert_reads_back(name, truth, Path(folder))


def test_a_real_map_is_prepared_to_the_same_bytes_from_every_format(data, tmp_path, tool):
    """Every result of the pipeline is made from the prepared maps."""
    real = cooler.Cooler(str(data / "hct116" / "recovery_40min.cool"))
    truth = Truth({"chr22": 51_304_566}, 50_000, np.triu(real.matrix(balance=False)[:]))
    (tmp_path / "sizes").write_text("chr22\t51304566\n")
    results = {}
    for name in (
        "cool",
        "mcool",
        "hic",
        "hicexplorer",
        "hicpro",
        "pairs",
        "bg2",
        "sparse",
        "dense_ucsc",
        "dense_bare",
    ):
        folder = tmp_path / name
        folder.mkdir()
        source = FORMATS[name](truth, folder / "map.any")
        sizes = ["--chromsizes", tmp_path / "sizes", "--resolution", "50kb", "--resolution", "100kb"]
        tool("prepare", source, *sizes, "-o", folder / "out" / "map.mcool")
        results[name] = (folder / "out" / "map.mcool").read_bytes()
    prepared = open_map(tmp_path / "cool" / "out" / "map.mcool")
    assert np.array_equal(prepared.counts("chr22", 50_000).toarray(), truth.upper)
    assert [name for name in results if results[name] != results["cool"]] == []


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("formats/gm12878_2mb.cool", "formats/gm12878_2mb.bg2.gz"),
        ("formats/liver.mcool", "formats/liver.hic"),
        ("hct116/untreated_1.cool", "formats/juicer_dump_chr22_100kb.txt.gz"),
    ],
)
def test_other_tools_copies_of_one_map_agree(data, one, other):
    inputs = open_inputs([data / one, data / other])
    for chrom in inputs.chromosomes:
        first, second = (each.read(chrom, inputs.compartment_resolution()) for each in inputs.maps)
        assert first.counts.sum() > 0
        assert (first.counts != second.counts).nnz == 0
        assert np.array_equal(first.weights, second.weights, equal_nan=True)
    assert len({(each.total, each.contacts_per_bp) for each in inputs.maps}) == 1


@pytest.mark.parametrize(
    ("name", "total"),
    [
        ("fly/wt.hic", 5_143_508),
        ("fly/wt.mcool", 5_142_935),
        ("fly/zld.hic", 9_558_852),
        ("fly/zld.mcool", 9_558_852),
        ("formats/yeast.10kb.cool", 115_245_764),
        ("formats/gm12878_KR.cool", 4_902_351_476),
        ("formats/hicexplorer.h5", 37_321),
        ("formats/hg19.pairs.gz", lambda path: len(gzip.decompress(path.read_bytes()).splitlines())),
        ("formats/hicpro.matrix", lambda path: np.loadtxt(path)[:, 2].sum()),
        (
            "formats/tadbit_labelled.txt.gz",
            lambda path: np.triu(pd.read_csv(path, sep="\t", skiprows=1, index_col=0).fillna(0)).sum(),
        ),
    ],
)
def test_other_tools_files_open_as_counts(data, name, total):
    contact_map = open_map(data / name)
    assert contact_map.holds_counts
    assert contact_map.total == (total(data / name) if callable(total) else total)
    assert contact_map.contacts_per_bp > 0


def test_one_cell_of_a_scool(data):
    path = f"{data}/cells_brain/cells.scool::/cells/Astro_2"
    cell = open_map(Path(path))
    assert cell.name == "Astro_2"
    expected = np.triu(cooler.Cooler(path).matrix(balance=False)[:])
    assert np.array_equal(cell.counts("1", 1_000_000).toarray(), expected)


def test_stored_weights_never_matter_whether_they_divide_or_multiply(tmp_path):
    truth = random_map({"chr1": 500_000})
    plain = open_map(writers.cool(truth, tmp_path / "plain.cool")).read("chr1", 10_000)
    bias = np.linspace(0.5, 2, 50)
    cooler.create_cooler(
        str(tmp_path / "w.cool"), truth.bins.assign(weight=bias, KR=1 / bias), truth.pixels()
    )
    assert np.array_equal(open_map(tmp_path / "w.cool").read("chr1", 10_000).weights, plain.weights)


def test_our_weights_multiply_where_juicers_divide(data):
    ours = open_map(data / "fly" / "wt.hic").read("X", 25_000).weights
    divisors = hictkpy.File(data / "fly" / "wt.hic", 25_000).weights("KR")
    assert pd.Series(ours).corr(pd.Series(1 / divisors), "spearman") > 0.8


@pytest.mark.parametrize("name", ["cool", "hic", "hicexplorer", "bg2", "sparse", "dense_bare"])
def test_normalised_values_stay_so_through_prepare(name, tmp_path, tool):
    truth = writers.normalised(random_map({"chr1": 300_000}))
    source = FORMATS[name](truth, tmp_path / "map.any")
    tool("prepare", source, "--resolution", "10kb", "--resolution", "80kb", "-o", tmp_path / "out.mcool")
    for contact_map in (open_map(source), open_map(tmp_path / "out.mcool")):
        assert not contact_map.holds_counts
        assert np.allclose(contact_map.read("chr1", 10_000).balanced_window(), truth.full, rtol=1e-6)


def test_masked_values_of_a_juicer_dump_are_missing(tmp_path):
    (tmp_path / "kr_chr3.txt").write_text("0\t0\tNaN\n0\t5000\tNaN\n5000\t5000\t2.5\n5000\t1e+04\t1.25\n")
    contacts = open_map(tmp_path / "kr_chr3.txt").read("3", 5000)
    assert contacts.valid.tolist() == [False, True, True]
    assert contacts.counts.toarray().tolist() == [[0, 0, 0], [0, 2.5, 1.25], [0, 0, 0]]


def test_a_lower_triangle_is_the_upper_one(tmp_path):
    truth = random_map({"chr1": 100_000})
    writers.text(pd.DataFrame(truth.upper.T), tmp_path / "lower.txt")
    read = open_map(f"{tmp_path}/lower.txt::chr1:10kb").counts("chr1", 10_000)
    assert np.array_equal(read.toarray(), truth.upper)


@pytest.mark.parametrize(
    "rows",
    [
        "#columns: readID chrom1 pos1 chrom2 pos2 strand1 strand2 pair_type\n"
        "a ! 0 1 5 - + NU\nb 1 1000 1 1001 + - UU\nc 1 1000 1 1001 + - DD\nd 1 2500 1 2400 + - UR\n",
        "b 1 1000 + 1 1001 - 300 HIC_1_1 HIC_1_2 42 42\nd 1 2500 + 1 2400 - 300 HIC_1_3 HIC_1_3 42 42\n",
        "b 1 1000 1 1001 + -\nd 1 2500 1 2400 + -\n",
    ],
)
def test_pairs_count_from_one_and_leave_out_duplicates_and_unmapped_reads(rows, tmp_path):
    (tmp_path / "reads").write_text(rows.replace(" ", "\t"))
    contact_map = open_map(tmp_path / "reads")
    assert (list(contact_map.chromsizes), contact_map.total) == (["1"], 2)
    assert contact_map.counts("1", 1000).toarray().tolist() == [[0, 1, 0], [0, 0, 0], [0, 0, 1]]


def test_restriction_fragments_are_gathered_by_their_midpoints(tmp_path):
    edges = np.cumsum([0, *np.random.default_rng(0).integers(200, 1500, 120)])
    bins = pd.DataFrame({"chrom": "chr1", "start": edges[:-1], "end": edges[1:]})
    pixels = random_map({"chr1": 120}, 1).pixels()
    cooler.create_cooler(str(tmp_path / "fragments.cool"), bins, pixels)
    home = (edges[:-1] + edges[1:] - 1) // 2 // 10_000
    expected = np.zeros((-(-edges[-1] // 10_000),) * 2)
    np.add.at(expected, (home[pixels["bin1_id"]], home[pixels["bin2_id"]]), pixels["count"])
    contact_map = open_map(tmp_path / "fragments.cool")
    assert contact_map.resolutions == (5000,)
    assert np.array_equal(contact_map.counts("chr1", 10_000).toarray(), expected)


def test_an_iced_matrix_finds_its_bins_in_the_raw_folder(tmp_path):
    raw, iced = tmp_path / "raw" / "10000", tmp_path / "iced" / "10000"
    for folder in (raw, iced):
        folder.mkdir(parents=True)
    matrix = writers.hicpro(random_map({"chr7": 95_000}), raw / "s_10000").rename(
        iced / "s_10000_iced.matrix"
    )
    assert open_map(matrix).chromsizes == {"chr7": 95_000}
