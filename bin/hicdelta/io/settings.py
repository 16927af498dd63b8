"""The settings that steps really used: a line of JSON for each, with its `step` and its `settings`."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

Settings = dict[str, Any]


def append_settings(step: str, settings: Mapping[str, Any], path: Path) -> None:
    line = json.dumps({"step": step, "settings": settings}, sort_keys=True, default=_plain)
    with path.open("a", encoding="utf-8") as file:
        file.write(line + "\n")


def parse_settings(text: str) -> dict[str, list[Settings]]:
    """For each step, its settings. There are several where its tasks differed, as contrasts can."""
    by_step: dict[str, list[Settings]] = {}
    for record in map(json.loads, text.splitlines()):
        by_step.setdefault(record["step"], []).append(record["settings"])
    return by_step


def _plain(value: object) -> object:
    return value.tolist() if hasattr(value, "tolist") else str(value)  # numpy's numbers, and paths
