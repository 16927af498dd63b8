"""One run on simulated maps, and other ways to the same results."""

import functools
import hashlib
import http.server
import json
import re
import signal
import threading
from pathlib import Path

import cooler
import pandas as pd
import pytest
import yaml

from hicdelta import __version__
from hicdelta.errors import InputError
from hicdelta.io.run_record import require_finished
from tests.pipeline.driver import OLDEST, STRICT, differing, interrupted, start, write_sheet
from tests.report.pages import words

pytestmark = pytest.mark.xdist_group("baseline")
HERE = Path(__file__).parent
IN_3D = "^structure/|/models"


def test_finds_planted_changes_and_writes_every_kind_of_result(baseline, simulated):
    (path,) = baseline.run.results.glob("differential/*/tads.tsv")
    called = pd.read_csv(path, sep="\t").query("called == True")
    planted = pd.read_csv(simulated / "truth.tsv", sep="\t").query("change != 'none'")
    pairs = planted.merge(called, on="chrom", suffixes=("", "_called"))
    found = pairs.query("start < end_called and start_called < end").drop_duplicates(["chrom", "start"])
    assert len(found) >= 0.7 * len(planted) > 0
    assert called["subtype"].notna().all()
    for pattern in (
        *("replicates/scc.tsv", "replicates/stationary.tsv", "replicates/quality.tsv", "domains/*.tads.bed"),
        *("rearrangements/junctions.vcf", "rearrangements/copy_number.tsv", "rearrangements/effects.tsv"),
        *("differential/*/junctions.tsv", "differential/*/contacts.tsv"),
        *("domains/compartments.tsv", "differential/*/compartments.tsv", "differential/*/genes.tsv"),
        *(
            "differential/*/models/*.cif",
            "structure/*.cif",
            "structure/stationary.tsv",
            "tracks/*",
            "multiqc/*",
        ),
    ):
        assert any(path.stat().st_size for path in baseline.run.results.glob(pattern)), pattern


def test_the_page_agrees_with_the_tables_and_says_that_no_loop_was_found(baseline, check_page):
    assert "How many loops changed? None found" in words(baseline.run.results, "header")
    assert check_page(baseline.run.results)["tads"]


def test_a_published_map_zooms_out_to_one_tile_of_higlass(baseline):
    maps = list(baseline.run.results.glob("maps/*.mcool"))
    assert len(maps) == 6
    for path in maps:
        levels = [cooler.Cooler(f"{path}::{name}") for name in cooler.fileops.list_coolers(str(path))]
        assert min(level.shape[0] for level in levels) <= 256
        assert len({level.pixels()["count"][:].sum() for level in levels}) == 1


def test_names_and_paths_stay_text_and_inputs_stay_whole(baseline):
    assert not list(baseline.run.folder.rglob("pwned"))
    assert all(path.read_bytes() == before for path, before in baseline.before.items())
    plan = json.loads((baseline.run.results / "pipeline_info/plan.json").read_bytes())
    assert [sample["name"] for sample in plan["samples"]] == [row[0] for row in baseline.rows]
    assert plan["contrasts"][0]["blocks"]
    assert '<b>"x"</b>' not in baseline.report


def test_records_checksums_versions_and_parameters(baseline):
    info = baseline.run.results / "pipeline_info"
    expected = {path.name: hashlib.sha256(content).hexdigest() for path, content in baseline.before.items()}
    recorded = baseline.run.table("pipeline_info/checksums.tsv")
    assert {Path(row.file).name: row.sha256 for row in recorded.itertuples()} == expected
    versions = yaml.safe_load((info / "versions.yml").read_bytes())
    assert versions["Workflow"] == {"hicdelta": __version__, "Nextflow": STRICT}
    assert versions["Libraries"]["pandas"] == pd.__version__
    assert versions["HICDELTA:REPLICATES:AGREEMENT"] == {"hicdelta": __version__}
    parameters = json.loads((info / "params.json").read_bytes())
    assert (parameters["block"], parameters["fdr"]) == (baseline.column, 0.05)


def test_finished_results_outlast_a_stub_a_second_run_and_an_interrupted_one(
    baseline, pipeline, command, tmp_path
):
    results = baseline.run.results

    def everything():
        paths = (path for path in results.rglob("*") if path.is_file() and ".hicdelta" not in path.parts)
        return {path: path.read_bytes() for path in paths}

    before = everything()
    maps = [baseline.maps[index] for index in (2, 1, 0, 3)]
    swapped = [[*row[:2], path] for row, path in zip(baseline.rows, maps, strict=True)]
    sheet = write_sheet(tmp_path / "swapped.csv", swapped)
    arguments = ["run", pipeline, "--input", sheet, "--outdir", results]

    stub = start(tmp_path / "stub", *arguments, "-stub", version=OLDEST)
    assert stub.status and "-stub would replace the results" in stub.output
    new_plan = results / ".hicdelta/incoming/pipeline_info/plan.json"
    with interrupted(tmp_path / "first", *arguments, once=new_plan, by=signal.SIGINT):
        second = start(tmp_path / "second", *arguments, version=OLDEST)
    assert second.status and "Another run is writing" in second.output
    assert str(tmp_path / "first") in second.output
    assert everything() == before

    done = command("tracks", results, "--outdir", tmp_path)
    assert done.returncode == 0 and "has not finished. These are the results of the run before" in done.stderr


