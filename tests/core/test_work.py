"""How the tools share out their work."""

import os
from collections import Counter

import pytest

from hicdelta.io.maps.base import ContactMap

SAMPLES = ["control_1.cool", "control_2.cool", "treated_1.cool", "treated_2.cool"]
SIDES = [f"--{'reference' if name < 't' else 'target'}={name}" for name in SAMPLES]


@pytest.fixture(scope="module")
def folder(tool, tmp_path_factory):
    folder = tmp_path_factory.mktemp("maps")
    (folder / "genome").write_text("".join(f"chr{k}\t{k + 3}000000\n" for k in range(1, 5)))
    tool("simulate", "--chromsizes", folder / "genome", "--outdir", folder)
    return folder


@pytest.mark.parametrize(
    "line",
    [
        ["tads", SAMPLES[0], "--outdir={}"],
        ["difftad", *SIDES, "--tads=tads.bed", "--output={}/tested.tsv"],
        ["reconstruct", SAMPLES[0], "--resolution=200kb", "--resamples=1", "--outdir={}"],
    ],
    ids=lambda line: line[0],
)
def test_worker_processes_give_the_same_bytes(command, folder, tmp_path, line):
    """As whole commands, since the tests' own process is never forked."""

    def written(threads):
        out = tmp_path / str(threads)
        done = command(*(word.format(out) for word in line), "--threads", threads, cwd=folder)
        assert done.returncode == 0
        assert all("differ consistently" in note for note in done.stderr.splitlines())
        return {path.name: path.read_bytes() for path in out.iterdir()}

    assert written(1) == written(2) != {}


def test_scc_of_all_pairs_reads_each_map_once(tool, folder, tmp_path, monkeypatch):
    reads, counts = Counter(), ContactMap.counts

    def counted(source, chrom, resolution):
        reads[source.name, chrom] += 1
        return counts(source, chrom, resolution)

    monkeypatch.setattr(ContactMap, "counts", counted)
    tool("scc", *(folder / name for name in SAMPLES), "--outdir", tmp_path)
    assert list(reads.values()) == [1] * 4 * 4


def test_steps_that_share_a_start_write_what_each_would_alone(command, tool, folder, tmp_path):
    maps = [folder / name for name in SAMPLES[:2]]
    done = command(
        "quality", *maps, "--outdir", tmp_path / "both", "--then", "scc", *maps, "--outdir", tmp_path / "both"
    )
    assert done.returncode == 0
    for step in ("quality", "scc"):
        tool(step, *maps, "--outdir", tmp_path / "apart")
    both, apart = (
        {path.name: path.read_bytes() for path in (tmp_path / name).iterdir()} for name in ("both", "apart")
    )
    assert both == apart and {"quality.tsv", "scc.tsv"} <= set(both)


@pytest.mark.parametrize("later", [[], ["run"], ["sc", "a.cool"]])
def test_a_further_step_must_be_named_before_any_runs(command, folder, tmp_path, later):
    done = command("quality", folder / SAMPLES[0], "--outdir", tmp_path, "--then", *later)
    assert done.returncode == 2 and "--then needs the name of a step" in done.stderr
    assert not list(tmp_path.iterdir())


def test_no_further_step_follows_one_that_fails(command, folder, tmp_path):
    outdir = ["--outdir", tmp_path]
    done = command("quality", "gone.cool", *outdir, "--then", "quality", folder / SAMPLES[0], *outdir)
    assert done.returncode == 2 and not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "line",
    [
        ["difftad", *SIDES[1:3], "--tads=tads.bed", "--method=diffdomain", "--output={}/a.tsv"],
        ["prepare", SAMPLES[0], "--output={}/a.mcool"],
        ["scc", *SAMPLES, "--outdir={}"],
    ],
    ids=["diffdomain", "prepare", "scc"],
)
def test_small_jobs_load_no_compiler(command, folder, tmp_path, line):
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    done = command(*(word.format(tmp_path) for word in line), cwd=folder, env=environment)
    loaded = {row.split("|")[-1].strip() for row in done.stderr.splitlines()}
    assert done.returncode == 0 and "pandas" in loaded and "numba" not in loaded
