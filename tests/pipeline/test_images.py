"""Each module's image and environment hold the libraries that its step can load, and no others."""

import ast
import functools
import re
import sys
import tomllib
from pathlib import Path

import pytest
import yaml

from hicdelta.features import NAMES
from tests.pipeline.driver import steps_of

ROOT = Path(__file__).parents[2]
IMAGE_OF = {
    path.parent.name: re.search(r"hicdelta-(\w+):", path.read_text())[1]
    for path in sorted(ROOT.glob("modules/*/main.nf"))
}
# Only a result's draw() loads these, and no module draws.
DRAWING = re.compile(r"matplotlib|hicdelta\.(api\.(drawing|\w+_figures)|report\.paper)")
PACKAGES = {"sklearn": "scikit-learn", "yaml": "pyyaml", "zlib_ng": "zlib-ng", "pydantic_core": "pydantic"}


def libraries_of(image, inherited=True):
    lines = re.findall(r"^[^#\n].*", (ROOT / f"containers/images/{image}.txt").read_text(), re.MULTILINE)
    parents = [line.removeprefix("-r ").removesuffix(".txt") for line in lines if line.startswith("-r ")]
    own = {line for line in lines if not line.startswith("-r ")}
    return own.union(*map(libraries_of, parents if inherited else []))


def imported_in(node):
    """Also within functions, but not for type checkers or in a result's draw() and chart()."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Import):
            yield from (alias.name for alias in child.names)
        elif isinstance(child, ast.ImportFrom):
            yield from (f"{child.module}.{alias.name}" for alias in child.names)
        elif isinstance(child, ast.If) and ast.unparse(child.test) == "TYPE_CHECKING":
            continue
        elif not (isinstance(child, ast.FunctionDef) and child.name in ("draw", "chart")):
            yield from imported_in(child)


@functools.cache
def imports_of(name):
    path = ROOT.joinpath("bin", *name.split("."))
    source = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    found = set(imported_in(ast.parse(source.read_text()))) if source.is_file() else set()
    if name in ("hicdelta.features.kinds", "hicdelta.features.kind_named"):  # these import by name
        found |= {f"hicdelta.features.{kind}.kind" for kind in NAMES}
    return found | {name.rpartition(".")[0] or name}


def needs_of(module):
    reached, waiting = set(), {"hicdelta.cli", *(f"hicdelta.api.steps.{step}" for step in steps_of(module))}
    while waiting:
        reached |= waiting
        ours = [name for name in waiting if name.startswith("hicdelta")]
        waiting = {name for each in ours for name in imports_of(each) if not DRAWING.match(name)} - reached
    tops = {name.partition(".")[0] for name in reached} - {"hicdelta", *sys.stdlib_module_names}
    return {PACKAGES.get(name, name) for name in tops}


@pytest.mark.parametrize("module", IMAGE_OF)
def test_a_modules_image_has_what_it_needs_and_its_environment_the_same(module):
    libraries = libraries_of(IMAGE_OF[module])
    assert needs_of(module) <= libraries, f"Add it to containers/images/{IMAGE_OF[module]}.txt"
    environment = yaml.safe_load((ROOT / "modules" / module / "environment.yml").read_text())
    pins = environment["dependencies"][-1]["pip"]
    assert {pin.split("==")[0] for pin in pins} == libraries, "Run `make lock`"
    assert set(pins) <= {line.split(" ;")[0] for line in (ROOT / "requirements.lock").read_text().split("\n")}


@pytest.mark.parametrize("image", sorted(path.stem for path in ROOT.glob("containers/images/*.txt")))
def test_an_image_adds_no_library_that_none_of_its_modules_needs(image):
    needed = set().union(*(needs_of(module) for module in IMAGE_OF if IMAGE_OF[module] == image))
    assert libraries_of(image, inherited=False) <= needed
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert libraries_of(image) <= {re.split("[>=]", each)[0] for each in declared}
