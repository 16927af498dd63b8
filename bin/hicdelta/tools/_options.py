"""Options that several tools share, so that each has one name and one meaning."""

import os
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hicdelta.contacts.resolution import from_units
from hicdelta.tools._command import ToolApp

if TYPE_CHECKING:
    from hicdelta.api.step import Result


class Question(StrEnum):
    """The groups of `hicdelta --help`, in their order."""

    START = "Start here"
    REPLICATES = "Do my replicates agree?"
    FEATURES = "Where are the compartments, TADs and loops?"
    CHANGES = "Which of them changed, and how?"
    MEANING = "What do the changes go with?"
    STRUCTURE = "What does it look like in 3D?"
    CELLS = "How do single cells differ?"
    VIEWS = "Figures, tracks and the report"
    INTERNAL = "Used by the pipeline"


def new_app(question: Question = Question.INTERNAL) -> typer.Typer:
    return ToolApp(add_completion=False, pretty_exceptions_enable=False, rich_help_panel=question)


def deliver(result: "Result", destination: Path) -> None:
    """Every tool ends here, with its --outdir or its --output."""
    result.write(destination)
    if record := os.environ.get("HICDELTA_SETTINGS"):  # the pipeline gathers these for the Methods
        from hicdelta.io.settings import append_settings

        append_settings(result.step, result.settings, Path(record))


def base_pairs(text: str | int) -> int:
    size = from_units(str(text))
    if size < 1:
        raise typer.BadParameter(f"'{text}' is not a length. Write it as 25000, 25kb or 1Mb.")
    return size


def named_files(description: str) -> typer.models.OptionInfo:
    return typer.Option(metavar="[NAME=]FILE", help=f"{description} Repeat for each.")


def length_option(description: str) -> typer.models.OptionInfo:
    return typer.Option(parser=base_pairs, metavar="BP", help=description)


Map = Annotated[Path, typer.Argument(help="A contact map.")]
Maps = Annotated[list[Path], typer.Argument(help="Contact maps.")]
References = Annotated[list[Path], typer.Option(help="A map of the reference. Repeat for each replicate.")]
Targets = Annotated[list[Path], typer.Option(help="A map of the target. Repeat for each replicate.")]
Output = Annotated[Path, typer.Option("--output", "-o", help="The file to write.")]
Outdir = Annotated[Path, typer.Option(help="The folder to write to.")]
Resolution = Annotated[int | None, length_option("Bin size, such as 25kb. By default it follows the data.")]
Chromosomes = Annotated[str | None, typer.Option(help="Only these chromosomes, with commas between.")]
Shard = Annotated[
    str, typer.Option(metavar="I/N", help="Only the I-th of N groups of chromosomes of about equal length.")
]
Threads = Annotated[int, typer.Option(min=1, help="Cores to use, each with its own memory. Same results.")]
Seed = Annotated[int, typer.Option(min=0, help="Seed of the random numbers.")]
