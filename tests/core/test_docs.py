"""The docs against the code."""

import functools
import re
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from docs.write_columns import FOLDER, pages
from hicdelta.cli import step_app, steps
from hicdelta.io import nextflow
from hicdelta.results import all_tables

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def text_of(path):
    return path.read_text(encoding="utf-8")


def test_the_pages_of_columns_follow_from_the_declarations():
    assert {path.name: text_of(path) for path in FOLDER.iterdir()} == pages(), "Run `make docs`"
    assert sum(text.count("\n## ") for text in pages().values()) == len(all_tables())


def test_other_pages_explain_only_declared_columns():
    declared = {name for table in all_tables() for name in table.names}
    for page in ROOT.glob("docs/*.md"):
        for rows in re.findall(r"^\| Column[^|]*\| Meaning \|\n((?:\|.*\n)+)", text_of(page), re.M):
            first_cells = " ".join(re.findall(r"^\|([^|]*)", rows, re.M))
            assert set(re.findall(r"`(\w+)`", first_cells)) <= declared, page.name


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_a_page_and_a_heading(page):
    for file, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        if heading:
            titles = re.findall(r"^#+ (.*)", text_of(target), re.M)
            anchors = [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
            repeated = [f"{anchor}-1" for anchor in anchors if anchors.count(anchor) > 1]
            assert heading in anchors + repeated, f"{file}#{heading}"


def test_the_overview_lists_every_command_once_with_the_pipelines_own_last():
    text = subprocess.run([sys.executable, "-m", "hicdelta", "--help"], capture_output=True, text=True).stdout
    listed = re.findall(r"^│ ([a-z]+) ", text, re.M)
    assert sorted(listed) == sorted(steps())
    assert (
        text.index("│ run ") < text.index("│ difftad ") < text.index("Used by the") < text.index("│ publish ")
    )


@functools.cache
def options_of(step):
    if step == "run":
        return {f"--{name}" for name in nextflow.parameters()}
    options = typer.main.get_command(step_app(step)).params
    return {name for each in options for name in (*each.opts, *each.secondary_opts)}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_commands_have_the_options_that_the_pages_give_them(page):
    text = text_of(page).replace("\\\n", "").replace("nextflow run", "hicdelta run")
    text = text.replace(" --then ", "\nhicdelta ")
    for step, rest in re.findall(r"(?:^|`)hicdelta ([a-z]+) ([^`\n]*)", text, re.M):
        if given := set(re.findall(r"(?<= )--[\w-]+", " " + rest)) - {"--help"}:
            assert given <= options_of(step), f"hicdelta {step} {rest}"
