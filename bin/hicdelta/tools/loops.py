from pathlib import Path
from typing import Annotated

import typer

from hicdelta import api
from hicdelta.loops import FDR, MAX_DISTANCE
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

app = new_app(Question.FEATURES)


@app.command()
def loops(
    maps: Maps,
    output: Output,
    condition: Annotated[
        list[str] | None,
        typer.Option(help="Repeat for each map, to find also the loops that only one condition shows."),
    ] = None,
    loops: Annotated[
        Path | None, typer.Option(help="A list of loops to check and convert, in place of searching.")
    ] = None,
    fdr: Annotated[float, typer.Option(min=0, max=1, help="False-discovery rate of the loops.")] = FDR,
    resolution: Annotated[
        list[int] | None,
        length_option("A bin size to search; repeat for more. By default they follow the depth."),
    ] = None,
    max_distance: Annotated[int, length_option("The longest loop to look for.")] = MAX_DISTANCE,
    chromosomes: Chromosomes = None,
    threads: Threads = 1,
) -> None:
    """Find the loops in the sum of the maps.

    Example: hicdelta loops rep1.mcool rep2.mcool -o loops.bedpe
    """
    found = api.loops(
        maps,
        condition=condition,
        loops=loops,
        fdr=fdr,
        resolution=resolution,
        max_distance=max_distance,
        chromosomes=chromosomes,
        threads=threads,
    )
    deliver(found, output)
