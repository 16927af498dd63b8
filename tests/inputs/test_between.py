"""Contacts between chromosomes: read from every format, and kept by prepare."""

import itertools
from unittest import mock

import cooler
import h5py
import hictkpy
import numpy as np
import pandas as pd
import pytest

from hicdelta import api
from hicdelta.contacts import between, matrix
from hicdelta.contacts.libraries import read_without_spikes
from hicdelta.errors import InputError
from hicdelta.io.maps import cool, keyed_spool, open_map, shortcuts, summed
from tests.inputs import writers
from tests.inputs.writers import GENOME_FORMATS, Truth, random_map

SIZES = {"chr2": 405_000, "chr10": 200_000, "chr1": 77_777}
TRUTH = random_map(SIZES)


def block(truth, chrom1, chrom2, factor=1):
    rows, columns = (np.flatnonzero(truth.bins["chrom"] == chrom) for chrom in (chrom1, chrom2))
    counts = truth.full[np.ix_(rows, columns)]
    for axis in (0, 1):
        counts = np.add.reduceat(counts, np.arange(0, counts.shape[axis], factor), axis)
    return counts


def only_within(truth):
    chrom = truth.bins["chrom"].to_numpy()
    return Truth(truth.chromsizes, truth.size, truth.upper * (chrom[:, None] == chrom))


@pytest.mark.parametrize("name", [name for name in GENOME_FORMATS if name[:6] != "dense_"] + ["dense_ucsc"])
def test_each_format_gives_each_pair_in_either_order(name, tmp_path, monkeypatch):
    monkeypatch.setattr(cool, "PIXELS_AT_ONCE", 400)
    monkeypatch.setattr(keyed_spool, "RUN_ROWS", 50)
    monkeypatch.setattr("hicdelta.io.maps.columns.BLOCK_BYTES", 4000)
    opened = open_map(GENOME_FORMATS[name](TRUTH, tmp_path / "map.any"))
    assert opened.between_resolutions == opened.resolutions
    for one, other in itertools.permutations(SIZES, 2):
        assert np.array_equal(opened.between(one[3:], other, "10kb").toarray(), block(TRUTH, one, other))
    pairs = list(opened.pairs_between(["chr10", "chr1", "chr2"], "30kb"))
    assert [pair[:2] for pair in pairs] == [("chr10", "chr1"), ("chr10", "chr2"), ("chr1", "chr2")]
    for one, other, counts in pairs:
        assert np.array_equal(counts.toarray(), block(TRUTH, one, other, 3))


def test_the_compiled_pass_gives_the_same(tmp_path):
    opened = open_map(writers.cool(TRUTH, tmp_path / "a.cool"))
    with mock.patch.object(matrix, "WORTH_COMPILING", 0):
        strip = opened.strip("chr2", ["chr1", "chr10"], "20kb")
    assert np.array_equal(strip.of("chr10").toarray(), block(TRUTH, "chr2", "chr10", 2))


@pytest.mark.parametrize("name", ["cool", "hic", "pairs"])
def test_a_map_without_them_says_so_and_so_does_a_sum_with_it(name, tmp_path):
    opened = open_map(GENOME_FORMATS[name](only_within(random_map(SIZES, seed=1)), tmp_path / "map.any"))
    both = summed([opened, open_map(writers.cool(TRUTH, tmp_path / "whole.cool"))])
    for each in (opened, both):
        assert each.between_resolutions == ()
        with pytest.raises(InputError, match="no contacts between chromosomes"):
            each.between("chr1", "chr2", "10kb")


def test_prepare_keeps_their_sum_in_the_order_asked_for_where_cooler_and_hictk_find_it(tmp_path, tool):
    other = random_map(SIZES, seed=1)
    both = Truth(SIZES, TRUTH.size, TRUTH.upper + other.upper)
    inputs = writers.cool(TRUTH, tmp_path / "a.cool"), writers.pairs(other, tmp_path / "b.pairs")
    (tmp_path / "sizes").write_text("10\t200000\n1\t77777\n2\t405000\n")
    options = ["--chromsizes", tmp_path / "sizes", "--resolution", "10kb", "--resolution", "30kb"]
    tool("prepare", *inputs, *options, "-o", path := tmp_path / "out.mcool")
    assert open_map(path).between_resolutions == (10_000, 30_000)
    for factor, (one, two) in itertools.product((1, 3), [("10", "1"), ("10", "2"), ("1", "2")]):
        expected, size = block(both, f"chr{one}", f"chr{two}", factor), factor * 10_000
        theirs = cooler.Cooler(f"{path}::/resolutions/{size}").matrix(balance=False)
        assert np.array_equal(theirs.fetch(one, two), expected)
        assert np.array_equal(hictkpy.File(path, size).fetch(one, two).to_numpy(), expected)
        assert np.array_equal(open_map(path).between(one, two, size).toarray(), expected)


def test_they_change_nothing_within_chromosomes(tmp_path):
    for name, truth in (("new", TRUTH), ("old", only_within(TRUTH))):
        source = writers.cool(truth, tmp_path / f"{name}.cool")
        api.prepare(source, resolution="10kb").write(tmp_path / f"{name}.mcool")
    new, old = (open_map(tmp_path / f"{name}.mcool") for name in ("new", "old"))
    assert (new.between_resolutions, old.between_resolutions) == ((10_000,), ())
    assert new.contacts_per_bp == old.contacts_per_bp
    for chrom in SIZES:
        assert new.rough_contacts(chrom) == old.rough_contacts(chrom) == TRUTH.cis(chrom).sum()
        assert np.array_equal(*(each.read(chrom, "10kb").weights for each in (new, old)), equal_nan=True)


