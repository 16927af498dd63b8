"""Runs of Nextflow are slow, so the maps are small and each run shows several things."""

import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.pipeline.driver import start, write_sheet

ROOT = Path(__file__).parents[2]
SHIPPED = ("bin", "conf", "containers", "modules", "subworkflows")


@pytest.fixture(scope="session")
def pipeline(tmp_path_factory):
    """A repository with a copy of the pipeline, which edits during the tests cannot disturb."""
    copy = tmp_path_factory.mktemp("repository") / "hicdelta"
    for name in SHIPPED:
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for path in ROOT.iterdir():
        if path.is_file() and path.name != ".git":  # in a worktree that file leads to the real repository
            shutil.copy(path, copy)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for words in (["init", "-q", "-b", "main"], ["add", "."], [*identity, "commit", "-q", "-m", "Copy"]):
        subprocess.run(["git", *words], cwd=copy, check=True)
    return copy


@pytest.fixture
def nextflow(pipeline, tmp_path):
    """Runs the pipeline in the test's folder."""
    return lambda *arguments, **options: start(tmp_path, "run", pipeline, *arguments, **options)


@pytest.fixture(scope="session")
def simulated(tool, tmp_path_factory):
    """As the demo, on a smaller genome."""
    folder = tmp_path_factory.mktemp("simulated")
    (folder / "genome").write_text("chr1\t20000000\nchr2\t12000000\n")
    tool("simulate", "--chromsizes", folder / "genome", "--outdir", folder)
    return folder


@pytest.fixture(scope="session")
def baseline(pipeline, simulated, tmp_path_factory):
    """The main job, where every name that a user can choose is also a shell command."""
    folder = tmp_path_factory.mktemp("baseline")
    canary = folder / "pwned"
    inputs = folder / "my $(touch pwned) lab's; data"
    plain = folder / "plain maps (2)"
    maps = [
        inputs / "a`touch pwned`;touch pwned;.cool",
        inputs / 'b "[x]" *$HOME.cool',
        plain / "-c (1) é.cool",
        plain / "link.cool",
    ]
    inputs.mkdir()
    plain.mkdir()
    maps[3].symlink_to(inputs / "d;touch pwned;")
    for name, path in zip(("control_1", "control_2", "treated_1", "treated_2"), maps, strict=True):
        shutil.copy(simulated / f"{name}.cool", path)
    genes = shutil.copy(simulated / "genes.bed", plain / "my genes.bed")

    names = [f"$(touch {canary})", f"a'; touch {canary}; '", '<b>"x"</b> `touch pwned`', "=1+1"]
    conditions = ["wild type; touch pwned"] * 2 + ["k'o $PATH"] * 2
    cells = [maps[0].name, maps[1], f"../{plain.name}/{maps[2].name}", maps[3]]
    column = "day'; touch pwned; echo '$x"
    rows = [list(row) for row in zip(names, conditions, cells, "1212", strict=True)]
    sheet = write_sheet(inputs / "sheet;touch pwned;.csv", rows, column)
    options = ["--genes", genes, "--block", column, "--chromosomes", "1,chr2"]
    before = {path: path.read_bytes() for path in [*maps, sheet, genes]}

    run = start(folder, "run", pipeline, "--input", sheet, *options).succeeded()
    return SimpleNamespace(
        run=run,
        tasks=run.tasks(),
        contents=run.contents(),
        report=(run.results / "report.html").read_text(encoding="utf-8"),
        sheet=sheet,
        rows=rows,
        column=column,
        options=options,
        maps=maps,
        before=before,
    )
