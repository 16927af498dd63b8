"""Pipes, links, full disks, compressed files and files of other kinds."""

import gzip
import os
import resource
import threading

import h5py
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from hicdelta.errors import InputError
from hicdelta.io.fasta import read_gc
from hicdelta.io.files import write_text
from hicdelta.io.intervals import read_intervals
from hicdelta.io.maps import open_map
from hicdelta.io.maps.chunks import STORAGE, read_column
from hicdelta.io.results import read_table, write_table
from tests.inputs import writers
from tests.inputs.writers import FORMATS, random_map

TRUTH = random_map({"chr1": 400_000})
BED = "".join(f"chr1\t{1000 * k}\t{1000 * k + 500}\n" for k in range(600))


def piped(content, path):
    os.mkfifo(path)
    threading.Thread(target=path.write_bytes, args=[content]).start()
    return path


def test_tables_are_read_whole_from_a_pipe(tmp_path):
    assert len(read_intervals(piped(BED.encode(), tmp_path / "plain"))) == 600
    assert len(read_intervals(piped(gzip.compress(BED.encode()), tmp_path / "zipped"))) == 600
    assert read_gc(piped(b">a\n" + b"GCAT\n" * 2000, tmp_path / "fasta"), 8000)["a"][0] == 8000
    write_table(pd.DataFrame({"start": range(2000)}), tmp_path / "ours")
    assert len(read_table(piped((tmp_path / "ours").read_bytes(), tmp_path / "result"))) == 2000


@pytest.mark.parametrize("name", ["cool", "hic", "pairs", "bg2", "dense_cworld"])
def test_a_map_is_read_whole_from_a_pipe(name, tmp_path):
    content = FORMATS[name](TRUTH, tmp_path / "map.any").read_bytes()
    contact_map = open_map(piped(content, tmp_path / "pipe"))
    assert np.array_equal(contact_map.read("chr1", "10kb").counts.toarray(), TRUTH.upper)


def test_standard_input_and_output(command, tmp_path):
    maps = [writers.cool(random_map({"chr1": 900_000}, seed=k), tmp_path / f"{k}.cool") for k in (1, 2)]
    sides = ["--reference", maps[0], "--target", maps[1]]
    done = command("difftad", *sides, "--tads", "-", "-o", "-", input=BED, cwd=tmp_path)
    assert (done.returncode, done.stdout[:6], done.stdout.count("\n")) == (0, "chrom\t", 601)
    assert sorted(tmp_path.iterdir()) == maps


def test_writing_goes_through_a_link_a_pipe_and_a_descriptor(tmp_path):
    (tmp_path / "link").symlink_to("deep/real")
    write_text("one", tmp_path / "link")
    assert (tmp_path / "link").is_symlink() and (tmp_path / "deep" / "real").read_text() == "one"

    os.mkfifo(tmp_path / "pipe")
    writer = threading.Thread(target=write_text, args=[BED * 9, tmp_path / "pipe"])
    writer.start()
    assert (tmp_path / "pipe").read_text() == BED * 9 and (tmp_path / "pipe").is_fifo()
    writer.join()

    with (tmp_path / "link").open("a") as appended:
        write_text("two", tmp_path / f"/dev/fd/{appended.fileno()}")
    assert (tmp_path / "link").read_text() == "onetwo"


@pytest.mark.parametrize(("step", "output"), [("prepare", "-o"), ("tads", "--outdir")])
def test_a_failed_write_is_one_line_and_leaves_nothing(step, output, command, tmp_path):
    source = writers.cool(random_map({"chr1": 3_000_000}), tmp_path / "map.cool")

    def with_small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    done = command(step, source, output, tmp_path / "out", preexec_fn=with_small_files)
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)
    assert "could not be written (File too large)" in done.stderr.splitlines()[-1]
    assert not list(tmp_path.rglob(".draft*")) and not (tmp_path / "out").is_file()


@pytest.mark.parametrize("codec", ["lz4", "zstd", "bz2", "gzip"])
def test_compressed_pairs_whole_and_cut(codec, tmp_path):
    packed = tmp_path / "reads.pairs.lz4"
    with pa.output_stream(str(packed), codec) as stream:
        stream.write(writers.pairs(TRUTH, tmp_path / "plain").read_bytes())
    contact_map = open_map(packed)
    assert contact_map.name == "reads"
    assert np.array_equal(contact_map.counts("chr1", 10_000).toarray(), TRUTH.upper)
    packed.write_bytes(packed.read_bytes()[:-9])
    with pytest.raises(InputError, match="truncated"):
        open_map(packed)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (gzip.compress(b"BAM\x01" + bytes(99)), "is a BAM file.*pairtools parse"),
        (b"@HD\tVN:1.6\n", "is a SAM file"),
        (gzip.compress(b"@read 1\nACGT\n+\nIIII\n"), "is a FASTQ file"),
        (b"\xeb\xf2\x89\x87" + bytes(99), "bigBedToBed"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",  # gzip's bytes hold the time
)
def test_other_kinds_of_file_are_named(content, message, tmp_path):
    (tmp_path / "file").write_bytes(content)
    for read in (open_map, read_intervals):
        with pytest.raises(InputError, match=message):
            read(tmp_path / "file")


def test_fancs_hic_is_named(tmp_path):
    with h5py.File(tmp_path / "map.hic", "w") as file:
        for name in ("edges", "regions", "meta_information"):
            file.create_group(name)
    with pytest.raises(InputError, match=r"FAN-C.*fanc to-cooler"):
        open_map(tmp_path / "map.hic")


def test_chunks_that_were_never_written_hold_the_fill_value(tmp_path):
    with h5py.File(tmp_path / "file", "w") as file:
        column = file.create_dataset("column", (1000,), np.int32, chunks=(100,), fillvalue=7, **STORAGE)
        assert read_column(column, 0, 1000).tolist() == [7] * 1000
        column[250:420] = np.arange(170)
        assert np.array_equal(read_column(column, 30, 990), column[30:990])


def test_a_repeated_option_is_refused_unless_it_adds_up(tool, tmp_path):
    source = writers.cool(TRUTH, tmp_path / "map.cool")
    with pytest.raises(InputError, match="--chromosomes is given 2 times"):
        tool("prepare", source, "--chromosomes", "chr1", "--chromosomes=chr2", "-o", tmp_path / "out")
    tool("prepare", source, "--resolution", "10kb", "--resolution", "20kb", "-o", tmp_path / "out")
    assert open_map(tmp_path / "out").resolutions == (10_000, 20_000)
