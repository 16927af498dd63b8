import cooler
import numpy as np
import pytest

from hicdelta.api.inputs import open_inputs
from hicdelta.contacts.genome import canonical
from hicdelta.contacts.sequences import minor_sequences
from hicdelta.errors import InputError
from hicdelta.io.aliases import chromosome_aliases
from hicdelta.io.maps import open_map
from hicdelta.io.maps.shared import choose_chromosomes
from tests.inputs import writers
from tests.inputs.writers import random_map

MB = 1_000_000


@pytest.fixture
def cool(tmp_path):
    return lambda name, sizes, **options: writers.cool(
        random_map(sizes, **options), tmp_path / f"{name}.cool"
    )


def test_spelling_and_order_are_the_first_maps(cool):
    other = {"1": 305_000, "2": 205_000, "MT": 16_569}
    inputs = open_inputs([cool("a", {"chr2": 205_000, "chr1": 305_000, "chrM": 16_571}), cool("b", other)])
    assert list(inputs.chromsizes.items()) == [("chr2", 205_000), ("chr1", 305_000)]
    assert np.array_equal(inputs.maps[1].counts("chr2", 10_000).toarray(), random_map(other).cis("2"))


@pytest.mark.parametrize(
    ("kept", "minor"),
    [
        (
            {"chr1": 248 * MB, "chrY": 57 * MB},
            {"chrM": 16_569, "chr6_cox_hap2": 5 * MB, "GL000192.1": 547_496},
        ),
        (
            {"2L": 23 * MB, "4": 1_348_131},
            {"chrUextra": 29 * MB, "211000022278279": 12_714, "chr3RHet": 2 * MB},
        ),
        ({"chrIV": 1_531_933, "chrI": 230_218}, {"chrMito": 85_779, "2-micron": 6318}),
        (
            {"ChrA": 491_328, "ChrB": 502_101, "ChrC": 558_804, "ChrL": 1_455_689, "ChrM": 1_402_899},
            {"mito": 20_063},
        ),
        ({"1": 197 * MB, "32": 725_831}, {}),
        ({"NC_000913.3": 4_641_652}, {}),
        ({"chrM": 16_569}, {}),
        ({"LG1": 30 * MB, "Super-Scaffold_2": 9 * MB, "HiC_scaffold_3": MB}, {"HiC_scaffold_900": 25_000}),
        ({"tig0": 90 * MB} | {f"tig{i}": 400_000 for i in range(1, 3000)}, {"tig_tiny": 3000}),
    ],
)
def test_only_organelles_and_scaffolds_are_minor(kept, minor):
    assert minor_sequences(kept | minor, 10_000) == set(minor)


def test_a_minor_sequence_is_kept_on_request(cool):
    path = cool("a", {"chr1": 300_000, "chr1_random": 100_000})
    assert open_inputs([path]).chromosomes == ["chr1"]
    assert open_inputs([path], "1_random").chromosomes == ["chr1_random"]


@pytest.mark.parametrize("female", ["has no chrY", "has stray reads on it"])
def test_a_y_that_one_sample_lacks_is_left_out(female, cool, tmp_path):
    sizes = {"chr1": 300_000, "chrY": 200_000}
    truth = random_map({"chr1": 300_000} if female == "has no chrY" else sizes)
    if female != "has no chrY":
        truth.upper[:, 30:] = 0
        truth.upper[35, 36] = 9
    male = open_map(cool("male", sizes))
    assert choose_chromosomes([male]) == (sizes, [])
    kept, notes = choose_chromosomes([male, open_map(writers.cool(truth, tmp_path / "female.cool"))])
    assert (kept, notes) == ({"chr1": 300_000}, ["Left out because not every sample has them: chrY."])


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        ({"chr1": 305_001}, "chr1 has 305,000 bp in .*a.cool, but 305,001 bp in .*b.cool"),
        ({"chr1": 320_000}, "genomes differ"),
        ({"2L": 305_000}, "share no chromosome"),
        ({"chr1": 305_000, "1": 305_000}, "both chr1 and 1"),
    ],
)
def test_other_genomes_are_refused(other, cause, cool):
    with pytest.raises(InputError, match=cause):
        open_inputs([cool("a", {"chr1": 305_000}), cool("b", other)])


def test_rounded_and_unknown_lengths_mix_with_true_ones(cool, tmp_path):
    dump = writers.three_columns(random_map({"1": 250_000}), tmp_path / "dump")
    inputs = open_inputs([dump, cool("rounded", {"chr1": 310_000}), cool("true", {"chr1": 305_000})])
    assert inputs.chromsizes == {"1": 305_000}
    assert {(each.read("1", 10_000).n_bins, each.length("1")) for each in inputs.maps} == {(31, 305_000)}
    with pytest.raises(InputError, match="reaches 250,000 bp"):
        open_inputs([dump, cool("short", {"chr1": 235_000})])


