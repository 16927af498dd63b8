from pathlib import Path
from typing import Annotated

import typer

from hicdelta import api
from hicdelta.tools._options import Chromosomes, Output, Question, Resolution, Threads, deliver, new_app

app = new_app(Question.CHANGES)


@app.command()
def pileup(
    tads: Annotated[Path, typer.Argument(help="A table of tested TADs, such as tads.tsv.")],
    reference: Annotated[Path, typer.Option(help="The reference's map, with its replicates merged.")],
    target: Annotated[Path, typer.Option(help="The target's map, with its replicates merged.")],
    output: Output,
    svs: Annotated[Path | None, typer.Option(help="Structural variants: adds a map for each type.")] = None,
    resolution: Resolution = None,
    chromosomes: Chromosomes = None,
    threads: Threads = 1,
) -> None:
    """Average the maps around unchanged TADs, changed TADs and each subtype, in both conditions.

    Example: hicdelta pileup tads.tsv --reference control.mcool --target treated.mcool -o pileup.tsv
    """
    found = api.pileup(
        tads,
        reference,
        target,
        svs=svs,
        resolution=resolution,
        chromosomes=chromosomes,
        threads=threads,
    )
    deliver(found, output)
