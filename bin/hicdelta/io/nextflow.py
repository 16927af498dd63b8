"""Finds the pipeline, and a Nextflow to run it with."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from hicdelta.errors import InputError

PINNED_VERSION = "25.04.4"
PACKAGE = Path(__file__).resolve().parents[1]
# A wheel holds the pipeline inside the package; a checkout holds the package inside the pipeline.
PIPELINE = PACKAGE / "pipeline" if (PACKAGE / "pipeline").is_dir() else PACKAGE.parents[1]

OPENED_PACKAGES = (
    *("java.lang", "java.io", "java.nio", "java.net", "java.util", "java.util.regex", "java.nio.file.spi"),
    *("java.util.concurrent.locks", "java.util.concurrent.atomic", "sun.nio.ch", "sun.nio.fs"),
    *(f"sun.net.www.protocol.{protocol}" for protocol in ("http", "https", "ftp", "file")),
    *("jdk.internal.misc", "jdk.internal.vm"),
)
# Nextflow mostly waits, so a plain compiler and collector leave the cores to the tasks.
JAVA_OPTIONS = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms128m", "-Dfile.encoding=UTF-8")
# These need the library lib-trace, which Nextflow's makers have not published for Maven.
REPORTING_OPTIONS = ("-with-tower", "-with-wave", "-with-fusion", "-with-weblog")


def parameters() -> dict[str, str]:
    """The description of each of the pipeline's parameters."""
    schema = json.loads((PIPELINE / "nextflow_schema.json").read_text(encoding="utf-8"))
    groups = [group["properties"] for group in schema["$defs"].values()]
    return {name: rule["description"] for group in groups for name, rule in group.items()}


def environment() -> dict[str, str]:
    """Tasks must find this Python, since it has the libraries."""
    path = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    return {"NXF_DISABLE_CHECK_LATEST": "true", **os.environ, "PATH": path}


def run_command(arguments: list[str]) -> list[str]:
    """The command that runs the pipeline with these parameters and options."""
    asked = [word for word in arguments if word.partition("=")[0] in REPORTING_OPTIONS]
    if asked and not shutil.which("nextflow"):
        raise InputError(
            f"{asked[0]} needs a part of Nextflow that Maven cannot fetch",
            "Install Nextflow itself, which `hicdelta run` then uses, or leave the option out",
        )
    return [*engine(), "run", str(PIPELINE), *arguments]


def engine(version: str | None = None) -> list[str]:
    """The command that starts Nextflow: the user's own, unless a `version` is asked for."""
    if version is None and (installed := shutil.which("nextflow")):
        return [installed]
    java = shutil.which("java")
    if java is None:
        raise InputError(
            "Neither Nextflow nor Java is on PATH", "Install Java 17 or later, and Nextflow or Maven"
        )
    opens = [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in OPENED_PACKAGES]
    jars = _jars(version or PINNED_VERSION)
    own, launcher = [java, *opens, *JAVA_OPTIONS], ["-cp", f"{jars}/*", "nextflow.cli.Launcher"]
    archive = _class_archive(own, launcher, jars / "classes.jsa")
    return [*own, *archive, *shlex.split(os.environ.get("NXF_OPTS", "")), *launcher]


def _class_archive(java: list[str], launcher: list[str], archive: Path) -> list[str]:
    """Java starts two seconds sooner from the classes that it loaded before. Any other Java ignores them."""
    if not archive.exists() and os.access(archive.parent, os.W_OK):
        with tempfile.TemporaryDirectory(dir=archive.parent) as folder:
            draft = Path(folder, archive.name)
            command = [*java, f"-XX:ArchiveClassesAtExit={draft}", *launcher, "run", str(PIPELINE), "--help"]
            subprocess.run(command, cwd=folder, env=environment(), capture_output=True)
            draft.touch()  # where Java makes none, an empty one spares a further attempt
            draft.replace(archive)
    is_made = archive.exists() and archive.stat().st_size
    return [f"-XX:SharedArchiveFile={archive}", "-Xlog:cds*=off"] if is_made else []


def _jars(version: str) -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "hicdelta"
    jars = cache / f"nextflow-{version}"
    if jars.is_dir():
        return jars
    maven = shutil.which("mvn")
    if maven is None:
        raise InputError(
            "Nextflow is not on PATH", "Install Nextflow 23.10 or later, or Maven to fetch it with"
        )
    print(f"Fetching Nextflow {version} into {cache}, once.", file=sys.stderr)
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache) as draft:
        shutil.copy(Path(__file__).with_name("nextflow.pom.xml"), Path(draft, "pom.xml"))
        goal = ["dependency:copy-dependencies", "-DincludeScope=runtime", "-DoutputDirectory=jars"]
        command = [maven, "--quiet", "--batch-mode", f"-Dnextflow.version={version}", *goal]
        if subprocess.run(command, cwd=draft, stdout=sys.stderr).returncode:
            raise InputError(
                f"Maven could not fetch Nextflow {version}", "Check the network, or install Nextflow"
            )
        if not jars.is_dir():  # another run may have got there first
            Path(draft, "jars").rename(jars)
    return jars