@pytest.mark.parametrize("write", [writers.cool, writers.hic, writers.hicpro, writers.pairs])
def test_an_empty_chromosome_is_masked(write, tmp_path, tool):
    truth = random_map({"chr1": 400_000, "chr2": 300_000})
    truth.upper[:40] = 0
    tool("prepare", write(truth, tmp_path / "map.any"), "--resolution", "10kb", "-o", tmp_path / "out.cool")
    weights = cooler.Cooler(str(tmp_path / "out.cool")).bins()["weight"][:]
    assert weights.notna().tolist() == [False] * 40 + [True] * 30


def test_thousands_of_contigs(tmp_path, tool):
    sizes = {"tig_a": 400_000, "tig_b": 300_000} | {f"tig{i}": 9000 for i in range(1200)}
    tool("prepare", writers.cool(random_map(sizes), tmp_path / "map.cool"), "-o", tmp_path / "out.mcool")
    assert list(open_map(tmp_path / "out.mcool").chromsizes) == ["tig_a", "tig_b"]


def test_maps_with_one_file_name_are_labelled_apart(tmp_path):
    paths = [tmp_path / sample / "aligned" / "inter.cool" for sample in ("wt", "ko")]
    for path in paths:
        path.parent.mkdir(parents=True)
        writers.cool(random_map({"chr1": 90_000}), path)
    assert [each.name for each in open_inputs(paths).maps] == ["wt_aligned_inter", "ko_aligned_inter"]


def test_padded_numbers_are_the_same_chromosomes(cool):
    inputs = open_inputs(
        [cool("a", {"Chr01": 205_000, "Chr10": 99_000}), cool("b", {"1": 205_000, "10": 99_000})]
    )
    assert inputs.chromosomes == ["Chr01", "Chr10"]


BIRD = [196 * MB, 149 * MB, 110 * MB, 20 * MB, 1_800_000, 700_000, 160_000]


@pytest.mark.parametrize(
    ("chromosome", "scaffold", "organelle"),
    [
        ("NC_0525{}.1", "NW_0240959{}.1", "NC_053523.1"),
        ("CM0284{}.1", "JAENSK0100000{}.1", "CM028439.1"),
        ("SUPER_{}", "scaffold_{}", "MT"),
        ("LG{}", "ctg0000{}", "mitochondrion"),
    ],
)
def test_a_birds_small_chromosomes_stay_under_any_names(chromosome, scaffold, organelle):
    kept = {chromosome.format(32 + k): length for k, length in enumerate(BIRD)}
    minor = {scaffold.format(10 + k): 90_000 * k for k in range(1, 9)} | {organelle: 16_784}
    assert minor_sequences(kept | minor, 100_000) == set(minor)


def test_a_plants_organelles_are_known_by_their_accessions():
    kept = {"NC_003070.9": 30 * MB, "NC_003071.7": 20 * MB, "NC_003074.8": 23 * MB}
    minor = {"NC_037304.1": 367_808, "NC_000932.1": 154_478}
    assert minor_sequences(kept | minor, 10_000) == set(minor)


@pytest.mark.parametrize(
    "table",
    [
        "# ucsc\tassembly\trefseq\nchr1\t1\tNC_7.1\nchrM\tMT\tAB_9.1\n",
        "NC_7.1\tchr1\trefseq\n1\tchr1\tensembl\nAB_9.1\tchrM\trefseq\n",
        "Old name;New name\r\nNC_7.1;Chr01\r\n\r\nAB_9.1;MT\r\n",
        "# Assembly name: x\n"
        "One\tassembled-molecule\t1\tChromosome\tCM1.1\t=\tNC_7.1\tPrimary Assembly\t9\tna\n"
        "MT\tassembled-molecule\tMT\tMitochondrion\tna\t<>\tAB_9.1\tnon-nuclear\t9\tna\n",
    ],
)
def test_aliases_join_names_and_tell_organelles(table, cool, tool, tmp_path):
    maps = (
        cool("a", {"NC_7.1": 305_000, "AB_9.1": 99_000}),
        cool("b", {"chr1": 305_000, "chrM": 99_000}, seed=1),
    )
    (tmp_path / "aliases").write_text(table)
    tool("prepare", *maps, "--aliases", tmp_path / "aliases", "-o", tmp_path / "sum.mcool")
    assert open_map(tmp_path / "sum.mcool").chromsizes == {"NC_7.1": 305_000}
    with pytest.raises(InputError, match=r"share no chromosome.*--aliases"):
        open_inputs(maps)


def test_a_column_of_remarks_or_row_numbers_never_joins_chromosomes(tmp_path):
    table = tmp_path / "aliases"
    table.write_text("chr1,NC_1.1,checked\nchr2,NC_2.1,checked\n")
    with chromosome_aliases(table):
        assert [canonical(name) for name in ("NC_1.1", "NC_2.1")] == ["1", "2"]
    table.write_text("0,chr1,NC_1.1\n1,chr2,NC_2.1\n")
    with pytest.raises(InputError, match="one chromosome"):
        chromosome_aliases(table)
