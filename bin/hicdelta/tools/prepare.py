from pathlib import Path
from typing import Annotated

import typer

from hicdelta import api
from hicdelta.tools._options import (
    Chromosomes,
    Maps,
    Output,
    Question,
    Threads,
    deliver,
    length_option,
    new_app,
)

app = new_app(Question.START)


@app.command()
def prepare(
    maps: Maps,
    output: Output,
    resolution: Annotated[
        list[int] | None,
        length_option("A bin size to store; repeat for more. By default, one that suits each step."),
    ] = None,
    zoom: Annotated[
        bool, typer.Option("--zoom", help="Add coarser levels, for HiGlass to zoom out.")
    ] = False,
    chromsizes: Annotated[
        Path | None, typer.Option(help="The chromosomes to keep, in this file's order and spelling.")
    ] = None,
    chromosomes: Chromosomes = None,
    threads: Threads = 1,
) -> None:
    """Coarsen, mask and balance a copy of a map. Replicates, lanes or single chromosomes are summed.

    Example: hicdelta prepare rep1.cool rep2.hic --resolution 25kb -o merged.mcool
    """
    prepared = api.prepare(
        maps,
        resolution=resolution,
        zoom=zoom,
        chromsizes=chromsizes,
        chromosomes=chromosomes,
        threads=threads,
    )
    deliver(prepared, output)
