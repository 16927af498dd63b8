"""The parts in other hands: another pipeline, an installed package, and Python."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from hicdelta import api
from hicdelta.cli import steps
from tests.pipeline.driver import STRICT, launch, run_foreign, write_sheet

UV = Path(sys.executable).with_name("uv")


def test_single_modules_run_in_another_pipeline(simulated, tmp_path):
    run_foreign(simulated, tmp_path)


def call(*words):
    subprocess.run([str(word) for word in words], check=True)


def run_installed(home, folder, *arguments):
    """With neither that environment nor this one on PATH."""
    path = [entry for entry in os.get_exec_path() if not Path(entry, "hicdelta").exists()]
    environment = os.environ | {"PATH": os.pathsep.join(path)}
    return launch([home / "bin/hicdelta", "run", *arguments], folder, environment).succeeded()


def test_pip_from_git_installs_the_wheels_files_and_they_run_three_conditions(pipeline, simulated, tmp_path):
    home = tmp_path / "environment"
    call(UV, "venv", "--quiet", "--python", sys.executable, home)
    libraries = ["-r", pipeline / "pyproject.toml", "-c", pipeline / "requirements.lock"]
    call(UV, "pip", "install", "--quiet", "--python", home, *libraries, "pip")  # uv has them at hand
    call(home / "bin/pip", "install", "--quiet", f"git+file://{pipeline}")
    assert {path.name for path in home.glob("bin/hicdelta-*")} == {f"hicdelta-{step}" for step in steps()}

    call(UV, "build", "--quiet", "--wheel", "--out-dir", tmp_path, pipeline)
    (wheel,) = map(zipfile.ZipFile, tmp_path.glob("*.whl"))
    (site,) = home.glob("lib/python*/site-packages")
    files = [path for path in site.glob("hicdelta/**/*") if path.is_file() and path.suffix != ".pyc"]
    assert {str(path.relative_to(site)): path.read_bytes() for path in files} == {
        name: wheel.read(name) for name in wheel.namelist() if name.startswith("hicdelta/")
    }

    names = {"control_1": "a", "control_2": "a", "treated_1": "b", "treated_2": "c"}
    rows = [[name, condition, simulated / f"{name}.cool"] for name, condition in names.items()]
    sheet = write_sheet(tmp_path / "samples.csv", rows)
    (tmp_path / "contrasts.csv").write_text("id,variable,reference,target\nlate,condition,a,c\n")
    options = ["--contrasts", tmp_path / "contrasts.csv", "--skip_structure"]
    run = run_installed(home, tmp_path / "empty", "--input", sheet, *options)
    assert {path.name for path in (run.results / "differential").iterdir()} == {"late", "all_conditions"}
    for name in ("late", "all_conditions"):
        assert run.table(f"differential/{name}/tads.tsv")["called"].eq(True).any()
    assert len(run.table("differential/all_conditions/sample_distances.tsv")) == 6


def test_run_says_what_to_install(command, tmp_path):
    (tmp_path / "java").symlink_to(shutil.which("java"))
    done = command("run", "--input", "x", env={"PATH": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)})
    assert done.returncode == 2
    assert "Install Nextflow" in done.stderr


@pytest.mark.parametrize("option", ["-with-tower", "-with-wave"])
def test_run_refuses_what_mavens_nextflow_cannot_do(command, tmp_path, option):
    done = command("run", "--input", "x", option, env={"PATH": str(tmp_path)})
    assert done.returncode == 2
    assert f"{option} needs a part of Nextflow" in done.stderr


@pytest.mark.parametrize("classes", ["", "some"])
def test_java_is_asked_once_for_its_classes_and_gets_them_if_it_gave_any(command, tmp_path, classes):
    (tmp_path / f"hicdelta/nextflow-{STRICT}").mkdir(parents=True)
    (tmp_path / "java").write_text(
        f"""#!/bin/sh
        for word; do case $word in -XX:ArchiveClassesAtExit=*)
            echo >> {tmp_path}/asked; printf '{classes}' > "${{word#*=}}";; esac; done
        echo "$@"
        """
    )
    (tmp_path / "java").chmod(0o755)
    for _ in range(2):
        done = command("run", "--input", "x", env={"PATH": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)})
        assert done.returncode == 0 and ("-XX:SharedArchiveFile=" in done.stdout) == bool(classes)
    assert (tmp_path / "asked").read_text() == "\n"


def test_run_prefers_the_users_nextflow_and_passes_everything_on(command, tmp_path):
    (tmp_path / "nextflow").write_text('#!/bin/sh\nprintf "%s\\n" "$@"\nexit 7\n')
    (tmp_path / "nextflow").chmod(0o755)
    arguments = ["--input", "a b;.csv", "-resume", "-with-tower", "-profile", "slurm", "-c", "site.config"]
    done = command("run", *arguments, env={"PATH": str(tmp_path)})
    assert done.returncode == 7
    assert done.stdout.splitlines() == ["run", str(Path(__file__).resolve().parents[2]), *arguments]


def test_the_python_api_gives_the_tools_results(simulated, tool, tmp_path):
    control, treated = (sorted(simulated.glob(f"{name}_*.cool")) for name in ("control", "treated"))
    called = api.tads(control[0], chromosomes="chr2")
    tested = api.difftad(control, treated, called, min_effect=0.3, block=[1, 2, 1, 2])

    tool("tads", control[0], "--chromosomes", "chr2", "--outdir", tmp_path)
    sides = [
        word for a, b in zip(control, treated, strict=True) for word in ("--reference", a, "--target", b)
    ]
    options = ["--min-effect", 0.3, *(word for block in "1212" for word in ("--block", block))]
    tool(
        "difftad", *sides, *options, "--tads", tmp_path / "control_1.tads.bed", "-o", tmp_path / "tested.tsv"
    )
    assert len(tested) == len(called) > 5
    written = api.read_table(tmp_path / "tested.tsv")[tested.columns]
    pd.testing.assert_frame_equal(tested.convert_dtypes(), written.convert_dtypes(), check_dtype=False)

    assert api.scc(control)["scc"].item() > api.scc([control[0], treated[0]])["scc"].item()
    assert set(api.compartments(control[:1], genes=simulated / "genes.bed")["compartment"]) >= {"A", "B"}
    coordinates, scores = api.reconstruct(control, method="mds", chromosomes="chr2")
    assert coordinates["x"].notna().sum() == scores["bins"].item()
    with pytest.raises(api.InputError, match="does not exist"):
        api.tads("-nowhere.cool")
