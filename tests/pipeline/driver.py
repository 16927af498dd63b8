"""Starts Nextflow, and reads what a run leaves behind."""

import csv
import os
import re
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from hicdelta.io import nextflow

OLDEST, STRICT = "23.10.1", nextflow.PINNED_VERSION
QUIET = {"NXF_OFFLINE": "true", "NXF_DISABLE_CHECK_LATEST": "true", "NXF_ANSI_LOG": "false"}


@dataclass
class Run:
    folder: Path
    status: int
    output: str

    @property
    def results(self):
        return self.folder / "results"

    def succeeded(self):
        assert self.status == 0, self.output[-4000:]
        return self

    def trace(self):
        return pd.read_csv(self.results / "pipeline_info/trace.tsv", sep="\t")

    def tasks(self, status="COMPLETED"):
        """Such as 'PREPARE (control_1)'."""
        trace = self.trace()
        return {name.split(":")[-1] for name in trace["name"][trace["status"] == status]}

    def processes(self):
        return {task.split()[0] for task in self.tasks()}

    def table(self, name):
        return pd.read_csv(self.results / name, sep="\t")

    def contents(self):
        """The bytes of every result but those that record where and when it ran."""
        others = ("pipeline_info", "multiqc", "outdated", ".hicdelta")
        folders = [path.name for path in self.results.iterdir() if path.is_dir() and path.name not in others]
        files = [path for name in folders for path in (self.results / name).rglob("*") if path.is_file()]
        return {str(path.relative_to(self.results)): path.read_bytes() for path in files}


def steps_of(module):
    """The tools that a module starts."""
    source = (Path(__file__).parents[2] / "modules" / module / "main.nf").read_text()
    return set(re.findall(r"(?:hicdelta-|--then )(\w+) ", source))


def differing(first, second):
    assert len(first) > 20
    return sorted(name for name in first | second if first.get(name) != second.get(name))


def spawn(command, folder, environment):
    folder.mkdir(parents=True, exist_ok=True)
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # or every task would compile its libraries anew
    return subprocess.Popen(
        [str(word) for word in command],
        cwd=folder,
        env=QUIET | environment | {"NXF_HOME": str(folder / "nextflow-home")},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
        # A shell's background jobs ignore Ctrl-C, and so would what they start.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def launch(command, folder, environment):
    process = spawn(command, folder, environment)
    try:
        output, _ = process.communicate(timeout=3000)
    finally:
        process.terminate()
    return Run(folder, process.returncode, output)


def engine(version):
    """Without Maven, the user's own launcher fetches the version that NXF_VER names."""
    return nextflow.engine(version if shutil.which("mvn") else None)


def invocation(folder, *arguments, version=STRICT, path=(), **variables):
    """The newer version runs with the strict parser."""
    parser = {"NXF_SYNTAX_PARSER": "v2" if version == STRICT else "v1", "NXF_VER": version}
    environment = nextflow.environment() | parser | variables
    environment["PATH"] = os.pathsep.join([*map(str, path), environment["PATH"]])
    return [*engine(version), *arguments], folder, environment


def start(folder, *arguments, **options):
    """`nextflow ARGUMENTS` in `folder`."""
    return launch(*invocation(folder, *arguments, **options))


def run_foreign(maps, folder, *arguments, **options):
    """Copies single modules into the pipeline in foreign/, runs it, and checks the results."""
    here = Path(__file__).parent
    foreign = shutil.copytree(here / "foreign", folder / "foreign")
    for name in re.findall(r"modules/\w+", (foreign / "main.nf").read_text()):
        shutil.copytree(here.parents[1] / name, foreign / name)
    shutil.unpack_archive(here.parent / "release/results.tar.xz", foreign, filter="data")
    run = start(folder, "run", foreign, "--maps", maps / "*_1.cool", *arguments, **options).succeeded()
    called = pd.read_csv(run.results / "mine.tads.bed", sep="\t", header=None)
    tested = run.table("treatment/tads.tsv")
    assert set(tested["chrom"]) == {"chr2"} and tested["pvalue"].count() == len(called) > 5
    assert len(run.table("all/scc.tsv")) == 1 and len(run.table("all/quality.tsv")) == 2
    assert "subtype" in run.table("typed/tads.tsv")
    assert (run.results / "earlier/tracks/igv_session.xml").stat().st_size
    return run


@contextmanager
def interrupted(folder, *arguments, once, by, **options):
    """A run that stands still from when the file `once` exists, and gets the signal `by` after the block."""
    process = spawn(*invocation(folder, *arguments, **options))
    while not once.exists():
        assert process.poll() is None, process.stdout.read()
        time.sleep(0.05)
    process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        os.killpg(process.pid, by)
        process.send_signal(signal.SIGCONT)
        process.communicate(timeout=600)


def write_sheet(path, rows, *further_columns):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows([["sample", "condition", "matrix", *further_columns], *rows])
    return path


if __name__ == "__main__":  # before the tests, whose workers would otherwise fetch into one folder at once
    engine(OLDEST)
    engine(STRICT)
