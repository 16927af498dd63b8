"""Real maps, and experiments that allow only part of the work."""

import json
import shutil
import signal
from pathlib import Path

import pandas as pd
import pytest

from hicdelta.errors import InputError
from hicdelta.io.maps import open_map
from hicdelta.io.results_folder import ResultsFolder
from hicdelta.io.run_record import require_finished
from tests.pipeline.driver import OLDEST, differing, interrupted, write_sheet
from tests.report.agreement import check_methods
from tests.report.pages import words


def test_real_replicated_set(nextflow, data, tmp_path, check_page):
    genes = pd.read_csv(data / "hg19/genes.bed.gz", sep="\t", header=None)
    density = (genes[1][genes[0] == "chr22"] // 500_000 * 500_000).value_counts().sort_index()
    (tmp_path / "a.bg").write_text("".join(f"chr22 {at} {at + 500_000} {n}\n" for at, n in density.items()))
    options = ["--genes", data / "hg19/genes.bed.gz", "--signal", "ATAC=a.bg", "--design", "~ condition"]
    options += ["--expression", data / "hct116/proseq_deseq2.tsv.gz"]
    options += [
        "--active_signal",
        "ATAC",
        "--peaks",
        f"CTCF={data}/hg19/gm12878_ctcf.broadPeak.gz,{data}/hg19/genes.bed.gz",
    ]
    run = nextflow("--input", data / "hct116/samples.csv", *options, version=OLDEST).succeeded()
    assert set(run.table("signal/profiles.tsv")["track"]) == {"ATAC", "CTCF", "genes"}
    assert run.table("differential/low_cohesin_vs_untreated/expression.tsv")["pvalue"].notna().any()
    assert '"track"' in (run.results / "pipeline_info/settings.jsonl").read_text()
    assert "WARN" not in run.output
    assert len(run.table("replicates/scc.tsv").dropna(subset="scc")) == 15
    tads = run.table("differential/low_cohesin_vs_untreated/tads.tsv")
    assert {"chrom", "start", "end", "effect", "pvalue", "padj", "called"} <= set(tads)
    # TADs weaken without cohesin (Rao et al. 2017).
    assert tads.query("called == True")["strength"].median() < 0
    assert list(run.results.glob("structure/*.chr22.cif"))
    assert check_page(run.results)["tads"]


def test_maps_too_coarse_for_tads_still_give_compartments(nextflow, data, tmp_path):
    """With a design, in which the animals' numbers stand for a time."""
    rows = [
        [f"{s}_{t}", f"t{t}", data / f"pig/{s}_rep{t}.cool", s, t]
        for s in ("stage1", "stage2")
        for t in "213"
    ]
    sheet = write_sheet(tmp_path / "samples.csv", rows, "stage", "time")
    (tmp_path / "terms.csv").write_text("term\nstage\ntime\n")
    design = ["--design", "~ stage + time", "--contrasts", "terms.csv"]
    run = nextflow("--input", sheet, *design, "--skip_structure").succeeded()
    reading = ResultsFolder(run.results).plan.reading
    assert reading and all(sentence in run.output.split("PREPARE")[0] for sentence in reading)
    assert run.table("differential/time/compartments.tsv")["pvalue"].notna().sum() > 100
    states = run.table("differential/all_conditions/compartment_states.tsv")
    assert list(states.filter(like=".score")) == ["t1.score", "t2.score", "t3.score"]
    assert not run.processes() & {"TADS", "PILEUP", "RECONSTRUCT"}
    assert run.table("differential/stage2_vs_stage1/compartments.tsv")["pvalue"].notna().sum() > 100
    check_methods(run.results)
    assert "How many loops changed? Not sought" in words(run.results, "header")
    assert all(sentence in words(run.results, "header") for sentence in reading)


def test_the_papers_methods_on_given_tads_without_replicates(nextflow, tool, tmp_path, check_page):
    """The treated map also has changed loops, and a deletion."""
    simulated = tmp_path / "maps"
    (tmp_path / "genome").write_text("chr1\t3000000\nchr2\t20000000\n")
    planted = ["--loops", 1, "--share", 0.3, "--rearrangement", "deletion", "--replicates", 1]
    planted += ["--contacts", 3e6, "--size", 2]
    tool("simulate", "--chromsizes", tmp_path / "genome", *planted, "--outdir", simulated)
    rows = [[name, name, simulated / f"{name}_1.cool"] for name in ("control", "treated")]
    options = ["--tads", simulated / "tads.bed", "--method", "diffdomain", "--structure_method", "mds"]
    chosen = {"compartment_resolution": 200_000, "boundary_min_effect": 0.3, "compartment_min_effect": 0.7}
    chosen |= {"loop_resolution": 50_000, "assumed_variation": 0.02, "compartment_variation": 0.25}
    chosen |= {"contact_resolution": 100_000, "contact_min_effect": 0.4}
    options += [f"--{name}={value}" for name, value in chosen.items()]
    options += ["--loops", simulated / "loops.bedpe", "--genes", simulated / "genes.bed"]
    options += ["--scc_resolution", "75kb", "--structure_resolution", "500kb"]
    sheet = write_sheet(tmp_path / "samples.csv", rows)
    run = nextflow("--input", sheet, *options, "--chromosomes", "chr2").succeeded()
    used = ResultsFolder(run.results).used
    assert {name: used("compare", name) for name in chosen} == {name: [chosen[name]] for name in chosen}
    sizes = [used(step, "resolution") for step in ("scc", "reconstruct", "compartments")]
    assert sizes == [[75_000], [500_000], [200_000]]
    tested = run.table("differential/treated_vs_control/tads.tsv")
    given = pd.read_csv(simulated / "tads.bed", sep="\t", header=None)
    assert sorted(tested[["chrom", "start", "end"]].values.tolist()) == given[[0, 1, 2]].values.tolist()
    assert set(tested.dropna(subset="pvalue")["chrom"]) == {"chr2"}
    assert set(tested["method"]) == {"diffdomain"}
    assert set(run.table("structure/control.scores.tsv")["method"]) == {"mds"}
    for kind in ("boundaries", "loops", "compartments", "contacts"):
        assert (run.results / f"differential/treated_vs_control/{kind}.tsv").exists()
    for said in ("Copy number and junctions", ": deletion chr2", "rest on an assumption"):
        assert said in words(run.results, "header")
    checked = check_page(run.results)
    assert checked["boundaries"] and checked["loops"]


def test_single_sample(nextflow, simulated, tmp_path):
    lanes = [simulated / f"control_{lane}.cool" for lane in (1, 2)]
    sheet = write_sheet(tmp_path / "samples.csv", [["only", "only", lane] for lane in lanes])
    run = nextflow("--input", sheet, "--skip_structure", "false", "--chromosomes", "2").succeeded()
    assert {"TADS", "COMPARTMENTS", "RECONSTRUCT", "REPORT"} <= run.processes()
    assert not run.processes() & {"MERGE", "SCORE"}
    assert len(run.table("replicates/quality.tsv")) == 1 and not (run.results / "replicates/scc.tsv").exists()
    assert set(run.table("structure/only.coordinates.tsv")["chrom"]) == {"chr2"}
    summed = open_map(run.results / "maps/only.mcool").contacts_within("chr2")
    assert summed == sum(open_map(lane).contacts_within("chr2") for lane in lanes)


def test_single_condition_into_the_first_releases_results_for_three(nextflow, simulated, tmp_path):
    def files(folder):
        return {
            str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()
        }

    shutil.unpack_archive(Path(__file__).parents[1] / "release/results.tar.xz", tmp_path, filter="data")
    old = files(tmp_path / "results")
    (tmp_path / "results/domains/mine.bed").write_text("mine")

    rows = [[name, "control", simulated / f"{name}.cool"] for name in ("control_1", "control_2")]
    (tmp_path / "loops.bedpe").write_text("1\t2000000\t2025000\t1\t2500000\t2525000\n")
    (tmp_path / "ctcf.bed").write_text("chr1\t2010000\t2010019\t+\nchr1\t2510000\t2510019\t-\n")
    options = ["--loops", "loops.bedpe", "--ctcf", "ctcf.bed", "--skip_structure", "--method", "diffdomain"]
    run = nextflow("--input", write_sheet(tmp_path / "samples.csv", rows), *options).succeeded()
    assert run.table("loops/anchors.tsv")["orientation"].tolist() == ["convergent"]
    assert run.table("loops/strength.tsv")["features"].tolist() == [1, 1]
    assert run.table("scores/loops.tsv")["control_1"].notna().tolist() == [True]
    assert run.table("replicates/scc.tsv")["scc"].item() > 0.5
    assert (run.results / "domains/control.tads.bed").stat().st_size
    assert not (run.results / "differential").exists()
    require_finished(run.results)
    assert (run.results / "domains/mine.bed").read_text() == "mine"
    (aside,) = run.results.glob("outdated/*")
    assert differing(old, files(aside)) == ["pipeline_info/files.txt"]


def test_resume_reruns_only_what_a_change_touches(nextflow, pipeline, simulated, tool, tmp_path):
    """With stubs, since only the wiring matters."""
    maps = shutil.copytree(simulated, tmp_path / "maps")
    arguments = ["--input", maps / "samples.csv", "-stub", "-resume"]
    record = tmp_path / "results/pipeline_info/run.json"
    with interrupted(tmp_path, "run", pipeline, *arguments, version=OLDEST, once=record, by=signal.SIGKILL):
        pass  # a run that has died keeps no other out
    nextflow(*arguments[:-1], version=OLDEST).succeeded()
    with pytest.raises(InputError, match="empty files of a run with -stub"):
        require_finished(tmp_path / "results")

    tool("simulate", "--chromsizes", maps / "genome", "--seed", 1, "--outdir", tmp_path / "other")
    shutil.copy(tmp_path / "other/treated_2.cool", maps)
    header, *rows = (maps / "samples.csv").read_text().splitlines()
    rows.insert(1, f"added,treated,{tmp_path / 'other/treated_1.cool'}")
    (maps / "samples.csv").write_text("\n".join([header, *rows]))
    # This run also dies halfway through putting its files in place, and the next must mend the folder.
    page = tmp_path / "results/.hicdelta/incoming/report.html"
    (tmp_path / "break.config").write_text(
        f"process {{ withName: '.*:PUBLISH' {{ beforeScript = 'rm {page}' }} }}"
    )
    changed = nextflow(*arguments, "-c", "break.config", version=OLDEST)
    assert changed.status and json.loads(record.read_bytes())["state"] == "publishing"
    assert "could not be put in" in changed.output and f"NoSuchFile: {page}" in changed.output
    assert {task for task in changed.tasks() if "PREPARE" in task} == {
        "PREPARE (added)",
        "PREPARE (treated_2)",
    }
    assert {"MERGE (control)", "TADS (control)", "RECONSTRUCT (control)"} <= changed.tasks("CACHED")
    assert not any("treated" in task for task in changed.tasks("CACHED") - {"PREPARE (treated_1)"})
    everything = changed.tasks() | changed.tasks("CACHED")

    edit = pipeline / "bin/hicdelta/edited.py"
    edit.write_text("# any change to the code\n")
    try:
        assert nextflow(*arguments, version=OLDEST).succeeded().tasks() == everything
    finally:
        edit.unlink()
    mended = json.loads(record.read_bytes())
    assert mended["state"] == "finished"
    assert all((tmp_path / "results" / name).exists() for name in [*mended["files"], "report.html"])
