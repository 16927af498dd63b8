from typing import Annotated

import typer

from hicdelta import api
from hicdelta.tools._options import (
    Chromosomes,
    Maps,
    Outdir,
    Question,
    Resolution,
    Threads,
    deliver,
    length_option,
    new_app,
)

app = new_app(Question.REPLICATES)


@app.command()
def scc(
    maps: Maps,
    outdir: Outdir,
    condition: Annotated[
        list[str] | None, typer.Option(help="Each map's condition, in order. Adds agreement.tsv.")
    ] = None,
    smoothing: Annotated[
        int | None, typer.Option(min=0, max=100, help="HiCRep's h. By default it follows the bin size.")
    ] = None,
    max_distance: Annotated[int, length_option("The longest contact to use.")] = 5_000_000,
    resolution: Resolution = None,
    chromosomes: Chromosomes = None,
    threads: Threads = 1,
) -> None:
    """HiCRep's stratum-adjusted correlation (SCC) for every pair of maps.

    Example: hicdelta scc rep1.cool rep2.cool --outdir replicates
    """
    found = api.scc(
        maps,
        condition=condition,
        smoothing=smoothing,
        max_distance=max_distance,
        resolution=resolution,
        chromosomes=chromosomes,
        threads=threads,
    )
    deliver(found, outdir)
