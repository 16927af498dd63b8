import subprocess
import sys

import h5py
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hicdelta.api.inputs import open_inputs
from hicdelta.errors import InputError
from hicdelta.io.maps import open_map
from tests.inputs import writers
from tests.inputs.writers import FORMATS, random_map

BINARY = ["cool", "mcool", "hic", "hicexplorer", "bg2", "sparse", "dense_ucsc"]


def refusal(source):
    with pytest.raises(InputError) as caught:
        inputs = open_inputs([source])
        inputs.maps[0].read(inputs.chromosomes[0], inputs.tad_resolution())
        inputs.maps[0].scan()
    assert "\n" not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize("name", [*BINARY, "dense_bare", "dense_topdom"])
def test_a_truncated_file(name, tmp_path):
    source = str(FORMATS[name](random_map({"chr1": 400_000}), tmp_path / "map.any"))
    path = tmp_path / source.split("::")[0]
    whole = path.read_bytes()
    for share in (0.3, 0.95):
        path.write_bytes(whole[: int(share * len(whole))])
        assert any(word in refusal(source) for word in ("truncated", "is whole", "and whole"))


def test_a_juicer_file_cut_after_its_counts(data, tmp_path):
    (tmp_path / "cut.hic").write_bytes((data / "formats" / "liver.hic").read_bytes()[:40_000])
    assert "truncated" in refusal(tmp_path / "cut.hic")


@pytest.mark.parametrize("name", [*BINARY, "hicpro", "cool_float"])
def test_a_negative_count(name, tmp_path):
    truth = random_map({"chr1": 400_000})
    truth.upper[30, 31] = -3
    assert "negative values, such as -3" in refusal(FORMATS[name](truth, tmp_path / "map.any"))


@pytest.mark.parametrize(
    ("dataset", "value"), [("indexes/bin1_offset", 10**9), ("indexes/bin1_offset", 0), ("pixels/bin2_id", -5)]
)
def test_a_cooler_that_contradicts_itself(dataset, value, tmp_path):
    path = writers.cool(random_map({"chr1": 400_000}), tmp_path / "map.cool")
    with h5py.File(path, "r+") as file:
        file[dataset][20] = value
    assert "damaged" in refusal(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "holds no contacts"),
        (b"<html><body>404 Not Found</body></html>\n", "is not a contact map"),
        (b"BAM\x01\x00\x00\xff\xfe\x80", "is a BAM file of alignments. Make a list"),
        (b"chr1\t100\t200\tpeak\n" * 9, "is not a contact map"),
        (b"0\t0\t5\n0\t10000\t3\n", "names no chromosome"),
        (b"1\t1\t5\n1\t2\t3\n", "HiC-Pro"),
        (b"1 2 3 4 5\n" * 5, "chromosome and bin size"),
        (b"1 2 3 4 5 6\n" * 9, "no square matrix"),
        (b"c\t0\t10\tc\t0\t10\t4\nc\t0\t10\tc\t10\n", "Expected 7 columns"),
        (b"#chromsize: c 50\nr\tc\t10\tc\t70\t+\t+\n", "c:70, outside"),
        (b"r\tc\t10\tc\t1e15\t+\t+\n", "where a position"),
    ],
)
def test_text_that_is_no_usable_map(content, cause, tmp_path):
    (tmp_path / "map.cool").write_bytes(content)
    assert cause in refusal(tmp_path / "map.cool")


def test_two_maps_in_the_two_triangles(tmp_path):
    both = random_map({"chr1": 90_000}).upper
    np.savetxt(tmp_path / "map", both + np.triu(both[::-1, ::-1].T, 1).T)
    assert "not symmetric" in refusal(f"{tmp_path}/map::chr1:10kb")


def test_hicpro_with_the_wrong_bed(tmp_path):
    matrix = writers.hicpro(random_map({"chr1": 90_000}), tmp_path / "a")
    writers.hicpro(random_map({"chr1": 80_000}), tmp_path / "b")
    assert "bin 9, which is not in" in refusal(f"{matrix}::b_abs.bed")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("variable_bins.cool", "variable width"),
        ("manycontigs.cool", "too short"),
        ("asymmetric.cool", "too short"),
        ("cells.scool", "many cells"),
        ("liver.mcool::/resolutions/5000", "/resolutions/100000"),
        ("liver.hic::/resolutions/5000", "/resolutions/100000"),
    ],
)
def test_real_files_that_cannot_be_analysed(data, name, cause):
    assert cause in refusal(data / "formats" / name)


def test_too_fine_a_resolution_is_refused_within_2_gb(tmp_path):
    (tmp_path / "reads").write_text("r\tchr1\t10\tchr1\t248000000\t+\t+\n")
    capped = ["sh", "-c", 'ulimit -v 2000000; exec "$@"', "sh", sys.executable, "-m", "hicdelta"]
    arguments = ["prepare", "reads", "--resolution", "10", "-o", "out.cool"]
    done = subprocess.run([*capped, *arguments], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "too fine" in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["reads"]


CELLS = st.sampled_from(
    ["0", "10000", "20000", "3", "2.5", "-1", "nan", "chr1", "chr1:0-10000", "+", "", '"', "#"]
)


@given(st.integers(3, 8).flatmap(lambda n: st.lists(st.lists(CELLS, min_size=n, max_size=n), max_size=6)))
def test_any_text_is_read_or_refused(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "anything"
    path.write_text("\n".join("\t".join(row) for row in rows))
    try:
        contact_map = open_map(f"{path}::chr1")
        contact_map.scan()
    except InputError as error:
        assert str(path) in str(error)
    else:
        assert contact_map.total > 0