def test_shallow_levels_and_short_contigs_go_without_and_say_so(tmp_path, monkeypatch):
    monkeypatch.setattr(between, "MAX_KARYOTYPE", 2)
    source = writers.cool(random_map(SIZES, depth=10), tmp_path / "a.cool")
    api.prepare(source, resolution=["10kb", "40kb", "80kb"]).write(tmp_path / "a.mcool")
    prepared = open_map(tmp_path / "a.mcool")
    assert prepared.between_resolutions == (40_000, 80_000)
    with pytest.raises(InputError, match="a multiple of 40 kb"):
        prepared.between("chr2", "chr10", "20kb")
    with pytest.raises(InputError, match="no contacts of chr1 with other sequences"):
        prepared.between("chr2", "chr1", "40kb")


def test_a_deep_human_genome_keeps_them_from_50_kb():
    sizes = [10_000, 50_000, 100_000]
    assert between.sizes_worth_keeping(sizes, 3_100_000_000, 1.0) == [50_000, 100_000]
    assert between.sizes_worth_keeping(sizes[:1], 3_100_000_000, 1.0) == [10_000]


@pytest.mark.parametrize("sizes", [[10_000, 30_000], [20_000, 50_000]])
def test_shortcuts_spare_the_pixels_and_change_nothing(sizes, tmp_path, monkeypatch):
    monkeypatch.setattr(cool, "PIXELS_AT_ONCE", 200)
    monkeypatch.setattr(shortcuts, "FEWEST_PIXELS", 50)
    monkeypatch.setattr(between, "LEAST_CONTACTS_PER_BIN", 0 if sizes[0] == 10_000 else 10**9)
    source = open_map(writers.cool(TRUTH, tmp_path / "a.cool"))
    api.prepare(source, resolution=sizes).write(path := tmp_path / "a.mcool")
    assert cooler.fileops.list_coolers(str(path)) == [f"/resolutions/{size}" for size in sizes]
    expected = block(TRUTH, "chr2", "chr1", sizes[1] // 10_000)
    assert np.array_equal(hictkpy.File(path, sizes[1]).fetch("chr2", "chr1").to_numpy(), expected)
    prepared = open_map(path)
    for chrom, size in itertools.product(SIZES, sizes):
        assert np.array_equal(prepared.counts(chrom, size).toarray(), source.counts(chrom, size).toarray())
        np.testing.assert_equal(vars(prepared.coverage(chrom, size)), vars(source.coverage(chrom, size)))
    with h5py.File(path, "a") as file:
        for size in sizes:
            del file[f"resolutions/{size}/pixels"]
    assert prepared.counts("chr2", sizes[1]).sum() == TRUTH.cis("chr2").sum()
    assert prepared.coverage("chr2", sizes[0]).by_distance.sum() == TRUTH.cis("chr2").sum()


@pytest.mark.parametrize("depth", [20, 90_000])  # counts of one byte and of four
def test_a_stored_band_gives_the_same_tads_and_tests(depth, tmp_path, monkeypatch):
    sizes = {"chr1": 500_000, "chr2": 4_500_000, "chr3": 100_000}
    truths = [random_map(sizes, seed=seed, depth=depth) for seed in (0, 1)]
    truths[0].upper[:, 500:] = 0  # an empty chromosome
    truths[0].upper[[70, 55], [90, 480]] = 20 * depth  # spikes within the band and beyond it
    sources = [writers.cool(truth, tmp_path / f"{k}.cool") for k, truth in enumerate(truths)]
    tads = pd.DataFrame({"chrom": ["chr1", "chr2"], "start": [0, 100_000], "end": [300_000, 900_000]})
    found = []
    for fewest in (10**9, 1):
        monkeypatch.setattr(shortcuts, "FEWEST_PIXELS", fewest)
        paths = [tmp_path / f"{fewest}" / f"{k}.mcool" for k in (0, 1)]
        for source, path in zip(sources, paths, strict=True):
            api.prepare(source, resolution="10kb").write(path)
        tests = [api.difftad(*paths, tads=tads, method=method) for method in ("counts", "diffdomain")]
        found.append([api.tads(paths[0]).insulation, api.pileup(tads, *paths), *tests])
    assert all(before.equals(after) for before, after in zip(*found, strict=True))
    assert open_map(paths[0]).stored_without_spikes("2", 10_000, 400).spikes.tolist() == [[5, 430], [20, 40]]
    whole, prepared = truths[0].cis("chr2"), open_map(paths[0])
    assert np.array_equal(prepared.read_near("2", 10_000, 400).counts.toarray(), np.tril(whole, 399))
    assert np.array_equal(prepared.read_near("2", 10_000, 401).counts.toarray(), whole)
    stored, searched = (read_without_spikes(each, "2", 10_000) for each in (prepared, open_map(sources[0])))
    assert np.array_equal(stored.counts.toarray(), searched.counts.toarray())
    assert stored.counts[5, 430] < whole[5, 430]
    np.testing.assert_allclose(stored.weights, searched.weights)
