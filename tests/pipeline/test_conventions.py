"""What is stated in two places must agree."""

import collections
import json
import os
import re
import shlex
import signal
import tomllib
from pathlib import Path

import pytest
import typer
import yaml

from benchmarks.harness import peer_python
from hicdelta import __version__, cli
from hicdelta.cli import steps
from hicdelta.features import NAMES
from tests.pipeline.driver import OLDEST, STRICT, engine, launch, start, steps_of

ROOT = Path(__file__).parents[2]
SCHEMA = json.loads((ROOT / "nextflow_schema.json").read_text())
RULES = {name: rule for group in SCHEMA["$defs"].values() for name, rule in group["properties"].items()}
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def test_every_step_has_a_script_and_an_entry_point():
    expected = {f"hicdelta-{step}" for step in steps()}
    assert {path.name for path in ROOT.glob("bin/hicdelta-*") if path.stat().st_mode & 0o100} == expected
    assert set(PROJECT["scripts"]) == expected | {"hicdelta"}
    assert PROJECT["version"] == __version__


@pytest.mark.parametrize("path", sorted(ROOT.glob("modules/*/main.nf")), ids=lambda path: path.parent.name)
def test_modules_follow_the_conventions(path):
    source, meta = path.read_text(), yaml.safe_load(path.with_name("meta.yml").read_text())
    assert meta["name"] == path.parent.name
    assert set(meta["output"]) == set(re.findall(r"emit: (\w+)", source)) >= {"versions"}
    assert re.search(rf"container .*hicdelta-\w+:{__version__}", source)
    parts = ("stub:", "label 'process_", "ext meta: { meta }", "${moduleDir}/environment.yml")
    assert all(part in source for part in parts)
    assert all(f"task.ext.{name}" in source for name in ("when", "args", "run_args", "prefix"))
    assert "${run_args} ${args}" in source
    declared = source.split("input:\n")[1].split("output:")[0]
    listed = [
        name for each in meta["input"] for one in (each if isinstance(each, list) else [each]) for name in one
    ]
    assert listed == re.findall(r"\b(?:val|path)[( ](\w+)", declared)
    assert not re.search(r"^include|params\.|projectDir|meta\.(?!id\b)|meta\[", source, re.M), (
        "it stands alone"
    )


def test_a_file_that_has_includes_is_included_from_one_folder_only():
    """The strict parser of 25.04 would read it once for each, and refuse its includes as duplicates."""
    folders = collections.defaultdict(set)
    for path in [ROOT / "main.nf", *ROOT.glob("subworkflows/**/*.nf")]:
        for name in re.findall(r"^include .* from '(.*)'", path.read_text(), re.MULTILINE):
            target = (path.parent / name).resolve()
            folders[target / "main.nf" if target.is_dir() else target.with_suffix(".nf")].add(path.parent)
    shared = [path for path, users in folders.items() if len(users) > 1]
    assert shared and [path for path in shared if "\ninclude " in "\n" + path.read_text()] == []


def test_each_module_is_given_its_own_meta():
    """So that it gets the parameters that the schema gives it, and -resume sees them."""
    included = set()
    for path in ROOT.glob("subworkflows/**/*.nf"):
        source = path.read_text()
        for module in re.findall(r"include \{.*\} from '.*modules/(\w+)'", source):
            for step in steps_of(module):
                assert f"('{step}', " in source, f"{step} in {path}"
            included.add(module)
    alone = set(re.findall(r"modules/(\w+)", (ROOT / "tests/pipeline/foreign/main.nf").read_text()))
    assert included | alone == {path.name for path in ROOT.glob("modules/*")}, "some test must run each"
    assert "ext.args =" not in "".join(path.read_text() for path in ROOT.glob("conf/*")), "it is the user's"