def test_resume_follows_the_parameters_there_and_back(baseline, pipeline):
    def resume(*changes):
        arguments = ["--input", baseline.sheet, *baseline.options, *changes, "-resume"]
        return start(baseline.run.folder, "run", pipeline, *arguments).succeeded()

    results = baseline.run.results
    assert (results / "pipeline_info/files.txt").read_text().split() == sorted(
        [*baseline.contents, *(f"multiqc/{path.name}" for path in results.glob("multiqc/*"))]
    )
    notes = next(results.glob("differential/*/models")) / "notes.txt"
    notes.write_text("the user's own\n")

    strict = resume("--min_effect", "9")
    assert {"COMPARE", "PILEUP", "ENRICH", "SUPERPOSE", "REPORT"} <= strict.processes()
    assert not strict.processes() & {"CHECK", "PREPARE", "MERGE", "AGREEMENT", "TADS", "SCORE", "RECONSTRUCT"}
    assert not any(path.stat().st_size for path in strict.results.glob("differential/*/changed.bed"))
    assert list(notes.parent.iterdir()) == [notes]
    notes.unlink()
    (aside,) = results.glob("outdated/*")
    moved = {str(path.relative_to(aside)): path.read_bytes() for path in aside.rglob("*") if path.is_file()}
    assert moved == {name: baseline.contents[name] for name in baseline.contents.keys() - strict.contents()}

    same = resume()
    assert same.tasks() == set()
    assert same.tasks("CACHED") == baseline.tasks
    assert differing(baseline.contents, same.contents()) == []


def test_a_killed_task_leaves_nothing_and_resume_gives_the_same_bytes(baseline, nextflow):
    arguments = ["--input", baseline.sheet, *baseline.options, "--skip_structure"]
    killed = nextflow(*arguments, "-c", HERE / "kill.config", version=OLDEST)
    assert killed.status != 0
    assert any(task.startswith("MERGE") for task in killed.tasks("FAILED"))
    assert list(killed.folder.glob("work/*/*/.draft-*.mcool")), "it was killed while writing"
    assert killed.contents() == {}
    assert not (killed.results / "report.html").exists()
    with pytest.raises(InputError, match="has not finished"):
        require_finished(killed.results)

    resumed = nextflow(*arguments, "-resume", version=OLDEST).succeeded()
    assert "PREPARE" not in resumed.processes()
    flat = {name: content for name, content in baseline.contents.items() if not re.search(IN_3D, name)}
    assert differing(flat, resumed.contents()) == []


@pytest.fixture
def served(simulated):
    """The address at which this machine serves the simulated maps."""
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=simulated)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_from_git_through_slurm_with_no_shared_inputs(baseline, pipeline, served, tmp_path):
    """Inputs are copied to scratch folders, two maps come by HTTP, and one job runs out of memory."""
    sources = [
        f"{served}/control_1.cool",
        f"{served}/control_2.cool?key=$(touch%20pwned)",
        *baseline.maps[2:],
    ]
    rows = [[*row[:2], source, row[3]] for row, source in zip(baseline.rows, sources, strict=True)]
    sheet = write_sheet(tmp_path / "samples.csv", rows, baseline.column)
    (tmp_path / "jobs").mkdir()
    run = start(
        tmp_path / "empty",
        *("run", f"file:{pipeline}/.git", "--input", sheet, *baseline.options),
        *(
            "-profile",
            "slurm",
            "-c",
            HERE / "slurm/institution.config",
            "--queue",
            "short",
            "--max_memory",
            "2GB",
        ),
        path=[HERE / "slurm"],
        NXF_SYNTAX_PARSER="v1",  # the strict one of 25.04 forgets the profiles when it is given -c
        NXF_OFFLINE="false",  # or Nextflow would not clone even a local repository
        SLURM_JOBS=str(tmp_path / "jobs"),
    ).succeeded()
    assert differing(baseline.contents, run.contents()) == []
    assert not list(tmp_path.rglob("pwned"))

    jobs = [
        path.read_text() for path in sorted((tmp_path / "jobs").glob("*.request"), key=lambda p: int(p.stem))
    ]
    assert len(jobs) == len(baseline.tasks) + 2, "with a retry, and the task that publishes"
    assert all("-p short" in job and "--account=lab" in job for job in jobs)
    memory = [int(job.split("--mem ")[1].split("M")[0]) for job in jobs if "_AGREEMENT_" in job]
    assert len(memory) == 2
    assert memory[0] < memory[1] == 2048, "more than before, but within --max_memory"
    assert all("-t 00:07:00" in job for job in jobs if "_REPORT_" in job), "the institution's own setting"
