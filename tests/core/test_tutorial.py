"""docs/python.md, run as a reader would."""

import re
from pathlib import Path

import bioframe
from matplotlib.image import imread

from hicdelta import api

TUTORIAL = Path(__file__).parents[2] / "docs" / "python.md"


def test_the_tutorial_finds_the_planted_changes_and_draws_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in re.findall(r"```python\n(.*?)```", TUTORIAL.read_text(encoding="utf-8"), re.S):
        exec(block, names)

    assert set(names["scc"].agreement["verdict"]) == {"agrees"}
    planted = names["truth"].query("change != 'none'")
    found = names["changed"]
    assert (bioframe.coverage(planted, found)["coverage"] > 0).mean() >= 0.8
    assert (bioframe.coverage(found, planted)["coverage"] > 0).mean() >= 0.8
    assert api.read_table("tads.tsv")["called"].sum() == len(found)
    paired = names["paired"].tables["tads"].query("called")
    assert (bioframe.coverage(planted, paired)["coverage"] > 0).mean() >= 0.8
    assert all(imread(name).std() > 0.05 for name in ("volcano.png", "top_change.png"))