@pytest.mark.parametrize(
    ("parameter", "module"),
    [(name, module) for name, rule in RULES.items() for module in rule.get("steps", ())],
)
def test_a_steps_tool_takes_its_parameters_with_the_same_defaults_and_choices(parameter, module):
    rule = RULES[parameter]
    options = {each.name: each for each in typer.main.get_command(cli.step_app(module)).params}
    name = rule.get("option", parameter)
    option = options[(name.get(module, parameter) if isinstance(name, dict) else name).replace("-", "_")]
    assert rule.get("kind", "tads") in NAMES
    if "default" in rule:
        assert rule["default"] == option.default
    if "enum" in rule:
        assert set(rule["enum"]) == set(option.type_descriptor.choices)


def test_a_task_is_retried_for_want_of_memory_but_not_after_a_crash():
    retried = re.search(r"exitStatus in \[(.*?)\]", (ROOT / "conf/resources.config").read_text())[1].split(
        ", "
    )
    assert str(cli.OUT_OF_MEMORY) in retried
    crashes = [cli.CRASH, *(128 + number for number in (signal.SIGSEGV, signal.SIGABRT, signal.SIGBUS))]
    assert not set(map(str, crashes)) & set(retried)


def settings(pipeline, folder, profile, version):
    run = start(folder, "config", "-flat", "-profile", profile, pipeline, version=version).succeeded()
    pairs = (line.split(" = ", 1) for line in run.output.splitlines() if " = " in line)
    return {name: value.strip("'") for name, value in pairs}


def test_the_parameters_that_the_config_reads_have_the_schemas_defaults(pipeline, tmp_path):
    found = settings(pipeline, tmp_path, "conda", OLDEST)
    defaults = {
        name.removeprefix("params."): value for name, value in found.items() if name.startswith("params.")
    }
    assert int(defaults.pop("max_cpus")) >= 1
    assert defaults == {
        name: str(rule.get("default", "false" if rule["type"] == "boolean" else "null"))
        for name, rule in RULES.items()
        if name in defaults
    }
    assert (found["manifest.version"], found["conda.enabled"]) == (__version__, "true")


@pytest.mark.parametrize(
    ("profile", "version", "expected"),
    [
        ("awsbatch", OLDEST, {"process.executor": "awsbatch", "docker.enabled": "true"}),
        ("googlebatch", OLDEST, {"process.executor": "google-batch", "params.max_memory": "64 GB"}),
        ("slurm,singularity", STRICT, {"process.executor": "slurm", "singularity.enabled": "true"}),
        ("docker", OLDEST, {"docker.enabled": "true"}),
    ],
)
def test_profiles_parse(pipeline, tmp_path, profile, version, expected):
    """The clouds' on the older version, since the newer one would fetch their plugins."""
    assert expected.items() <= settings(pipeline, tmp_path, profile, version).items()


def test_help_comes_from_the_schema(nextflow, tool):
    run = nextflow("--help").succeeded()
    for text in (run.output, tool("run", "--help")):
        assert all(f"--{name} " in text and rule["description"] in text for name, rule in RULES.items())
    assert not run.results.exists()


def test_nf_cores_validator_accepts_the_schema(pipeline, tmp_path):
    (tmp_path / "nextflow").write_text(f'#!/bin/sh\nexec {shlex.join(engine(STRICT))} "$@"\n')
    (tmp_path / "nextflow").chmod(0o755)
    variables = {
        "PATH": f"{tmp_path}:{os.environ['PATH']}",
        "HOME": str(tmp_path),
        "NFCORE_NO_VERSION_CHECK": "1",
    }
    command = [
        peer_python("nfcore", timed=False).with_name("nf-core"),
        "pipelines",
        "schema",
        "lint",
        pipeline,
    ]
    run = launch(command, tmp_path, os.environ | variables | {"COLUMNS": "200"}).succeeded()
    assert "Default parameters match schema validation" in run.output, run.output
    # nf-core would have each parameter stated again in nextflow.config. That must be its only remark.
    remarks = re.findall(r"^[ -]+([a-z_]+): (.*?) *$", run.output, re.MULTILINE)
    assert {remark for _, remark in remarks} == {"Not in pipeline parameters. Check `nextflow.config`."}
