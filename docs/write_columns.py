"""Writes docs/columns/ from the declarations in hicdelta.results: `make docs`."""

import importlib
import pkgutil
import re
from pathlib import Path

from hicdelta import results
from hicdelta.results import Table

FOLDER = Path(__file__).parent / "columns"
KINDS = {str: "text", int: "integer", float: "number", bool: "true or false"}
LEGEND = "A column marked * is there only with some methods or inputs, or is absent from older results."


def pages() -> dict[str, str]:
    """The text of each page, by its file's name. Each module of `results` has one."""
    texts = {}
    for area in pkgutil.iter_modules(results.__path__):
        module = importlib.import_module(f"hicdelta.results.{area.name}")
        tables = [value for value in vars(module).values() if isinstance(value, Table)]
        if tables:
            parts = [
                f"<!-- `make docs` writes this page from bin/hicdelta/results/{area.name}.py. -->",
                f"# {module.__doc__.splitlines()[0].removesuffix('.')}",
                "[Outputs](../outputs.md) lists all files, and the conventions that they share.",
                *map(section, tables),
            ]
            if any(column.optional for table in tables for column in table.columns):
                parts[2] += f" {LEGEND}"
            texts[f"{area.name}.md"] = "\n\n".join(parts) + "\n"
    return texts


def section(table: Table) -> str:
    lines = [
        f"## `{_with_angles(table.path)}`\n",
        f"{table.holds}.{'' if table.header else ' It has no header.'}\n",
        "| Column | Type | Meaning |\n|---|---|---|",
    ]
    for column in table.columns:
        name = f"`{_with_angles(column.name)}`{' *' if column.optional else ''}"
        meaning = column.meaning.replace("|", r"\|")
        lines.append(f"| {name} | {KINDS[column.kind]} | {meaning} |")
    return "\n".join(lines)


def _with_angles(pattern: str) -> str:
    return re.sub(r"\{(\w+)\}", r"<\1>", pattern)


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for old in FOLDER.glob("*.md"):
        old.unlink()
    for name, text in pages().items():
        (FOLDER / name).write_text(text, encoding="utf-8")
